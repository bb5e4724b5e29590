/* The functions and variables that a PTX text declares. */
#ifndef KILN_CUDA_PTX_H
#define KILN_CUDA_PTX_H

#include "base/text.h"

typedef enum kiln_ptx_kind {
    KILN_PTX_KERNEL,
    KILN_PTX_FUNCTION,
    KILN_PTX_GLOBAL,
    KILN_PTX_CONSTANT,
    KILN_PTX_KIND_COUNT
} kiln_ptx_kind;

typedef enum kiln_ptx_linkage {
    KILN_PTX_VISIBLE,
    KILN_PTX_WEAK,
    KILN_PTX_EXTERN, /* not defined here */
    KILN_PTX_LOCAL
} kiln_ptx_linkage;

typedef struct kiln_ptx_symbol {
    const char *name;
    kiln_ptx_kind kind;
    kiln_ptx_linkage linkage;
    /* The sizes of a function's result and parameters, or of a variable. NULL for an array of
     * unknown size. */
    const char *shape;
} kiln_ptx_symbol;

typedef KILN_LIST(kiln_ptx_symbol) kiln_ptx_symbols;

/* It leaves out shared memory, and the prototypes of what the text goes on to define. */
kiln_ptx_symbols kiln_ptx_read_symbols(kiln_arena *arena, const char *ptx);

#endif
