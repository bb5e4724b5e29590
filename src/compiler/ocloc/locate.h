#ifndef KILN_OCLOC_LOCATE_H
#define KILN_OCLOC_LOCATE_H

#include "compiler/ocloc/library.h"

/* The back end knows no lines. This puts each of its errors that quotes the name of a kernel or
 * function at the place where `source` declares that. It may run the front end again. */
kiln_bytes kiln_ocloc_locate_errors(const kiln_ocloc *ocloc, kiln_bytes log, kiln_bytes source,
                                    const char *options, const char *internal_options);

#endif
