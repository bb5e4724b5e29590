/* A matrix gives one program for each combination of the values of its axes. */
#ifndef CLI_MATRIX_H
#define CLI_MATRIX_H

#include "plan.h"

/* Adds a program for each combination of the axes. `place` is as in json_file.h. */
bool matrix_expand(plan *into, const settings *top, const settings *program, json_t *matrix,
                   const char *place, clkiln_error *error);

#endif
