/* For a C library without closefrom(). The child closes what /proc lists, and cannot tell what it
 * has inherited from what a wrapper or a preloaded library has opened. */
#include "os/linux/closing.h"
#include "os/posix/descriptor.h"
#include "os/posix/system.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

int kiln_inherit_none_from(posix_spawn_file_actions_t *files, posix_spawnattr_t *attributes,
                           int lowest)
{
    (void)files, (void)attributes, (void)lowest;
    return 0;
}

void kiln_close_inherited(int lowest)
{
    kiln_close_from(lowest);
}

static void close_if_kept_on_exec(void *lowest, int directory, const char *name)
{
    (void)directory;
    const int file = (int)strtol(name, NULL, 10);
    if (file >= *(const int *)lowest && fcntl(file, F_GETFD) == 0)
        close(file);
}

void kiln_close_from(int lowest)
{
    kiln_visit_directory(AT_FDCWD, kiln_descriptor_directory, close_if_kept_on_exec, &lowest);
}
