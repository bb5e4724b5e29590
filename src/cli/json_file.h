/* Reads JSON that a person wrote, with error messages that say how to correct it. */
#ifndef CLI_JSON_FILE_H
#define CLI_JSON_FILE_H

#include "settings.h"

#include <jansson.h>

/* Below, `place` names a value in messages: "kernels.json: programs[1].matrix". */

/* Returns NULL on failure. */
json_t *load_json_file(const char *path, clkiln_error *error);
/* Records that `value` should have been `wanted`, and says what it is instead. Returns false. */
bool refuse_value(const char *place, const json_t *value, const char *wanted, clkiln_error *error);

bool read_text(const json_t *value, const char *place, const char **text, clkiln_error *error);
/* A name is text that is not empty. */
bool read_name(const json_t *value, const char *place, const char **name, clkiln_error *error);
/* One string counts as a list of one. */
bool read_names(const json_t *value, const char *place, const char *const **list, size_t *count,
                clkiln_error *error);

/* Reads an object of macros into the defines of `layer`. */
bool read_defines(settings *layer, json_t *object, const char *place, clkiln_error *error);

#endif
