#include "memory.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

kiln_arena command_arena;
static bool prints_json;

static void exit_if(bool is_out_of_memory)
{
    if (!is_out_of_memory)
        return;
    if (prints_json)
        puts("{\"ok\": false, \"error\": \"out of memory\", \"ms\": 0, \"programs\": []}");
    fflush(stdout);
    fputs("clkiln: out of memory\n", stderr);
    _Exit(EXIT_FAILURE); /* A driver's exit handlers are not safe while it compiles. */
}

static void *checked_malloc(size_t size)
{
    void *memory = malloc(size);
    exit_if(!memory);
    return memory;
}

void exit_when_out_of_memory(bool json)
{
    prints_json = json;
    json_set_alloc_funcs(checked_malloc, free);
}

const char *checked(const char *result)
{
    exit_if(command_arena.failed);
    return result;
}

void *allocate(size_t count, size_t size)
{
    void *memory = kiln_new(&command_arena, count, size);
    exit_if(!memory);
    return memory;
}

/* No capacity is kept, so a list counts as full whenever its count is a power of two. */
void *grow_list(const void *items, size_t count, size_t size)
{
    size_t capacity = count & (count - 1) ? count + 1 : count;
    exit_if(!kiln_make_room(&command_arena, &items, count, &capacity, size));
    return (void *)items;
}

void list_add(kiln_strings *list, const char *text)
{
    kiln_strings_add(&command_arena, list, text);
    checked(text);
}

const char *copy_bytes(const char *bytes, size_t size)
{
    return checked(kiln_copy_bytes(&command_arena, (kiln_bytes){bytes, size}).data);
}

kiln_text new_text(void)
{
    return (kiln_text){.arena = &command_arena};
}

const char *finish_text(const kiln_text *text)
{
    exit_if(text->arena->failed);
    return kiln_text_bytes(text).data;
}

void print_text(const kiln_text *text, FILE *out)
{
    const char *whole = finish_text(text);
    fwrite(whole, 1, strlen(whole), out);
}
