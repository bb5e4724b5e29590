/* What a failure prints, on stderr. */
#ifndef ORACLE_DISAGREEMENT_H
#define ORACLE_DISAGREEMENT_H

#include "oracle/routes.h"

/* The first lines in which the outcomes differ, each with the source line that it comes from. */
void print_differences(const scene *now, const char *expected, const result *got);
/* The request, the bare compiler's input, and every file. */
void print_case(const compiler *with, const scene *now, const scene *meanwhile,
                const char *bare_log);

#endif
