/* What a string of options could mean. Drivers disagree on quotes and backslashes, so this holds
 * the union of every way to read them. */
#ifndef KILN_READINGS_H
#define KILN_READINGS_H

#include "source/defines.h"

typedef struct kiln_readings {
    kiln_defines defines; /* a name may come several times */
    kiln_strings include_dirs;
    kiln_strings forced_includes;
    kiln_strings others; /* the remaining words that look like options */
} kiln_readings;

kiln_readings kiln_read_options(kiln_arena *arena, const char *options);

/* Puts `prefix` before each absolute path that follows -I or -include. */
const char *kiln_redirect_options(kiln_arena *arena, const char *options, const char *prefix);

#endif
