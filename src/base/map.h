/* A hash table from bytes to pointers, in an arena. It starts as all zeros. */
#ifndef KILN_MAP_H
#define KILN_MAP_H

#include "base/text.h"

typedef struct kiln_map {
    struct kiln_slot *slots;
    size_t count;
    size_t capacity;
} kiln_map;

/* NULL when there is none. */
void *kiln_map_get(const kiln_map *map, kiln_bytes key);

/* Adds or replaces. The key is borrowed. */
void kiln_map_set(kiln_arena *arena, kiln_map *map, kiln_bytes key, void *value);

#endif
