/* A handle's caches: its memory, the sites' directories and its own. Thread-safe. No descriptor
 * stays open between calls, so a directory may vanish or be replaced at any time. */
#ifndef KILN_CACHE_H
#define KILN_CACHE_H

#include "base/environment.h"
#include "base/logger.h"
#include "base/map.h"
#include "cache/record.h"

#include <clkiln/cache.h>

typedef struct kiln_cache {
    kiln_strings sites;    /* read-only, searched first */
    const char *directory; /* "" if there is nowhere */
    uint64_t size_cap;
    bool is_off;
    kiln_logger *logger;
    atomic_bool has_swept;
    kiln_mutex history_mutex; /* held while a history record is read and written again */
    kiln_mutex mutex;         /* guards the rest */
    struct kiln_lock *held_locks;
    kiln_arena arena;
    kiln_map memory; /* by key, the payloads that could not go to disk */
    size_t memory_bytes;
    kiln_map reserved; /* the keys that this handle has warmed */
    uint64_t reserved_bytes;
} kiln_cache;

void kiln_cache_init(kiln_cache *cache, kiln_logger *logger);
void kiln_cache_configure(kiln_cache *cache, kiln_arena *arena, const clkiln_options *options,
                          const kiln_environment *environment);
void kiln_cache_close(kiln_cache *cache);

/* Places are numbered in the order of the search: memory, the sites, the handle's own directory. */
enum { KILN_MEMORY_PLACE, KILN_FIRST_SITE };
size_t kiln_cache_own_place(const kiln_cache *cache);

kiln_record_state kiln_cache_read(kiln_cache *cache, size_t place, kiln_record_id id,
                                  kiln_arena *arena, kiln_bytes *payload);

/* Writes a record to the handle's own directory. */
bool kiln_cache_store(kiln_cache *cache, kiln_record_id id, kiln_bytes payload,
                      clkiln_error *error);
/* Keeps a copy until the handle closes, if there is room. */
void kiln_cache_store_in_memory(kiln_cache *cache, kiln_hash key, kiln_bytes payload);
void kiln_cache_remove(kiln_cache *cache, kiln_record_id id);

/* Opens the handle's own directory, if it is safe to use. If not, the cause is set; without
 * `create`, it may be that the directory is missing. */
kiln_directory kiln_cache_open(const kiln_cache *cache, bool create, clkiln_error *error);

/* Whether the handle's own directory is safe, and can be written. */
bool kiln_cache_is_usable(kiln_cache *cache, clkiln_error *error);

/* Fails with the last cause as the reason why the handle's own directory cannot be written. */
bool kiln_cache_fail_to_write(const kiln_cache *cache, clkiln_error *error);
/* Warns, once, that the handle goes on without its own directory. */
void kiln_cache_warn(kiln_cache *cache, const clkiln_error *error);

#endif
