/* What the library's own messages share with clkiln_report_format(). */
#ifndef KILN_PIPELINE_FORMAT_H
#define KILN_PIPELINE_FORMAT_H

#include <clkiln/report.h>

/* Returns NULL if the report has none of that severity. */
const clkiln_diagnostic *kiln_first_diagnostic(const clkiln_report *report,
                                               clkiln_severity severity);

/* The file as people see it: source from a string goes by the request's name. */
const char *kiln_diagnostic_file(const clkiln_report *report, const clkiln_diagnostic *diagnostic);

#endif
