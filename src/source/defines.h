/* Typed defines, checked and turned into text. */
#ifndef KILN_DEFINES_H
#define KILN_DEFINES_H

#include "base/text.h"

typedef struct kiln_define {
    const char *name;
    const char *head;  /* the name with its parameters */
    const char *value; /* on one line; NULL removes the macro */
} kiln_define;

typedef KILN_LIST(kiln_define) kiln_defines;

/* Copies a caller's define. */
bool kiln_defines_add(kiln_arena *arena, kiln_defines *defines, const clkiln_define *define,
                      clkiln_error *error);

/* The last define of each name in `first` and then `second`, sorted by name. The order of
 * different names means nothing to a compiler, so it should mean nothing to the cache. */
kiln_defines kiln_defines_merge(kiln_arena *arena, const kiln_defines *first,
                                const kiln_defines *second);

/* Adds them to a source as #undef and #define lines. */
void kiln_defines_write(kiln_text *out, const kiln_defines *defines);

#endif
