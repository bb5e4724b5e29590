/* A handle's caches: its memory, the sites' directories and its own. Thread-safe. No descriptor
 * stays open between calls, so a directory may vanish or be replaced at any time. */
#ifndef KILN_CACHE_H
#define KILN_CACHE_H

#include "base/environment.h"
#include "base/logger.h"
#include "cache/memory.h"

#include <clkiln/cache.h>

typedef struct kiln_cache {
    kiln_strings sites;    /* read-only, searched first */
    const char *directory; /* "" if there is nowhere */
    uint64_t size_cap;
    bool is_off;
    kiln_logger *logger;
    atomic_bool has_swept;
    kiln_memory_cache memory;
    pthread_mutex_t history_mutex; /* held while a history record is read and written again */
    pthread_mutex_t mutex;         /* guards the rest */
    struct kiln_lock *held_locks;
    kiln_arena reserved_arena;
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

/* Trouble is said once, and returned too. */
bool kiln_cache_store(kiln_cache *cache, kiln_record_id id, kiln_bytes payload,
                      clkiln_error *error);
void kiln_cache_remove(kiln_cache *cache, kiln_record_id id);

/* The handle's own directory, if it is safe to use. Without `create`, a missing one is ENOENT.
 * Returns a descriptor, or -1. */
int kiln_cache_open(kiln_cache *cache, bool create, clkiln_error *error);

/* Makes what other hosts have stored in the handle's own directory visible on this one. */
void kiln_cache_refresh(const kiln_cache *cache);

/* Whether the handle's own directory is safe, and can be written. */
bool kiln_cache_is_usable(kiln_cache *cache, clkiln_error *error);

/* The same, with a warning if it is not. */
bool kiln_cache_check(kiln_cache *cache);

/* For warming: keeps this handle from trimming the record away. Fails if the cap cannot hold it
 * along with those reserved before. */
bool kiln_cache_reserve(kiln_cache *cache, kiln_record_id id, kiln_bytes payload,
                        clkiln_error *error);

/* Counts a new record towards the cap, and trims the others once that is passed. */
void kiln_cache_account(kiln_cache *cache, int directory, kiln_record_id id, uint64_t size);
/* Removes what killed runs left in the work directory. */
void kiln_cache_sweep(const kiln_cache *cache);
bool kiln_cache_maintain(kiln_cache *cache, clkiln_cache_action action, clkiln_cache_stats *stats,
                         clkiln_error *error);

#endif
