/* The keys of a manifest's program that exist so that a recording can repeat a build exactly. */
#ifndef CLI_MANIFEST_RECORDED_H
#define CLI_MANIFEST_RECORDED_H

#include "settings.h"

#include <jansson.h>

#define RECORDED_KEYS                                                                              \
    "verbatim", "source", "files", "directory", "handle_defines", "backend", "as", "overrides",    \
        "encoding"

/* Reads all of those keys but the encoding. `folder` is the manifest's. */
bool read_recorded_keys(settings *layer, json_t *program, const char *folder, const char *place,
                        clkiln_error *error);

#endif
