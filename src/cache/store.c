/* Writes records to the handle's own directory, or to its memory. */
#include "cache/maintain.h"

static const size_t most_bytes_in_memory = (size_t)256 << 20;

bool kiln_cache_store(kiln_cache *cache, kiln_record_id id, kiln_bytes payload, clkiln_error *error)
{
    enum { ATTEMPTS = 3 };
    if (!kiln_cache_could_hold(cache, payload, error))
        return false;
    for (int attempt = 1;; attempt++) {
        kiln_directory directory = kiln_cache_open(cache, true, error);
        if (!directory.descriptor)
            return false;
        if (!atomic_exchange(&cache->has_swept, true))
            kiln_cache_sweep(cache);
        const bool is_written = kiln_record_write(&directory, id, payload);
        if (is_written)
            kiln_cache_account(cache, &directory, id, kiln_record_size(payload));
        kiln_directory_close(&directory);
        /* "Missing" may mean that the cache was cleared meanwhile, or that NFS renamed twice. */
        if (is_written || attempt == ATTEMPTS || kiln_last_cause() != KILN_CAUSE_MISSING)
            return is_written || kiln_cache_fail_to_write(cache, error);
    }
}

void kiln_cache_store_in_memory(kiln_cache *cache, kiln_hash key, kiln_bytes payload)
{
    kiln_arena *arena = &cache->arena;
    kiln_mutex_lock(&cache->mutex);
    kiln_bytes *copy = cache->memory_bytes + payload.size <= most_bytes_in_memory
                           ? kiln_alloc(arena, sizeof *copy)
                           : NULL;
    if (copy) {
        cache->memory_bytes += payload.size;
        *copy = kiln_copy_bytes(arena, payload);
        if (!arena->failed)
            kiln_map_set_copy(arena, &cache->memory, kiln_hash_bytes(&key), copy);
    }
    kiln_mutex_unlock(&cache->mutex);
}
