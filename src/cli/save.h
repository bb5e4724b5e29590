/* Writes files so that a failure or a kill leaves the old ones intact. */
#ifndef CLI_SAVE_H
#define CLI_SAVE_H

#include "failure.h"

#include <jansson.h>

typedef struct output_file {
    const char *path; /* "-" is standard output */
    kiln_bytes text;
} output_file;

/* Replaces each file in one step, and replaces none unless all could be written. It is an error if
 * one of them is among the `inputs`. */
bool save_files(const output_file *files, size_t count, const char *const *inputs,
                size_t input_count, clkiln_error *error);
bool save_bytes(const char *path, kiln_bytes bytes, clkiln_error *error);
bool save_json(const char *path, const json_t *json, clkiln_error *error);

/* Fails if saving to `path` would. It changes no file. */
bool check_savable(const char *path, clkiln_error *error);

#endif
