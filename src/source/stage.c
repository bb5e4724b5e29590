#include "source/stage.h"

#include "base/files.h"
#include "base/scratch.h"
#include "source/lexer.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

static const char stage_prefix[] = "clkiln-stage-";
static const char kept_prefix[] = "clkiln-debug-";

bool kiln_is_stage_character(char c)
{
    return kiln_is_name_character(c) || (c && strchr("/.-+@~", c));
}

/* A full disk should not stop a build, so there are several. A directory whose name would need
 * quoting in an option is passed over. */
static kiln_strings parents(kiln_arena *arena, const kiln_environment *environment)
{
    static const char *const usual[] = {"/tmp", "/dev/shm", "/var/tmp"};
    kiln_strings list = {0};
    if (environment->temporary_dir) {
        const char *path = kiln_path_absolute(arena, environment->temporary_dir);
        const char *at = path;
        while (kiln_is_stage_character(*at))
            at++;
        if (!*at)
            kiln_strings_add(arena, &list, path);
    }
    for (size_t i = 0; i < KILN_COUNT(usual); i++)
        if (!kiln_strings_have(&list, usual[i]))
            kiln_strings_add(arena, &list, usual[i]);
    return list;
}

static kiln_bytes relocate(kiln_arena *arena, kiln_bytes text, const char *from, const char *to)
{
    const size_t from_size = strlen(from);
    const char *end = text.data + text.size;
    const char *at = text.data;
    kiln_text moved = {.arena = arena};
    for (const char *found = NULL; (found = memmem(at, (size_t)(end - at), from, from_size));
         at = found + from_size) {
        kiln_text_append(&moved, at, (size_t)(found - at));
        kiln_text_add(&moved, to);
    }
    if (at == text.data)
        return text;
    kiln_text_append(&moved, at, (size_t)(end - at));
    return kiln_text_bytes(&moved);
}

static bool write_member(const char *directory, const char *placeholder, const kiln_unit_file *file)
{
    kiln_arena scratch = {0};
    const char *path = kiln_path_join(&scratch, directory, file->name);
    const kiln_bytes text = relocate(&scratch, file->text, placeholder, directory);
    errno = ENOMEM;
    const bool ok = !scratch.failed &&
                    (*file->link ? symlink(file->link, path) == 0 : kiln_write_file(path, text));
    kiln_arena_free(&scratch);
    return ok;
}

bool kiln_stage_into(const char *directory, const kiln_unit *unit, kiln_arena *arena,
                     kiln_unit *staged)
{
    for (size_t i = 0; i < unit->files.count; i++)
        if (!write_member(directory, unit->stage, &unit->files.items[i]))
            return false;
    *staged = (kiln_unit){.source = relocate(arena, unit->source, unit->stage, directory),
                          .instances = unit->instances,
                          .flags = unit->flags,
                          .stage = directory,
                          .directory = unit->directory};
    for (size_t i = 0; i < unit->options.count; i++)
        kiln_strings_add(
            arena, &staged->options,
            relocate(arena, kiln_bytes_of(unit->options.items[i]), unit->stage, directory).data);
    errno = ENOMEM;
    return !arena->failed;
}

bool kiln_stage_open(kiln_stage *stage, const kiln_unit *unit, const kiln_environment *environment,
                     kiln_arena *arena, kiln_unit *staged, clkiln_error *error)
{
    *stage = (kiln_stage){0};
    *staged = *unit;
    if (!unit->files.count)
        return true;
    const kiln_strings places = parents(arena, environment);
    for (size_t i = 0; i < places.count && !arena->failed; i++) {
        /* The path is in the key of the driver's own cache, so it should be the same each time. */
        const char *path = NULL;
        stage->descriptor = kiln_scratch_create(arena, places.items[i],
                                                environment->debug ? kept_prefix : stage_prefix,
                                                unit->stage, true, &path);
        stage->path = stage->descriptor >= 0 ? path : NULL;
        stage->is_kept = false;
        if (stage->path && kiln_stage_into(path, unit, arena, staged)) {
            stage->is_kept = environment->debug;
            return true;
        }
        const int cause = errno;
        kiln_stage_close(stage);
        errno = cause;
    }
    return kiln_arena_ok(arena, error) &&
           kiln_fail_errno(error, CLKILN_ERROR_SYSTEM,
                           "cannot stage the included files in any of %s (set TMPDIR to a writable "
                           "directory)",
                           kiln_strings_join(arena, &places, ", "));
}

void kiln_stage_close(kiln_stage *stage)
{
    if (!stage->path)
        return;
    if (!stage->is_kept)
        kiln_remove_tree(AT_FDCWD, stage->path);
    kiln_close(stage->descriptor);
    stage->path = NULL;
}

void kiln_stage_sweep(const kiln_environment *environment)
{
    kiln_arena arena = {0};
    const kiln_strings places = parents(&arena, environment);
    for (size_t i = 0; i < places.count && !arena.failed; i++)
        kiln_scratch_sweep(places.items[i], stage_prefix);
    kiln_arena_free(&arena);
}
