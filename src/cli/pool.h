/* The command line runs once and ends, so what it allocates here lives until release_memory(), and
 * running out of memory ends it. For the main thread only. */
#ifndef CLI_POOL_H
#define CLI_POOL_H

#include <stdbool.h>
#include <stdio.h>

#define PRINTF(text, first) __attribute__((format(printf, text, first)))
#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* Covers jansson's allocations too. With `json`, running out prints a JSON object. */
void exit_when_out_of_memory(bool json);
void release_memory(void);

/* Takes over what malloc() gave. */
void *own(void *memory);
/* Zeroed. */
void *allocate(size_t count, size_t size);
char *format_text(const char *format, ...) PRINTF(1, 2);

/* Text that is written as a stream. It must not move while it is open. */
typedef struct capture {
    FILE *stream;
    char *text;
    size_t size;
} capture;

FILE *capture_open(capture *into);
/* The caller frees the text, or passes it to own(). */
char *capture_close(capture *from);

#endif
