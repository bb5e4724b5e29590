#include "base/map.h"

#include "base/hash.h"

#include <string.h>

typedef struct kiln_slot {
    kiln_bytes key;
    void *value;
} kiln_slot;

/* The slot that holds `key`, or the free one where it belongs. */
static kiln_slot *find(const kiln_map *map, kiln_bytes key)
{
    for (size_t at = kiln_hash_index(key);; at++) {
        kiln_slot *slot = &map->slots[at & (map->capacity - 1)];
        if (!slot->key.data ||
            (slot->key.size == key.size && memcmp(slot->key.data, key.data, key.size) == 0))
            return slot;
    }
}

static bool grow(kiln_arena *arena, kiln_map *map)
{
    kiln_map grown = {.count = map->count, .capacity = map->capacity ? map->capacity * 2 : 16};
    grown.slots = kiln_new(arena, grown.capacity, sizeof *grown.slots);
    if (!grown.slots)
        return false;
    for (size_t i = 0; i < map->capacity; i++)
        if (map->slots[i].key.data)
            *find(&grown, map->slots[i].key) = map->slots[i];
    *map = grown;
    return true;
}

void *kiln_map_get(const kiln_map *map, kiln_bytes key)
{
    return map->count ? find(map, key)->value : NULL;
}

void kiln_map_set(kiln_arena *arena, kiln_map *map, kiln_bytes key, void *value)
{
    if (map->count * 4 >= map->capacity * 3 && !grow(arena, map))
        return;
    kiln_slot *slot = find(map, key);
    map->count += !slot->key.data;
    *slot = (kiln_slot){key, value};
}

void kiln_map_set_copy(kiln_arena *arena, kiln_map *map, kiln_bytes key, void *value)
{
    kiln_map_set(arena, map, kiln_copy_bytes(arena, key), value);
}
