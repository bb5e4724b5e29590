#include "save.h"

#include "base/files.h"
#include "os/cause.h"
#include "os/output_file.h"
#include "os/stream.h"
#include "paths.h"

#include <string.h>

typedef struct pending_file {
    const char *path;      /* with links resolved, so that a link is not replaced */
    const char *temporary; /* NULL for a pipe or a device, which is written directly */
} pending_file;

static bool refuse_to_write(const char *path, clkiln_error *error)
{
    return refuse(error, "cannot write %s: %s", path, kiln_describe_cause().text);
}

/* Resolves the links in a path whose file may not exist yet. */
static const char *destination_of(const char *path)
{
    const char *real = real_path(path);
    const char *directory = real ? NULL : real_directory(directory_of(path));
    return real ? real : directory ? format_text("%s%s", directory, kiln_path_base(path)) : path;
}

static bool write_all(FILE *out, kiln_bytes text)
{
    return fwrite(text.data, 1, text.size, out) == text.size;
}

static bool write_and_close(FILE *out, kiln_bytes text)
{
    if (!out)
        return false;
    const bool written = write_all(out, text);
    return fclose(out) == 0 && written;
}

static bool prepare(pending_file *pending, const output_file *file, clkiln_error *error)
{
    kiln_file_status old;
    if (strcmp(file->path, "-") == 0)
        return write_all(stdout, file->text) || refuse_to_write("to standard output", error);
    if (kiln_stat_path(file->path, &old) && old.kind != KILN_REGULAR_FILE)
        return write_and_close(kiln_stream_open(file->path, KILN_STREAM_WRITE), file->text) ||
               refuse_to_write(file->path, error);

    char *temporary = (char *)format_text("%s.XXXXXX", pending->path);
    FILE *out = kiln_create_unique_file(temporary);
    pending->temporary = out ? temporary : NULL;
    return write_and_close(out, file->text) || refuse_to_write(file->path, error);
}

static bool is_among(const pending_file *pending, size_t count, const char *path)
{
    const char *folded = checked(kiln_path_folded(&command_arena, path));
    for (size_t i = 0; i < count; i++)
        if (strcmp(folded, checked(kiln_path_folded(&command_arena, pending[i].path))) == 0)
            return true;
    return false;
}

static bool check_distinct(const pending_file *pending, size_t count, const char *const *inputs,
                           size_t input_count, clkiln_error *error)
{
    for (size_t i = 0; i < input_count; i++) {
        const char *input = destination_of(inputs[i]);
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
        pending[i].path = destination_of(files[i].path);
    bool saved = check_distinct(pending, count, inputs, input_count, error);
    for (size_t i = 0; saved && i < count; i++)
        saved = prepare(&pending[i], &files[i], error);
    for (size_t i = 0; i < count; i++) {
        if (saved && pending[i].temporary &&
            !kiln_rename_over(pending[i].temporary, pending[i].path))
            saved = refuse_to_write(files[i].path, error);
        if (!saved && pending[i].temporary)
            kiln_remove_tree(pending[i].temporary);
    }
    return saved;
}

bool save_bytes(const char *path, kiln_bytes bytes, clkiln_error *error)
{
    return save_files(&(output_file){path, bytes}, 1, NULL, 0, error);
}

bool save_json(const char *path, const json_t *json, clkiln_error *error)
{
    const char *text = checked(
        kiln_take(&command_arena, json_dumps(json, JSON_INDENT(2) | JSON_REAL_PRECISION(9))));
    const kiln_bytes bytes = kiln_bytes_of(format_text("%s\n", text));
    /* Replacing the file that a standard stream goes to would lose what is in it. */
    FILE *stream = kiln_is_same_file(path, "/dev/stdout")   ? stdout
                   : kiln_is_same_file(path, "/dev/stderr") ? stderr
                                                            : NULL;
    return stream ? write_all(stream, bytes) || refuse_to_write(path, error)
                  : save_bytes(path, bytes, error);
}

bool check_savable(const char *path, clkiln_error *error)
{
    kiln_file_status old;
    if (kiln_is_directory(path))
        return refuse(error, "cannot write %s: it is a directory", path);
    if (strcmp(path, "-") == 0 || (kiln_stat_path(path, &old) && old.kind != KILN_REGULAR_FILE))
        return true;
    pending_file pending = {.path = destination_of(path)};
    const bool is_savable = prepare(&pending, &(output_file){path, kiln_bytes_of("")}, error);
    if (pending.temporary)
        kiln_remove_tree(pending.temporary);
    return is_savable;
}
