/* A lock on one key, among processes. The kernel releases it when its holder dies. */
#ifndef KILN_LOCK_H
#define KILN_LOCK_H

#include "cache/cache.h"

typedef struct kiln_lock {
    bool is_held;
    int directory;
    int file;
    kiln_record_name name;
} kiln_lock;

typedef enum kiln_lock_purpose { KILN_LOCK_COMPILE, KILN_LOCK_FETCH } kiln_lock_purpose;

/* Never blocks. False only when another holds it: after any error the caller goes on unlocked. */
bool kiln_lock_try(kiln_lock *lock, kiln_cache *cache, kiln_hash key, kiln_lock_purpose purpose);
/* Takes one that is not held. */
void kiln_lock_release(kiln_lock *lock);

/* Removes the lock files that nobody holds. */
void kiln_lock_sweep(const char *work_directory);

#endif
