/* Memory and strings. The command runs once and ends, so it has one arena, and running out of
 * memory ends the process. Use that arena on the main thread only. */
#ifndef CLI_MEMORY_H
#define CLI_MEMORY_H

#include "base/text.h"

/* Pass a string that src/base makes in it through checked(). */
extern kiln_arena command_arena;

/* This covers jansson's allocations too. With `json`, running out prints a JSON object. */
void exit_when_out_of_memory(bool json);
/* Returns `result`, unless the arena has run out of memory. */
const char *checked(const char *result);

/* The memory is zeroed. */
void *allocate(size_t count, size_t size);
/* Returns the `count` items with room for one more. The list must have grown only through this. */
void *grow_list(const void *items, size_t count, size_t size);
/* Does not copy `text`. */
void list_add(kiln_strings *list, const char *text);

/* These two add a NUL. */
const char *copy_bytes(const char *bytes, size_t size);
#define format_text(...) checked(kiln_format(&command_arena, __VA_ARGS__))

/* Starts a string that grows. The other two take a string in any arena. */
kiln_text new_text(void);
const char *finish_text(const kiln_text *text);
/* Writes the text in one call, so that another thread cannot interrupt it. */
void print_text(const kiln_text *text, FILE *out);

#endif
