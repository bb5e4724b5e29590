#include "os/testing.h"

#include "os/path.h"
#include "os/posix/descriptor.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

const char kiln_unfit_for_names[] = "";

char *kiln_make_unique_directory(const char *stem)
{
    char path[KILN_LONGEST_PATH + 1];
    snprintf(path, sizeof path, "%sXXXXXX", stem);
    return mkdtemp(path) ? kiln_resolve_links(path) : NULL;
}

FILE *kiln_open_stream(const char *path, char mode)
{
    return fopen(path, (const char[]){mode, 'e', '\0'});
}

FILE *kiln_claim_file(const char *path)
{
    FILE *file = kiln_open_stream(path, 'a');
    if (!file || flock(fileno(file), LOCK_EX | LOCK_NB) == 0)
        return file;
    fclose(file);
    return NULL;
}

FILE *kiln_text_stream_open(kiln_text_stream *stream)
{
    *stream = (kiln_text_stream){0};
    stream->file = open_memstream(&stream->text, &stream->size);
    return stream->file;
}

char *kiln_text_stream_close(kiln_text_stream *stream)
{
    fclose(stream->file);
    return stream->text;
}

kiln_descriptor kiln_open_temporary(void)
{
    FILE *stream = tmpfile();
    if (!stream)
        return 0;
    const int file = fcntl(fileno(stream), F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    fclose(stream);
    return file < 0 ? 0 : file;
}

bool kiln_append_to_file(const char *path, kiln_bytes bytes)
{
    const int file = kiln_open_at(AT_FDCWD, path, O_WRONLY | O_APPEND | O_CREAT, 0600);
    const bool ok = file && write(file, bytes.data, bytes.size) == (ssize_t)bytes.size;
    kiln_close(file);
    return ok;
}

bool kiln_remove_path(const char *path)
{
    return remove(path) == 0;
}

bool kiln_rename_path(const char *from, const char *to)
{
    return rename(from, to) == 0;
}

bool kiln_resize_file(const char *path, uint64_t size)
{
    return truncate(path, (off_t)size) == 0;
}

bool kiln_set_modified(const char *path, struct timespec time)
{
    return utimensat(AT_FDCWD, path, (const struct timespec[]){time, time}, 0) == 0;
}

bool kiln_make_symbolic_link(const char *path, const char *target)
{
    return symlink(target, path) == 0;
}

bool kiln_make_hard_link(const char *path, const char *existing)
{
    return link(existing, path) == 0;
}

bool kiln_make_named_pipe(const char *path)
{
    return mkfifo(path, 0600) == 0;
}

bool kiln_set_access(const char *path, kiln_access access)
{
    static const mode_t modes[] = {[KILN_ACCESS_NONE] = 0,
                                   [KILN_ACCESS_READ_ONLY] = 0500,
                                   [KILN_ACCESS_PRIVATE] = 0700,
                                   [KILN_ACCESS_OTHERS_READ] = 0755,
                                   [KILN_ACCESS_OTHERS_WRITE] = 0777};
    return chmod(path, modes[access] & (kiln_is_directory(path) ? 0777 : 0666)) == 0;
}
