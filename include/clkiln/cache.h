/* Maintenance of the handle's cache directory. It is safe while other threads or processes build,
 * and it touches only files that clkiln wrote. */
#ifndef CLKILN_CACHE_H
#define CLKILN_CACHE_H

#include <clkiln/report.h>

typedef enum clkiln_cache_action {
    CLKILN_CACHE_STATS,  /* only count */
    CLKILN_CACHE_VERIFY, /* check every checksum, and remove what is damaged */
    CLKILN_CACHE_TRIM,   /* remove the least recently used programs, down to the size limit */
    CLKILN_CACHE_CLEAR   /* remove everything */
} clkiln_cache_action;

typedef struct clkiln_cache_stats {
    size_t size CLKILN_SIZED_AS(clkiln_cache_stats); /* the caller sets it to sizeof the struct */

    const char *directory; /* it belongs to the handle */
    uint64_t size_cap;
    uint64_t programs; /* how many remain after the action */
    uint64_t bytes;    /* their size, with that of the small records that the cache also keeps */
    uint64_t removed_programs;
    uint64_t removed_bytes;
    uint64_t damaged; /* files that VERIFY found damaged */
} clkiln_cache_stats;

/* A cache that does not exist yet is empty. This works even if the variable NO_CACHE is set.
 * `stats` may be NULL. */
CLKILN_API clkiln_status clkiln_cache_maintain(clkiln *kiln, clkiln_cache_action action,
                                               clkiln_cache_stats *stats, clkiln_error *error);

/* One stored program. None of its strings is NULL. Later releases may add members at the end. */
typedef struct clkiln_cache_entry {
    const char *key;
    /* The name that it was first built under, and its device's. Release 0.1.0 stored neither, so
     * they may be "". */
    const char *name;
    const char *device;
    const clkiln_kernel *kernels;
    size_t kernel_count;
    uint64_t bytes;    /* the space that it takes on disk */
    int64_t last_used; /* in seconds since 1970 */
    bool is_warmed;    /* it is in its fastest form, so clkiln_warm() would add nothing */
    bool is_damaged;   /* or unreadable; only its key, size and time are known */
} clkiln_cache_entry;

/* `entry`, and all that it points to, is valid only during the call. */
typedef void clkiln_cache_entry_fn(void *user, const clkiln_cache_entry *entry);

/* Calls `visit` on this thread for each program in the cache, the most recently used first. It
 * reads every entry, but marks none as used and removes none. */
CLKILN_API clkiln_status clkiln_cache_list(clkiln *kiln, clkiln_cache_entry_fn *visit, void *user,
                                           clkiln_error *error);

#endif
