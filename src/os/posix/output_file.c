#include "os/output_file.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

FILE *kiln_create_unique_file(char *path)
{
    const int descriptor = mkstemp(path);
    if (descriptor < 0)
        return NULL;
    const mode_t mask = umask(0);
    umask(mask);
    (void)fchmod(descriptor, 0666 & ~mask); /* Some file systems have no modes. */
    FILE *file = fdopen(descriptor, "w");
    if (!file) {
        close(descriptor);
        unlink(path);
    }
    return file;
}

bool kiln_rename_over(const char *from, const char *to)
{
    return rename(from, to) == 0;
}
