/* What is wrong with the symbols of a link, in the source's own words. */
#ifndef KILN_CUDA_LINK_FAULTS_H
#define KILN_CUDA_LINK_FAULTS_H

#include "compiler/nvrtc/object.h"

/* The texts are lines for a log, or "". */
typedef struct kiln_cuda_faults {
    /* Symbols that are defined twice, or declared in two ways. nvJitLink must never see these: it
     * prints on the standard error, and then reports success or ends the process. */
    const char *clashes;
    /* Symbols that no object defines. The linker passes those that only dead code uses. */
    const char *undefined;
    bool calls_device_runtime;
} kiln_cuda_faults;

kiln_cuda_faults kiln_cuda_find_faults(const kiln_cuda_object *objects, size_t count,
                                       kiln_arena *arena);

/* Nothing assembles or links a program that stays PTX, so it must lack nothing. */
bool kiln_cuda_check_ptx(const kiln_cuda_faults *faults, const char *arch, kiln_text *log,
                         clkiln_error *error);

/* Adds a log of nvJitLink's, with its symbols demangled and without its codes. */
void kiln_cuda_add_linker_log(kiln_text *out, const char *log);

#endif
