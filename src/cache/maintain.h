/* Keeps the cache within its cap, and carries out `clkiln cache`. Thread-safe. */
#ifndef KILN_MAINTAIN_H
#define KILN_MAINTAIN_H

#include "cache/cache.h"

/* Fails if the record is larger than the whole cache may be. */
bool kiln_cache_could_hold(const kiln_cache *cache, kiln_bytes payload, clkiln_error *error);

/* For warming: keeps this handle from trimming the record away. Fails if the cap cannot hold it
 * along with those reserved before. */
bool kiln_cache_reserve(kiln_cache *cache, kiln_record_id id, kiln_bytes payload,
                        clkiln_error *error);

/* Counts a new record towards the cap, and trims the others once that is passed. */
void kiln_cache_account(kiln_cache *cache, const kiln_directory *directory, kiln_record_id id,
                        uint64_t size);
/* Removes what killed runs left in the work directory. */
void kiln_cache_sweep(const kiln_cache *cache);
bool kiln_cache_maintain(kiln_cache *cache, clkiln_cache_action action, clkiln_cache_stats *stats,
                         clkiln_error *error);
bool kiln_cache_list(kiln_cache *cache, clkiln_cache_entry_fn *visit, void *user,
                     clkiln_error *error);

#endif
