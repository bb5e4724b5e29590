/* The OpenCL compilers that run without their driver, and where their files are. */
#ifndef KILN_OFFLINE_H
#define KILN_OFFLINE_H

#include "base/environment.h"
#include "compiler/compiler.h"

typedef struct kiln_offline_compiler {
    const kiln_compiler *compiler;
    const char *name;
    clkiln_vendor vendor;
    clkiln_implementation implementation;
    const char *packages; /* that have it */
    const char *variable; /* that names its library, without a prefix */
    /* Raise it when the same task comes to give another artifact or survey. */
    const char *revision;
    int spirv_version; /* the highest that it is given; 0 if it takes none */
    bool (*has_short_pointers)(const char *arch); /* NULL if none has */
} kiln_offline_compiler;

#define KILN_AMD_ARCH_PREFIX "gfx"

/* Intel's names have no common form, so ocloc gets every name that is not AMD's. */
const kiln_offline_compiler *kiln_offline_compiler_for(const char *arch);

/* Finds the library without loading it. Returns NULL on failure. */
const char *kiln_offline_find(const kiln_offline_compiler *wanted,
                              const kiln_environment *environment, kiln_arena *arena,
                              clkiln_error *error);

/* Tells builds of the library apart, and those of the libraries that compile for it. */
kiln_hash kiln_offline_fingerprint(const char *library, const kiln_environment *environment,
                                   kiln_arena *arena);

#endif
