#include "os/output_file.h"

#include "os/machine.h"
#include "os/windows/handle.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <string.h>

static kiln_descriptor create_unique(char *path)
{
    enum { ATTEMPTS = 100, DIGITS = 6 };
    const kiln_opening how = {.access = FILE_GENERIC_WRITE,
                              .disposition = FILE_CREATE,
                              .options = FILE_NON_DIRECTORY_FILE};
    for (int attempt = 1;; attempt++) {
        const kiln_seed seed = kiln_unique_seed();
        snprintf(path + strlen(path) - DIGITS, DIGITS + 1, "%06x",
                 (unsigned)(kiln_fold(&seed, sizeof seed) & 0xffffff));
        const kiln_descriptor file = kiln_open_at(0, path, how);
        if (file || errno != EEXIST || attempt == ATTEMPTS)
            return file;
    }
}

FILE *kiln_create_unique_file(char *path)
{
    const kiln_descriptor file = create_unique(path);
    const int number = file ? _open_osfhandle(file, _O_WRONLY | _O_BINARY | _O_NOINHERIT) : -1;
    FILE *stream = number < 0 ? NULL : _fdopen(number, "wb");
    if (stream || !file)
        return stream;
    const int cause = errno;
    if (number < 0)
        kiln_close(file);
    else
        _close(number);
    kiln_remove_tree(path);
    errno = cause;
    return NULL;
}

bool kiln_rename_over(const char *from, const char *to)
{
    const kiln_descriptor file =
        kiln_open_at(0, from, (kiln_opening){.access = DELETE, .options = FILE_OPEN_REPARSE_POINT});
    const bool ok = file && kiln_rename_file(file, 0, to);
    kiln_close(file);
    return ok;
}
