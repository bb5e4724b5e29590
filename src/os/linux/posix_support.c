#include "os/posix/system.h"

#include <fcntl.h>
#include <sys/socket.h>

const int kiln_open_for_search = O_PATH;
const char kiln_descriptor_directory[] = "/proc/self/fd";

bool kiln_make_sockets(int ends[2])
{
    return socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0;
}

int kiln_inherit_none_from(posix_spawn_file_actions_t *files, posix_spawnattr_t *attributes,
                           int lowest)
{
    (void)attributes;
    return posix_spawn_file_actions_addclosefrom_np(files, lowest);
}

/* Not flock(), which on GPFS keeps out only the processes of one node. */
bool kiln_set_file_lock(int file, short type)
{
    return fcntl(file, F_OFD_SETLK, &(struct flock){.l_type = type, .l_whence = SEEK_SET}) == 0;
}
