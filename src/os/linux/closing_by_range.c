/* For glibc 2.34 and later. */
#include "os/linux/closing.h"
#include "os/posix/system.h"

#include <unistd.h>

int kiln_inherit_none_from(posix_spawn_file_actions_t *files, posix_spawnattr_t *attributes,
                           int lowest)
{
    (void)attributes;
    return posix_spawn_file_actions_addclosefrom_np(files, lowest);
}

void kiln_close_inherited(int lowest)
{
    (void)lowest;
}

void kiln_close_from(int lowest)
{
    closefrom(lowest);
}
