#include "os/shared/scratch_system.h"

#include "os/posix/descriptor.h"
#include "os/posix/system.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

const uint64_t kiln_scratch_lock_kind = 0;

static int create(const char *path, kiln_file_kind kind)
{
    if (kind != KILN_DIRECTORY)
        return kiln_open_at(AT_FDCWD, path, O_WRONLY | O_CREAT | O_EXCL, 0644);
    if (mkdir(path, 0700) != 0)
        return 0;
    const int directory = kiln_open_at(AT_FDCWD, path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW, 0);
    if (!directory && errno == ENOENT)
        errno = EAGAIN;
    else if (!directory)
        rmdir(path);
    return directory;
}

kiln_descriptor kiln_scratch_create(const char *path, kiln_file_kind kind)
{
    const int made = create(path, kind);
    if (!made ||
        ((flock(made, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) && kiln_exists(path)))
        return made;
    kiln_close(made);
    errno = EAGAIN;
    return 0;
}

/* Locks it if it can, which keeps a new owner out while it is removed. */
static bool is_abandoned(int scratch, const struct stat *status, bool is_local)
{
    const bool is_free = flock(scratch, LOCK_SH | LOCK_NB) == 0;
    if (!is_free && errno == EWOULDBLOCK)
        return false;
    return (is_free && is_local) || kiln_scratch_has_expired(status->st_mtime);
}

void kiln_scratch_remove_abandoned(const char *path, bool is_local)
{
    const int scratch = kiln_open_at(AT_FDCWD, path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK, 0);
    struct stat status;
    if (scratch && fstat(scratch, &status) == 0 && status.st_uid == geteuid() &&
        is_abandoned(scratch, &status, is_local))
        kiln_remove_tree(path);
    kiln_close(scratch);
}
