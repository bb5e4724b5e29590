/* What NVRTC makes of one unit. It becomes a program, or is stored as an object to link. */
#ifndef KILN_CUDA_OBJECT_H
#define KILN_CUDA_OBJECT_H

#include "compiler/nvrtc/calls.h"
#include "compiler/nvrtc/ptx.h"

typedef enum kiln_cuda_form {
    KILN_CUDA_CUBIN,
    KILN_CUDA_PTX,
    KILN_CUDA_LTO_IR,
    KILN_CUDA_FORM_COUNT
} kiln_cuda_form;

typedef struct kiln_cuda_object {
    const char *arch; /* the one that NVRTC chose */
    kiln_cuda_form form;
    kiln_bytes code;
    const char *ptx;        /* "" for LTO IR */
    const char *figures;    /* a log with what the assembler says when it is given -v */
    kiln_strings instances; /* pairs: as the request spells it, then its symbol */

    /* These are not stored. */
    const char *name; /* for messages */
    kiln_ptx_symbols symbols;
} kiln_cuda_object;

/* For an artifact's binary. What is read points into that. */
kiln_bytes kiln_cuda_object_write(const kiln_cuda_object *object, kiln_arena *arena);
bool kiln_cuda_object_read(kiln_cuda_object *object, kiln_bytes binary, kiln_arena *arena);

/* Sets the kernels and variables of the program that the objects make. The instances are those of
 * the first. An instance is named as the request spells it, and any other kernel as the source
 * does. */
bool kiln_cuda_name_symbols(const kiln_cuda_object *objects, size_t count, kiln_arena *arena,
                            kiln_artifact *artifact, clkiln_error *error);

#endif
