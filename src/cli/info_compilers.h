/* The part of `clkiln info` about the compilers that need no device. */
#ifndef CLI_INFO_COMPILERS_H
#define CLI_INFO_COMPILERS_H

#include <clkiln/core.h>
#include <jansson.h>

/* Adds an object for each vendor to `list`, with an "error" if its compiler cannot be used. Returns
 * how many can. */
size_t describe_compilers(json_t *list, clkiln *kiln);
void print_compiler(const json_t *compiler);

#endif
