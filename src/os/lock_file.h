/* A lock among processes. The system releases it when its holder dies. */
#ifndef KILN_OS_LOCK_FILE_H
#define KILN_OS_LOCK_FILE_H

#include "os/directory.h"

/* It starts as all zeros. */
typedef struct kiln_lock_file {
    kiln_directory directory;
    kiln_descriptor file; /* 0 unless it is held */
    char name[64];
} kiln_lock_file;

/* Takes over `directory`, which need not be open. Never blocks. Returns false only when another
 * holds the lock: after any error the caller goes on without it. */
bool kiln_lock_file_try(kiln_lock_file *lock, kiln_directory directory, const char *name);
/* `lock` need not be held. */
void kiln_lock_file_release(kiln_lock_file *lock);

/* Removes the lock files that nobody holds. */
void kiln_lock_file_sweep(const char *directory, bool (*is_lock_name)(const char *name));

#endif
