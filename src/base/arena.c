#include "base/arena.h"

#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

/* A request of this size or more gets a block to itself, which realloc() can grow. Tests lower it,
 * so that every allocation can be made to fail, and a sanitizer sees where each one ends. */
#ifndef OWN_BLOCK_SIZE
#define OWN_BLOCK_SIZE 4096
#endif
enum { SHARED_BLOCK_SIZE = 16384, ALIGNMENT = alignof(max_align_t) };

typedef struct kiln_block {
    struct kiln_block *next;
    struct kiln_block *previous;
    alignas(max_align_t) char data[];
} kiln_block;

/* Adds a block, or resizes `old`. */
static void *place_block(kiln_arena *arena, kiln_block *old, size_t size)
{
    const bool is_new = !old;
    kiln_block *block = size < SIZE_MAX / 2 ? realloc(old, sizeof *block + size) : NULL;
    arena->failed |= !block;
    if (!block)
        return NULL;
    if (is_new) {
        block->previous = NULL;
        block->next = arena->blocks;
    }
    *(block->previous ? &block->previous->next : &arena->blocks) = block;
    if (block->next)
        block->next->previous = block;
    return block->data;
}

void kiln_arena_free(kiln_arena *arena)
{
    for (kiln_block *block = arena->blocks, *next = NULL; block; block = next) {
        next = block->next;
        free(block);
    }
    *arena = (kiln_arena){0};
}

bool kiln_arena_ok(const kiln_arena *arena, clkiln_error *error)
{
    return !arena->failed || kiln_fail_memory(error);
}

void *kiln_alloc(kiln_arena *arena, size_t size)
{
    if (size >= OWN_BLOCK_SIZE)
        return place_block(arena, NULL, size);
    const size_t rounded = size ? (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT : ALIGNMENT;
    if (rounded > arena->free_size) {
        char *fresh = place_block(arena, NULL, SHARED_BLOCK_SIZE);
        if (!fresh)
            return NULL;
        arena->free_start = fresh;
        arena->free_size = SHARED_BLOCK_SIZE;
    }
    char *memory = arena->free_start;
    arena->free_start += rounded;
    arena->free_size -= rounded;
    return memory;
}

void *kiln_new(kiln_arena *arena, size_t count, size_t size)
{
    void *memory = kiln_alloc(arena, size && count > SIZE_MAX / size ? SIZE_MAX : count * size);
    return memory ? memset(memory, 0, count * size) : NULL;
}

void *kiln_resize(kiln_arena *arena, void *memory, size_t old_size, size_t new_size)
{
    if (old_size >= OWN_BLOCK_SIZE && new_size >= OWN_BLOCK_SIZE)
        return place_block(arena, (kiln_block *)memory - 1, new_size);
    void *moved = kiln_alloc(arena, new_size);
    if (moved && old_size)
        memcpy(moved, memory, KILN_MIN(old_size, new_size));
    return moved;
}

bool kiln_make_room(kiln_arena *arena, void *items, size_t count, size_t *capacity, size_t size)
{
    if (count < *capacity)
        return true;
    const size_t grown = *capacity ? *capacity * 2 : 4;
    void *memory = NULL;
    memcpy(&memory, items, sizeof memory);
    memory = kiln_resize(arena, memory, *capacity * size, grown * size);
    if (!memory)
        return false;
    memcpy(items, &memory, sizeof memory);
    *capacity = grown;
    return true;
}
