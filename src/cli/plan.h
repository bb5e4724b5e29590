/* The programs that a command line names, through its files and its manifests. */
#ifndef CLI_PLAN_H
#define CLI_PLAN_H

#include "arguments.h"

#include <jansson.h>

enum { PROGRAM_LIMIT = 10000 };

typedef struct planned_program {
    settings settings;
    bool file_was_typed;
} planned_program;

typedef struct plan {
    const arguments *args;
    planned_program *programs;
    size_t count;
    json_t *name_counts;
    json_t *manifests; /* the programs borrow their text */
} plan;

/* Free it after a failure too. */
bool plan_make(plan *into, const arguments *args, clkiln_error *error);
void plan_free(plan *programs);

/* Adds one program, once for each --as device, with the command line laid over `layers`. Names are
 * made distinct. */
bool plan_add(plan *into, const settings *const *layers, size_t layer_count, clkiln_error *error);

bool plan_uses(const plan *programs, clkiln_conventions conventions);

/* A program's request, with the paths that were typed found as the shell's user means them. */
clkiln_request plan_request(const plan *programs, size_t index, clkiln *kiln);

#endif
