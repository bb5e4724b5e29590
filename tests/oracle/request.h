/* A scene as clkiln is told of it. */
#ifndef ORACLE_REQUEST_H
#define ORACLE_REQUEST_H

#include "oracle/compiler.h"
#include "oracle/scene.h"

/* A new handle with one worker at most. Handles that name the same `cache` share it. */
clkiln *open_handle_for(const compiler *with, const scene *now, const char *cache);
const char *cache_path(const char *cache);
clkiln_request request_for(const scene *now);
void print_request(FILE *out, const scene *now);

#endif
