/* One macro expansion, as the C preprocessor does it, of the operand of an #include. */
#ifndef KILN_EXPAND_H
#define KILN_EXPAND_H

#include "base/text.h"

typedef struct kiln_expander {
    kiln_arena *arena;
    /* The text after the macro's name in its #define, or NULL. Sets `is_known` if any exists. */
    const char *(*look_up)(void *user, const char *name, bool *is_known);
    void *user;
    size_t budget;   /* steps left, for this expansion and later ones */
    bool is_unknown; /* the result depends on the compiler, or took too many steps */
} kiln_expander;

/* The header name with its quotes or angle brackets; NULL if the tokens make none. */
const char *kiln_expand_header_name(kiln_expander *expander, const char *start, const char *end);

#endif
