/* Reading a report's resources. */
#ifndef TEST_RESOURCES_H
#define TEST_RESOURCES_H

#include "support/support.h"

#include <clkiln/report.h>

/* Fails the test if the report has no figures for that kernel. */
const int64_t *figures_of(const clkiln_report *report, const char *kernel);

/* Such as "registers=8 local_bytes=0", without the figures that are not told. */
const char *figures_text(const int64_t *figures);

/* A line of figures_text() for each kernel, after its name. */
const char *resources_text(const clkiln_report *report);

#endif
