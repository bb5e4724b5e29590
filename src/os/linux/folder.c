#include "os/folder.h"

#include <string.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

void kiln_host_name(char name[KILN_HOST_NAME_SIZE])
{
    memset(name, 0, KILN_HOST_NAME_SIZE);
    gethostname(name, KILN_HOST_NAME_SIZE - 1);
}

/* Any other type counts as local. At worst, each rank then reads its own files. */
static bool is_network_file_system(const char *path)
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

bool kiln_identify_folder(const char *path, kiln_folder_identity *identity)
{
    *identity = (kiln_folder_identity){0};
    struct stat status;
    if (stat(path, &status) != 0)
        return false;
    identity->inode = status.st_ino;
    if (!is_network_file_system(path)) {
        identity->device = status.st_dev;
        kiln_host_name(identity->host);
    }
    return true;
}
