/* The table of --resources. */
#ifndef CLI_RESOURCE_TABLE_H
#define CLI_RESOURCE_TABLE_H

#include <jansson.h>

/* Lays out the JSON `programs` of a run for the stream `out`, with the architectures of each side
 * by side. Returns "" if none has a kernel. */
const char *resource_table(const json_t *programs, FILE *out);

#endif
