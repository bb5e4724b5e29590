/* The environment variables that change the code that a driver compiles, and who reads each. */
#ifndef KILN_DRIVER_VARIABLES_H
#define KILN_DRIVER_VARIABLES_H

#include "base/text.h"

enum {
    KILN_READ_BY_AMD = 1 << 0,
    KILN_READ_BY_INTEL_CPU = 1 << 1,
    KILN_READ_BY_INTEL_GPU = 1 << 2,
    KILN_READ_BY_POCL = 1 << 3,
    KILN_READ_BY_CLOVER = 1 << 4,
    KILN_READ_BY_RUSTICL = 1 << 5,
    KILN_READ_BY_OCLGRIND = 1 << 6,
    KILN_READ_BY_NVRTC = 1 << 7,
    KILN_READ_BY_CLVK = 1 << 8,
    KILN_READ_BY_ANY = (1 << 9) - 1
};

/* Returns the drivers that read "NAME=value" if it is one of the common variables, or else 0. The
 * common ones are in every OpenCL key, so adding one would make warmed caches miss. */
unsigned kiln_readers_of(const char *variable);

/* These return sorted lists of "NAME=value": the common variables that any of `readers` reads, and
 * the additional ones that Intel's GPU driver, NEO, reads. */
kiln_strings kiln_common_variables(kiln_arena *arena, unsigned readers);
kiln_strings kiln_neo_variables(kiln_arena *arena);

const char *kiln_variable_name(kiln_arena *arena, const char *variable);
/* Returns NULL if `variables` has none with that name. */
const char *kiln_variable_value(const kiln_strings *variables, const char *name);

#endif
