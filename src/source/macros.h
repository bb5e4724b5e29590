/* What `#include MACRO` could spell, given every definition seen in any branch. */
#ifndef KILN_MACROS_H
#define KILN_MACROS_H

#include "base/map.h"

typedef struct kiln_macro {
    kiln_strings definitions;  /* each from just after the name */
    KILN_LIST(void *) readers; /* the includes to expand again if it gains a definition */
} kiln_macro;

/* Starts as {.arena = arena}. */
typedef struct kiln_macros {
    kiln_arena *arena;
    kiln_map by_name;
} kiln_macros;

/* `definition` is a #define line from the name on; it is borrowed. Returns the macro if this
 * definition is new to it, else NULL. */
kiln_macro *kiln_macros_define(kiln_macros *macros, const char *definition);

typedef struct kiln_spelling {
    const char *text;    /* with its quotes or angle brackets */
    bool is_far_fetched; /* it arises only if a macro that has a definition is undefined */
} kiln_spelling;

typedef KILN_LIST(kiln_spelling) kiln_spellings;

/* Expands the tokens from `start` to `end` under each choice of definitions, and adds `reader` to
 * the macros that it looked for. False if the header names cannot be known. */
bool kiln_macros_expand(kiln_macros *macros, const char *start, const char *end, void *reader,
                        kiln_spellings *spellings);

#endif
