#include "memory.h"

#include <jansson.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

typedef struct owned {
    struct owned *next;
    void *memory;
} owned;

static owned *everything;
static bool prints_json;

static void *checked(void *memory)
{
    if (memory)
        return memory;
    if (prints_json)
        puts("{\"ok\": false, \"error\": \"out of memory\", \"ms\": 0, \"programs\": []}");
    fflush(stdout);
    fputs("clkiln: out of memory\n", stderr);
    _Exit(EXIT_FAILURE); /* A driver's exit handlers are not safe while it compiles. */
}

static void *checked_malloc(size_t size)
{
    return checked(malloc(size));
}

void exit_when_out_of_memory(bool json)
{
    prints_json = json;
    json_set_alloc_funcs(checked_malloc, free);
}

void release_memory(void)
{
    while (everything) {
        owned *first = everything;
        everything = first->next;
        free(first->memory);
        free(first);
    }
}

void *own(void *memory)
{
    owned *first = checked_malloc(sizeof *first);
    *first = (owned){everything, checked(memory)};
    everything = first;
    return memory;
}

void *allocate(size_t count, size_t size)
{
    return own(calloc(count ? count : 1, size));
}

/* A list doubles whenever its count reaches a power of two. */
void *grow_list(const void *items, size_t count, size_t size)
{
    if (count & (count - 1))
        return (void *)items;
    void *grown = allocate(count * 2, size);
    return count ? memcpy(grown, items, count * size) : grown;
}

char *copy_bytes(const char *bytes, size_t size)
{
    return memcpy(allocate(size + 1, 1), bytes, size);
}

/* Adds `size` bytes and a NUL after them, and returns where those bytes go. */
static char *extend(buffer *to, size_t size)
{
    if (to->capacity - to->size <= size) {
        to->capacity = to->size * 2 + size + 1;
        to->text = checked(realloc(to->text, to->capacity));
    }
    to->size += size;
    to->text[to->size] = '\0';
    return to->text + to->size - size;
}

void append_bytes(buffer *to, const char *bytes, size_t size)
{
    memcpy(extend(to, size), bytes, size);
}

void append_text(buffer *to, const char *text)
{
    append_bytes(to, text, strlen(text));
}

KILN_PRINTF(2, 0) static void append_list(buffer *to, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    const int length = vsnprintf(NULL, 0, format, arguments);
    vsnprintf(checked(length < 0 ? NULL : extend(to, (size_t)length)), (size_t)length + 1, format,
              again);
    va_end(again);
}

void append_format(buffer *to, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    append_list(to, format, arguments);
    va_end(arguments);
}

char *format_text(const char *format, ...)
{
    buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    append_list(&text, format, arguments);
    va_end(arguments);
    return own(text.text);
}

const char *buffer_keep(buffer *finished)
{
    return finished->text ? own(finished->text) : "";
}

void buffer_print(buffer *finished, FILE *out)
{
    if (finished->size)
        fwrite(finished->text, 1, finished->size, out);
    free(finished->text);
}
