/* `clkiln run --record`: writes a manifest, with copies of the sources beside it. */
#ifndef CLI_RECORDING_H
#define CLI_RECORDING_H

#include "base/journal_format.h"
#include "failure.h"

#include <jansson.h>

/* Makes the directory, and fails if a recording cannot be written there. */
bool recording_prepare(const char *directory, clkiln_error *error);

/* Copies the program's files to `directory`, and adds its object to the list `programs`. */
bool recording_add(json_t *programs, const char *directory, const kiln_event *build,
                   const kiln_recorded_program *program, clkiln_error *error);
bool recording_save(json_t *programs, const char *directory, clkiln_error *error);

#endif
