/* Memory and strings. The command runs once and ends, so what it allocates here lives until
 * release_memory(), and running out of memory ends the process. Use these on the main thread only,
 * except for the functions that append to a buffer. */
#ifndef CLI_MEMORY_H
#define CLI_MEMORY_H

#include "os/attributes.h"

#include <stdbool.h>
#include <stdio.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* This covers jansson's allocations too. With `json`, running out prints a JSON object. */
void exit_when_out_of_memory(bool json);
void release_memory(void);

/* Takes ownership of memory from malloc(), and returns it. */
void *own(void *memory);
/* The memory is zeroed. */
void *allocate(size_t count, size_t size);
/* Returns the `count` items with room for one more. The list must have grown only through this. */
void *grow_list(const void *items, size_t count, size_t size);

/* These two add a NUL. */
char *copy_bytes(const char *bytes, size_t size);
char *format_text(const char *format, ...) KILN_PRINTF(1, 2);

/* A string that grows. Start it as {0}, and end it with buffer_keep() or buffer_print(). */
typedef struct buffer {
    char *text;
    size_t size;
    size_t capacity;
} buffer;

void append_bytes(buffer *to, const char *bytes, size_t size);
void append_text(buffer *to, const char *text);
void append_format(buffer *to, const char *format, ...) KILN_PRINTF(2, 3);
/* Returns the text, which lives until release_memory(). */
const char *buffer_keep(buffer *finished);
/* Writes the text in one call, so that another thread cannot interrupt it, and frees it. */
void buffer_print(buffer *finished, FILE *out);

#endif
