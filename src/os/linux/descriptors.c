/* Linux's better versions of what posix/generic/descriptors.c does. */
#include "os/posix/system.h"

#include <dirent.h>
#include <fcntl.h>
#include <stddef.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

_Static_assert(offsetof(struct dirent, d_name) == 19, "struct dirent is that of getdents64");

const int kiln_open_for_search = O_PATH;

bool kiln_make_sockets(int ends[2])
{
    return socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0;
}

/* Not flock(), which on GPFS keeps out only the processes of one node. */
bool kiln_set_file_lock(int file, short type)
{
    return fcntl(file, F_OFD_SETLK, &(struct flock){.l_type = type, .l_whence = SEEK_SET}) == 0;
}

/* Not readdir(), which allocates: cleaning up must work when memory has run out. */
void kiln_consume_directory(int directory, kiln_entry_fn *visit, void *user)
{
    struct dirent room[4];
    bool goes_on = true;
    for (long size = 0;
         goes_on && (size = syscall(SYS_getdents64, directory, room, sizeof room)) > 0;)
        for (long at = 0; goes_on && at < size;) {
            const struct dirent *entry = (const struct dirent *)((const char *)room + at);
            at += entry->d_reclen;
            goes_on = visit(user, directory, entry->d_name);
        }
    close(directory);
}
