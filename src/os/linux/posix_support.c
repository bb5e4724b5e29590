#include "os/posix/system.h"

#include "os/directory.h"
#include "os/environment.h"
#include "os/spelling.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/vfs.h>
#include <unistd.h>

const char kiln_descriptor_directory[] = "/proc/self/fd";
const bool kiln_file_names_ignore_case = false;
const char kiln_how_to_keep_writers_out[] = "run chmod go-w on it";
const char kiln_caches_in_home[] = ".cache";

const char *const *kiln_usual_temporary_directories(void)
{
    static const char *const usual[] = {"/tmp", "/dev/shm", "/var/tmp", NULL};
    return usual;
}

const char *kiln_get_variable(const char *name)
{
    return secure_getenv(name);
}

char ***kiln_environ(void)
{
    return &environ;
}

int kiln_reserve(int file, uint64_t size)
{
    return posix_fallocate(file, 0, (off_t)size);
}

/* acl(5): the group's bits of the mode are the most that a list grants. */
bool kiln_access_list_lets_others_write(int directory, uid_t owner)
{
    (void)directory, (void)owner;
    return false;
}

/* Any other type counts as local. At worst, each rank then reads its own files. */
bool kiln_is_network_file_system(const char *path)
{
    /* NFS, Lustre, GPFS, BeeGFS, CephFS and PanFS. */
    static const uint32_t types[] = {0x6969,     0x0bd00bd0, 0x47504653,
                                     0x19830326, 0x00c36400, 0xaad7aaea};
    struct statfs system;
    if (statfs(path, &system) != 0)
        return false;
    for (size_t i = 0; i < sizeof types / sizeof *types; i++)
        if ((uint32_t)system.f_type == types[i])
            return true;
    return false;
}
