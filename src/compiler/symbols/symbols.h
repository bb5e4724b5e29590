/* The symbols of compiled objects. Drivers' linkers often do not name the one at fault, and some
 * overlook the fault, or end the process over it. */
#ifndef KILN_SYMBOLS_H
#define KILN_SYMBOLS_H

#include "base/hash.h"

/* A function or a variable that other objects can see, or that must come from one of them. */
typedef struct kiln_symbol {
    kiln_bytes name; /* it points into the object */
    /* The digest of a function's type, or NULL. In objects of one form, it is the same for
     * functions that are called in the same way. */
    const char *prototype;
    bool is_defined;
    bool is_weak; /* another definition may take its place */
    bool is_variable;
} kiln_symbol;

typedef KILN_LIST(kiln_symbol) kiln_symbols;

/* It stands for a type in the descriptions of others, which would grow fast with nesting. */
static inline const char *kiln_type_digest(kiln_bytes description, kiln_arena *arena)
{
    const kiln_hex hash = kiln_hash_hex(kiln_hash_of(description));
    return kiln_copy(arena, hash.text);
}

/* These take any bytes, and return whether a module starts there. Other bytes may follow it.
 * `symbols` starts empty, and stays so on failure. Bitcode must be that of LLVM 5 or later. */
bool kiln_bitcode_symbols(kiln_bytes module, kiln_arena *arena, kiln_symbols *symbols);
bool kiln_spirv_symbols(kiln_bytes module, kiln_arena *arena, kiln_symbols *symbols);

#endif
