/* The symbols of compiled objects. Drivers' linkers often do not name the one at fault, and some
 * overlook the fault, or end the process over it. */
#ifndef KILN_SYMBOLS_H
#define KILN_SYMBOLS_H

#include "base/text.h"

/* A function or a variable that other objects can see, or that must come from one of them. */
typedef struct kiln_symbol {
    kiln_bytes name; /* it points into the object */
    bool is_defined;
    bool is_weak; /* another definition may take its place */
    bool is_variable;
} kiln_symbol;

typedef KILN_LIST(kiln_symbol) kiln_symbols;

/* These take any bytes, and return whether a module starts there. Other bytes may follow it.
 * `symbols` starts empty, and stays so on failure. Bitcode must be that of LLVM 5 or later. */
bool kiln_bitcode_symbols(kiln_bytes module, kiln_arena *arena, kiln_symbols *symbols);
bool kiln_spirv_symbols(kiln_bytes module, kiln_arena *arena, kiln_symbols *symbols);

#endif
