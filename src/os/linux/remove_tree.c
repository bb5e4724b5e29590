#include "os/posix/descriptor.h"
#include "os/posix/system.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

_Static_assert(offsetof(struct dirent, d_name) == 19, "struct dirent is that of getdents64");

static int enter(int parent, const char *name)
{
    return kiln_open_at(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW, 0);
}

/* A link is unlinked here, so only a true directory is left as ENOTEMPTY. */
static bool remove_leaf(int parent, const char *name)
{
    return unlinkat(parent, name, 0) == 0 ||
           (errno == EISDIR && unlinkat(parent, name, AT_REMOVEDIR) == 0);
}

/* Removes files and empty directories. Opens the first directory that is not empty, or returns 0.
 * It avoids readdir(), which allocates, because cleaning up must work when memory has run out. */
static int remove_leaves(int directory, bool *removed_any)
{
    struct dirent room[4];
    for (long size = 0; (size = syscall(SYS_getdents64, directory, room, sizeof room)) > 0;)
        for (long at = 0; at < size;) {
            const struct dirent *entry = (const struct dirent *)((const char *)room + at);
            at += entry->d_reclen;
            if (!kiln_is_member_name(entry->d_name))
                continue;
            if (remove_leaf(directory, entry->d_name))
                *removed_any = true;
            else if (errno == ENOTEMPTY || errno == EEXIST)
                return enter(directory, entry->d_name);
        }
    return 0;
}

/* Each pass starts from the top, so that depth costs neither stack nor descriptors. */
void kiln_remove_tree_at(int parent, const char *name)
{
    for (bool removed_any = true; removed_any && !remove_leaf(parent, name);) {
        removed_any = false;
        for (int directory = enter(parent, name); directory;) {
            const int inner = remove_leaves(directory, &removed_any);
            kiln_close(directory);
            directory = inner;
        }
    }
}

void kiln_remove_tree(const char *path)
{
    kiln_remove_tree_at(AT_FDCWD, path);
}
