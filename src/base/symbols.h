/* Typed tables of functions from a library that is loaded at run time. */
#ifndef KILN_CUDA_SYMBOLS_H
#define KILN_CUDA_SYMBOLS_H

#include <stdbool.h>
#include <stddef.h>

typedef struct kiln_symbol {
    const char *name;
    size_t offset; /* of its function pointer in the table */
    bool is_optional;
} kiln_symbol;

/* Loads a library for good, as NVIDIA's leave threads and exit handlers behind, and fills `table`.
 * Returns NULL, or the loader's complaint, which lasts until this thread next uses the loader. */
const char *kiln_load_symbols(const char *library, const kiln_symbol *symbols, size_t count,
                              void *table);

#endif
