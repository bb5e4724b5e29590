/* What is wrong with the symbols of the objects of a link. */
#ifndef KILN_SYMBOL_FAULTS_H
#define KILN_SYMBOL_FAULTS_H

#include "task/task.h"

/* Each holds lines for a log, and is "" if there are none. */
typedef struct kiln_symbol_faults {
    /* Symbols that two parts define, variables that none does, and calls of the wrong type. */
    const char *certain;
    /* Functions that no part defines. Only a failed link shows that the driver lacks them too. */
    const char *likely;
    bool has_wrong_call;
    /* Overloaded functions that no part defines, for a link that fails without a word. */
    const char *possible;
} kiln_symbol_faults;

/* It reads the `binary` and the `name` of each object. A binary is a driver's own container around
 * LLVM bitcode or SPIR-V. If one is not, no symbol counts as undefined. */
kiln_symbol_faults kiln_find_symbol_faults(const kiln_artifact *objects, size_t count,
                                           kiln_arena *arena);

#endif
