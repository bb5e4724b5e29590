/* Searching in memory, which most C libraries do faster than a loop. */
#ifndef KILN_OS_BYTES_H
#define KILN_OS_BYTES_H

#include <stddef.h>

/* Borrowed bytes. Those that clkiln makes are followed by a NUL. */
typedef struct kiln_bytes {
    const char *data;
    size_t size;
} kiln_bytes;

/* Returns the first `wanted` in `text`, or else the NUL at its end. */
const char *kiln_find_or_end(const char *text, char wanted);
/* These two search from `start` up to `end`, and return NULL if they find nothing. */
const char *kiln_find_last(const char *start, const char *end, char wanted);
const char *kiln_find_text(const char *start, const char *end, const char *wanted);
/* Like strlen(), but it returns `most` at the most. */
size_t kiln_length_up_to(const char *text, size_t most);

#endif
