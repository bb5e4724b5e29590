/* Memory that is freed all at once, with growing lists and text in it. Not thread-safe.
 *
 * Once memory has run out, `failed` stays set. Text comes back as "" or cut short, and list
 * items are dropped. So code may go on without a check at each step, but must call kiln_arena_ok()
 * before it acts on what it made. */
#ifndef KILN_ARENA_H
#define KILN_ARENA_H

#include "base/error.h"

typedef struct kiln_arena {
    struct kiln_block *blocks;
    char *free_start;
    size_t free_size;
    bool failed;
} kiln_arena;

void kiln_arena_free(kiln_arena *arena);
bool kiln_arena_ok(const kiln_arena *arena, clkiln_error *error);

/* These three return NULL on failure. kiln_alloc() does not zero; kiln_new() does. */
void *kiln_alloc(kiln_arena *arena, size_t size);
void *kiln_new(kiln_arena *arena, size_t count, size_t size);
/* Resizes `old_size` bytes from this arena. A large allocation leaves no old copy behind. */
void *kiln_resize(kiln_arena *arena, void *memory, size_t old_size, size_t new_size);

/* A list starts as all zeros. Pushing may move its items. */
#define KILN_LIST(type)                                                                            \
    struct {                                                                                       \
        type *items; /* NOLINT(bugprone-macro-parentheses): a type */                              \
        size_t count;                                                                              \
        size_t capacity;                                                                           \
    }

/* Evaluates to whether the item was added. */
#define KILN_PUSH(arena, list, ...)                                                                \
    (kiln_make_room((arena), &(list)->items, (list)->count, &(list)->capacity,                     \
                    sizeof *(list)->items) &&                                                      \
     ((list)->items[(list)->count] = (__VA_ARGS__), (list)->count++, true))

/* For KILN_PUSH(). `items` is the address of the list's pointer. */
bool kiln_make_room(kiln_arena *arena, void *items, size_t count, size_t *capacity, size_t size);

#endif
