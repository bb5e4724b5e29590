/* The records that could not go to disk, kept until the handle closes. Thread-safe. */
#ifndef KILN_MEMORY_CACHE_H
#define KILN_MEMORY_CACHE_H

#include "base/map.h"
#include "cache/record.h"
#include "os/thread.h"

typedef struct kiln_memory_cache {
    kiln_mutex mutex;
    kiln_arena arena;
    kiln_map payloads; /* by key */
    size_t bytes;
} kiln_memory_cache;

void kiln_memory_cache_init(kiln_memory_cache *cache);
void kiln_memory_cache_close(kiln_memory_cache *cache);

/* Keeps a copy, if there is room. */
void kiln_memory_cache_store(kiln_memory_cache *cache, kiln_record_id id, kiln_bytes payload);
kiln_record_state kiln_memory_cache_read(kiln_memory_cache *cache, kiln_record_id id,
                                         kiln_arena *arena, kiln_bytes *payload);

#endif
