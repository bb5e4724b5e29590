/* Looking after the handle's cache directory. Safe beside builds in any thread or process, and
 * touches only files that clkiln wrote. */
#ifndef CLKILN_CACHE_H
#define CLKILN_CACHE_H

#include <clkiln/core.h>

typedef enum clkiln_cache_action {
    CLKILN_CACHE_STATS,  /* only count */
    CLKILN_CACHE_VERIFY, /* check every checksum, and remove what is damaged */
    CLKILN_CACHE_TRIM,   /* remove the least recently used, down to the size cap */
    CLKILN_CACHE_CLEAR   /* remove everything */
} clkiln_cache_action;

typedef struct clkiln_cache_stats {
    size_t size CLKILN_SIZED_AS(clkiln_cache_stats); /* its sizeof, set by the caller */

    const char *directory; /* the handle's */
    uint64_t size_cap;
    uint64_t programs; /* left afterwards */
    uint64_t bytes;    /* left afterwards, with the small records kept beside programs */
    uint64_t removed_programs;
    uint64_t removed_bytes;
    uint64_t damaged; /* files that VERIFY found damaged */
} clkiln_cache_stats;

/* A cache that does not exist yet is empty. Works with NO_CACHE set too. `stats` may be NULL. */
CLKILN_API clkiln_status clkiln_cache_maintain(clkiln *kiln, clkiln_cache_action action,
                                               clkiln_cache_stats *stats, clkiln_error *error);

#endif
