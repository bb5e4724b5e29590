/* A handle's cache directories. Thread-safe. No descriptor stays open between calls, so a directory
 * may vanish or be replaced at any time. */
#ifndef KILN_CACHE_H
#define KILN_CACHE_H

#include "base/environment.h"
#include "base/logger.h"
#include "cache/record.h"

#include <clkiln/cache.h>

/* Locks and half-written files live in this subdirectory, which stays small enough to sweep. */
#define KILN_WORK_DIRECTORY "clkiln-work"
#define KILN_PARTIAL_PREFIX "partial-"

typedef struct kiln_cache {
    kiln_strings sites;    /* read-only, searched first */
    const char *directory; /* "" if there is nowhere */
    uint64_t size_cap;
    bool is_off;
    kiln_logger *logger;
    atomic_bool has_warned;
    atomic_bool has_warned_of_site;
    atomic_bool has_swept;
} kiln_cache;

void kiln_cache_init(kiln_cache *cache, kiln_arena *arena, const clkiln_options *options,
                     const kiln_environment *environment, kiln_logger *logger);

/* Places are numbered: the sites, then the handle's own directory. */
size_t kiln_cache_own_place(const kiln_cache *cache);

kiln_record_state kiln_cache_read(kiln_cache *cache, size_t place, kiln_record_id id,
                                  kiln_arena *arena, kiln_bytes *payload);
/* From the first place that has it whole. */
bool kiln_cache_find(kiln_cache *cache, kiln_record_id id, kiln_arena *arena, kiln_bytes *payload);

/* Trouble is said once, and returned too. */
bool kiln_cache_store(kiln_cache *cache, kiln_record_id id, kiln_bytes payload,
                      clkiln_error *error);
void kiln_cache_remove(kiln_cache *cache, kiln_record_id id);

/* The handle's own directory, if it is safe to use. Without `create`, a missing one is ENOENT.
 * Returns a descriptor, or -1. */
int kiln_cache_open(kiln_cache *cache, bool create, clkiln_error *error);

/* Whether the handle's own directory is safe, and can be written. */
bool kiln_cache_is_usable(kiln_cache *cache, clkiln_error *error);

/* Counts a new record towards the cap, and trims the others once that is passed. */
void kiln_cache_account(kiln_cache *cache, int directory, kiln_record_id id, uint64_t size);
/* Removes what killed runs left in the work directory. */
void kiln_cache_sweep(const kiln_cache *cache);
bool kiln_cache_maintain(kiln_cache *cache, clkiln_cache_action action, clkiln_cache_stats *stats,
                         clkiln_error *error);

#endif
