#include "pool.h"

#include <jansson.h>
#include <stdarg.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct owned {
    struct owned *next;
    void *memory;
} owned;

static owned *everything;
static bool speaks_json;

static void *checked(void *memory)
{
    if (memory)
        return memory;
    if (speaks_json)
        puts("{\"ok\": false, \"error\": \"out of memory\", \"ms\": 0, \"programs\": []}");
    fflush(stdout);
    fputs("clkiln: out of memory\n", stderr);
    _exit(EXIT_FAILURE); /* A driver's exit handlers are not safe while it compiles. */
}

static void *checked_malloc(size_t size)
{
    return checked(malloc(size));
}

void exit_when_out_of_memory(bool json)
{
    speaks_json = json;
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

char *format_text(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = NULL;
    const int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return own(length < 0 ? NULL : text);
}

FILE *capture_open(capture *into)
{
    *into = (capture){0};
    into->stream = checked(open_memstream(&into->text, &into->size));
    return into->stream;
}

char *capture_close(capture *from)
{
    const bool whole = !ferror(from->stream);
    return checked(fclose(from->stream) == 0 && whole ? from->text : NULL);
}
