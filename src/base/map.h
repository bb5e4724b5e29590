/* A hash table from bytes to pointers, in an arena. It starts as all zeros. */
#ifndef KILN_MAP_H
#define KILN_MAP_H

#include "base/text.h"

typedef struct kiln_map {
    struct kiln_slot *slots;
    size_t count;
    size_t capacity;
} kiln_map;

/* Returns NULL if the key is not there. */
void *kiln_map_get(const kiln_map *map, kiln_bytes key);

/* Adds a value, or replaces it. The key is not copied. */
void kiln_map_set(kiln_arena *arena, kiln_map *map, kiln_bytes key, void *value);
/* The same, but the key is copied into the arena. */
void kiln_map_set_copy(kiln_arena *arena, kiln_map *map, kiln_bytes key, void *value);

#endif
