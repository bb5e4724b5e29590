/* What scratch files need from the folder of each system. */
#ifndef KILN_OS_SHARED_SCRATCH_SYSTEM_H
#define KILN_OS_SHARED_SCRATCH_SYSTEM_H

#include "os/file.h"

/* Systems that share a host and a disk but do not see each other's locks have different numbers. */
extern const uint64_t kiln_scratch_lock_kind;

/* Creates and locks it. Fails with EEXIST or EAGAIN if another name may do better. */
kiln_descriptor kiln_scratch_create(const char *path, kiln_file_kind kind);

/* Removes it if it is this user's and nobody holds it. Unless this host made it, a lock may be
 * hidden, so it must have expired too. */
void kiln_scratch_remove_abandoned(const char *path, bool is_local);

static inline bool kiln_scratch_has_expired(time_t modified)
{
    enum { ONE_DAY = 24 * 60 * 60 };
    return time(NULL) - modified > ONE_DAY;
}

#endif
