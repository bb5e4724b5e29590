/* A lock on one key, among processes. The system releases it when its holder dies. */
#ifndef KILN_LOCK_FILE_H
#define KILN_LOCK_FILE_H

#include "cache/record.h"

typedef struct kiln_lock_file {
    bool is_held;
    int directory;
    int file;
    kiln_record_name name;
} kiln_lock_file;

/* A build never waits for a background fetch, so each has a lock of its own. */
typedef enum kiln_lock_purpose { KILN_LOCK_COMPILE, KILN_LOCK_FETCH } kiln_lock_purpose;

/* Takes over the descriptor of the cache's `directory`, which may be -1. Never blocks. Returns
 * false only when another holds the lock: after any error the caller goes on without it. */
bool kiln_lock_file_try(kiln_lock_file *lock, int directory, kiln_hash key,
                        kiln_lock_purpose purpose);
/* `lock` need not be held. */
void kiln_lock_file_release(kiln_lock_file *lock);

/* Removes the lock files that nobody holds. */
void kiln_lock_file_sweep(const char *work_directory);

#endif
