#include "cache/memory.h"

static const size_t most_bytes = (size_t)256 << 20;

void kiln_memory_cache_init(kiln_memory_cache *cache)
{
    kiln_mutex_init(&cache->mutex);
}

void kiln_memory_cache_close(kiln_memory_cache *cache)
{
    kiln_mutex_destroy(&cache->mutex);
    kiln_arena_free(&cache->arena);
}

void kiln_memory_cache_store(kiln_memory_cache *cache, kiln_record_id id, kiln_bytes payload)
{
    kiln_mutex_lock(&cache->mutex);
    kiln_arena *arena = &cache->arena;
    kiln_bytes *copy =
        cache->bytes + payload.size <= most_bytes ? kiln_alloc(arena, sizeof *copy) : NULL;
    if (copy) {
        cache->bytes += payload.size;
        *copy = kiln_copy_bytes(arena, payload);
        const kiln_bytes key = kiln_copy_bytes(arena, kiln_hash_bytes(&id.key));
        if (!arena->failed)
            kiln_map_set(arena, &cache->payloads, key, copy);
    }
    kiln_mutex_unlock(&cache->mutex);
}

kiln_record_state kiln_memory_cache_read(kiln_memory_cache *cache, kiln_record_id id,
                                         kiln_arena *arena, kiln_bytes *payload)
{
    kiln_mutex_lock(&cache->mutex);
    const kiln_bytes *kept = kiln_map_get(&cache->payloads, kiln_hash_bytes(&id.key));
    kiln_mutex_unlock(&cache->mutex);
    if (kept)
        *payload = kiln_copy_bytes(arena, *kept);
    return kept && !arena->failed ? KILN_RECORD_WHOLE : KILN_RECORD_ABSENT;
}
