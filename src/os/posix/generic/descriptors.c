/* For a system without Linux's flags and locks. */
#include "os/posix/system.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <unistd.h>

/* This needs the permission to list the directory too. */
const int kiln_open_for_search = O_RDONLY;

/* A process that another thread starts just now gets the sockets too, unless it is a worker. */
bool kiln_make_sockets(int ends[2])
{
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0)
        return false;
    for (int i = 0; i < 2; i++)
        fcntl(ends[i], F_SETFD, FD_CLOEXEC);
    return true;
}

/* The locks of fcntl() belong to the process, and so would not keep its handles apart. */
bool kiln_set_file_lock(int file, short type)
{
    return flock(file, (type == F_UNLCK ? LOCK_UN : LOCK_EX) | LOCK_NB) == 0;
}

/* If memory has run out it visits nothing, and a later sweep removes what is left. */
void kiln_consume_directory(int directory, kiln_entry_fn *visit, void *user)
{
    DIR *listing = fdopendir(directory);
    if (!listing) {
        close(directory);
        return;
    }
    const struct dirent *entry = NULL;
    while ((entry = readdir(listing)) && visit(user, directory, entry->d_name))
        continue;
    closedir(listing);
}
