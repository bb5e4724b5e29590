/* Manifests: JSON files that list a project's programs. */
#ifndef CLI_MANIFEST_H
#define CLI_MANIFEST_H

#include "plan.h"

bool manifest_read(plan *into, const char *path, clkiln_error *error);

/* Below, `place` names a value in messages: "kernels.json: programs[1].matrix". */

/* Returns NULL on failure. */
json_t *load_json_file(const char *path, clkiln_error *error);
/* Records that `value` should have been `wanted`, and says what it is instead. Returns false. */
bool refuse_value(const char *place, const json_t *value, const char *wanted, clkiln_error *error);

/* Reads an object of macros into the defines of `layer`. */
bool read_defines(settings *layer, json_t *object, const char *place, clkiln_error *error);

/* Adds a program for each combination of the axes. */
bool matrix_expand(plan *into, const settings *top, const settings *program, json_t *matrix,
                   const char *place, clkiln_error *error);

#endif
