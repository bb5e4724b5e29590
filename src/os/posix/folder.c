#include "os/folder.h"

#include "os/posix/system.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

void kiln_host_name(char name[KILN_HOST_NAME_SIZE])
{
    memset(name, 0, KILN_HOST_NAME_SIZE);
    gethostname(name, KILN_HOST_NAME_SIZE - 1);
}

bool kiln_identify_folder(const char *path, kiln_folder_identity *identity)
{
    *identity = (kiln_folder_identity){0};
    struct stat status;
    if (stat(path, &status) != 0)
        return false;
    identity->inode = status.st_ino;
    if (!kiln_is_network_file_system(path)) {
        identity->device = (uint64_t)status.st_dev;
        kiln_host_name(identity->host);
    }
    return true;
}
