/* Random defines, each with what it should mean. */
#ifndef ORACLE_DEFINES_H
#define ORACLE_DEFINES_H

#include "oracle/scene.h"

/* I0, I1 and so on. */
enum { INTEGER_MACROS = 5 };

typedef struct macro {
    const char *name;
    /* Completes a define that has only its layer and name. */
    void (*draw)(generator *from, define *made);
    unsigned needed_features;
    const char *uses[5]; /* expressions that show its value, then NULL */
} macro;

extern const macro macros[];
extern const size_t macro_count;

define random_define(generator *from, layer where);

#endif
