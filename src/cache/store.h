/* Writes a record to the handle's own directory. Thread-safe. */
#ifndef KILN_STORE_H
#define KILN_STORE_H

#include "cache/cache.h"

/* Trouble is logged once, and returned too. */
bool kiln_cache_store(kiln_cache *cache, kiln_record_id id, kiln_bytes payload,
                      clkiln_error *error);

#endif
