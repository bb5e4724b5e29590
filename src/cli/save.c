/* Writing files so that a failure or a kill leaves the old ones whole. */
#include "embed.h"

#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct pending_file {
    const char *path;      /* with links resolved, so that a link stays one */
    const char *temporary; /* NULL for a pipe or a device, which is written directly */
} pending_file;

static bool refuse_errno(const char *path, clkiln_error *error)
{
    return refuse(error, "cannot write %s: %s", path, strerror(errno));
}

static const char *real_path(const char *path)
{
    char *real = realpath(path, NULL);
    if (real)
        return own(real);
    real = realpath(dirname(own(strdup(path))), NULL);
    const char *slash = strrchr(path, '/');
    return real ? format_text("%s/%s", (char *)own(real), slash ? slash + 1 : path) : path;
}

static bool write_and_close(FILE *out, const char *text)
{
    if (!out)
        return false;
    const bool written = fputs(text, out) != EOF;
    return fclose(out) == 0 && written;
}

static bool prepare(pending_file *pending, const output_file *file, clkiln_error *error)
{
    struct stat old;
    if (strcmp(file->path, "-") == 0)
        return fputs(file->text, stdout) != EOF || refuse_errno("to standard output", error);
    if (stat(file->path, &old) == 0 && !S_ISREG(old.st_mode))
        return write_and_close(fopen(file->path, "we"), file->text) ||
               refuse_errno(file->path, error);

    char *temporary = format_text("%s.XXXXXX", pending->path);
    const int descriptor = mkstemp(temporary);
    if (descriptor < 0)
        return refuse_errno(file->path, error);
    pending->temporary = temporary;
    const mode_t mask = umask(0);
    umask(mask);
    (void)fchmod(descriptor, 0666 & ~mask); /* Some file systems have no modes. */
    return write_and_close(fdopen(descriptor, "w"), file->text) || refuse_errno(file->path, error);
}

static bool is_among(const pending_file *pending, size_t count, const char *path)
{
    for (size_t i = 0; i < count; i++)
        if (strcmp(path, pending[i].path) == 0)
            return true;
    return false;
}

static bool check_distinct(const pending_file *pending, size_t count, const char *const *inputs,
                           size_t input_count, clkiln_error *error)
{
    for (size_t i = 0; i < input_count; i++) {
        const char *input = real_path(inputs[i]);
        if (is_among(pending, count, input))
            return refuse(error, "%s is an input; give the output another name", input);
    }
    for (size_t i = 0; i < count; i++)
        if (is_among(pending, i, pending[i].path))
            return refuse(error, "%s is named for two outputs; give one another name",
                          pending[i].path);
    return true;
}

bool save_files(const output_file *files, size_t count, const char *const *inputs,
                size_t input_count, clkiln_error *error)
{
    pending_file *pending = allocate(count, sizeof *pending);
    for (size_t i = 0; i < count; i++)
        pending[i].path = real_path(files[i].path);
    bool saved = check_distinct(pending, count, inputs, input_count, error);
    for (size_t i = 0; saved && i < count; i++)
        saved = prepare(&pending[i], &files[i], error);
    for (size_t i = 0; i < count; i++) {
        if (saved && pending[i].temporary && rename(pending[i].temporary, pending[i].path) != 0)
            saved = refuse_errno(files[i].path, error);
        if (!saved && pending[i].temporary)
            unlink(pending[i].temporary);
    }
    return saved;
}
