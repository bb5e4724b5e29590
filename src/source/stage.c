#include "source/stage.h"

#include "base/files.h"
#include "base/map.h"
#include "os/environment.h"
#include "os/spelling.h"
#include "source/lexer.h"
#include "source/mirror_names.h"

#include <string.h>

static const char stage_prefix[] = "clkiln-stage-";
static const char workshop_prefix[] = "clkiln-work-";
static const char kept_prefix[] = "clkiln-debug-";

bool kiln_is_stage_character(char c)
{
    return kiln_is_name_character(c) || (c && strchr(kiln_plain_path_punctuation, c));
}

/* A directory whose name would need quoting in an option is passed over. */
static void add_parent(kiln_arena *arena, kiln_strings *list, const char *path)
{
    const char *at = kiln_path_compiler_name(arena, path);
    while (kiln_is_stage_character(*at))
        at++;
    if (!*at && !kiln_strings_have(list, path))
        kiln_strings_add(arena, list, path);
}

/* The directories to stage in. There are several, so that a full disk does not stop a build. */
static kiln_strings parents(kiln_arena *arena, const kiln_environment *environment)
{
    kiln_strings list = {0};
    if (environment->temporary_dir)
        add_parent(arena, &list, kiln_path_absolute(arena, environment->temporary_dir));
    for (const char *const *usual = kiln_usual_temporary_directories(); *usual; usual++)
        add_parent(arena, &list, *usual);
    return list;
}

static kiln_bytes relocate(kiln_arena *arena, kiln_bytes text, const char *from, const char *to)
{
    const size_t from_size = strlen(from);
    const char *end = text.data + text.size;
    const char *at = text.data;
    kiln_text moved = {.arena = arena};
    for (const char *found = NULL; (found = kiln_find_text(at, end, from));
         at = found + from_size) {
        kiln_text_append(&moved, at, (size_t)(found - at));
        kiln_text_add(&moved, to);
    }
    if (at == text.data)
        return text;
    kiln_text_append(&moved, at, (size_t)(end - at));
    return kiln_text_bytes(&moved);
}

/* Where a unit's files go, as this process names that and as the compiler does. */
typedef struct stage_names {
    const char *placeholder;
    const char *own;
    const char *compilers;
} stage_names;

static bool is_same_text(kiln_bytes first, kiln_bytes second)
{
    return first.size == second.size && memcmp(first.data, second.data, first.size) == 0;
}

/* Two of a unit's names may be one on this volume, and a compiler must not get the wrong file. */
static bool check_taken_name(kiln_arena *arena, const char *path, kiln_bytes text, const char *link)
{
    kiln_bytes found;
    const bool is_same =
        *link ? kiln_is_same_file(path, link)
              : kiln_read_file(arena, path, text.size, &found) && is_same_text(found, text);
    return is_same || kiln_set_cause(KILN_CAUSE_BAD_PATH);
}

static bool write_member(const stage_names *stage, const kiln_unit_file *file)
{
    kiln_arena scratch = {0};
    const char *path = kiln_path_join(&scratch, stage->own, file->name);
    const kiln_bytes text = relocate(&scratch, file->text, stage->placeholder, stage->compilers);
    const char *link =
        relocate(&scratch, kiln_bytes_of(file->link), stage->placeholder, stage->own).data;
    bool ok = false;
    if (scratch.failed || !kiln_can_name_file(file->name))
        kiln_set_cause(scratch.failed ? KILN_CAUSE_NO_MEMORY : KILN_CAUSE_BAD_PATH);
    else if (kiln_file_names_ignore_case && kiln_exists(path))
        ok = check_taken_name(&scratch, path, text, link);
    else
        ok = *link ? kiln_make_link(path, link) : kiln_write_file(path, text);
    kiln_arena_free(&scratch);
    return ok;
}

/* The folder may not exist yet. */
static const char *name_for_compiler(kiln_arena *arena, const char *directory)
{
    return kiln_path_join(arena,
                          kiln_path_compiler_name(arena, kiln_path_directory(arena, directory)),
                          kiln_path_base(directory));
}

bool kiln_stage_into(const char *place, const kiln_unit *unit, kiln_arena *arena, kiln_unit *staged)
{
    const char *directory = name_for_compiler(arena, place);
    const stage_names names = {unit->stage, place, directory};
    for (size_t i = 0; !arena->failed && i < unit->files.count; i++)
        if (!write_member(&names, &unit->files.items[i]))
            return false;
    *staged = (kiln_unit){
        .source = relocate(arena, unit->source, unit->stage, directory),
        .instances = unit->instances,
        .flags = unit->flags,
        .stage = kiln_copy(arena, place),
        .directory = relocate(arena, kiln_bytes_of(unit->directory), unit->stage, place).data};
    if (unit->verbatim_options)
        staged->verbatim_options =
            relocate(arena, kiln_bytes_of(unit->verbatim_options), unit->stage, directory).data;
    for (size_t i = 0; i < unit->options.count; i++)
        kiln_strings_add(
            arena, &staged->options,
            relocate(arena, kiln_bytes_of(unit->options.items[i]), unit->stage, directory).data);
    kiln_set_cause(KILN_CAUSE_NO_MEMORY);
    return !arena->failed;
}

/* No other directory would help with these, so the error names the file. */
static bool check_names(const kiln_unit *unit, kiln_arena *arena, clkiln_error *error)
{
    kiln_map seen = {0};
    for (size_t i = 0; i < unit->files.count; i++) {
        kiln_unit_file *file = &unit->files.items[i];
        if (!kiln_can_name_file(file->name))
            return kiln_fail(error, CLKILN_ERROR_INPUT,
                             "cannot stage %s: this system does not allow that name", file->name);
        if (!kiln_file_names_ignore_case || *file->link)
            continue;
        const kiln_bytes name = kiln_bytes_of(kiln_path_folded(arena, file->name));
        const kiln_unit_file *other = kiln_map_get(&seen, name);
        if (other && !is_same_text(other->text, file->text))
            return kiln_fail(error, CLKILN_ERROR_INPUT,
                             "cannot stage both %s and %s: this system takes them for one name",
                             other->name, file->name);
        kiln_map_set(arena, &seen, name, file);
    }
    return true;
}

bool kiln_stage_open(kiln_scratch *stage, const kiln_unit *unit,
                     const kiln_environment *environment, kiln_arena *arena, kiln_unit *staged,
                     clkiln_error *error)
{
    *staged = *unit;
    if (!unit->files.count && !(unit->flags & KILN_UNIT_WRITES_FILES))
        return true;
    if (!check_names(unit, arena, error))
        return false;
    const kiln_strings places = parents(arena, environment);
    const char *prefix = environment->debug ? kept_prefix : stage_prefix;
    for (size_t i = 0; i < places.count && !arena->failed; i++) {
        /* The path is in the key of the driver's own cache, so it should be the same each time. */
        if (kiln_scratch_open(stage, places.items[i], prefix, unit->stage, KILN_DIRECTORY) &&
            kiln_stage_into(stage->path, unit, arena, staged))
            return true;
        arena->failed |= !stage->path && kiln_last_cause() == KILN_CAUSE_NO_MEMORY;
        kiln_scratch_close(stage, false);
    }
    return kiln_arena_ok(arena, error) &&
           kiln_fail_errno(error, CLKILN_ERROR_SYSTEM,
                           "cannot stage the included files in any of %s (set %s to a writable "
                           "directory)",
                           kiln_strings_join(arena, &places, ", "), kiln_temporary_variable);
}

kiln_bytes kiln_stage_conceal(const kiln_scratch *stage, kiln_bytes log, kiln_arena *arena)
{
    if (!stage->path || !log.size)
        return log;
    return kiln_mirror_restore_drives(
        arena, relocate(arena, log, name_for_compiler(arena, stage->path), ""));
}

static void sweep(const kiln_environment *environment, const char *prefix)
{
    kiln_arena arena = {0};
    const kiln_strings places = parents(&arena, environment);
    for (size_t i = 0; i < places.count && !arena.failed; i++)
        kiln_scratch_sweep(places.items[i], prefix);
    kiln_arena_free(&arena);
}

void kiln_stage_sweep(const kiln_environment *environment)
{
    sweep(environment, stage_prefix);
}

bool kiln_workshop_open(kiln_scratch *workshop, const kiln_environment *environment,
                        kiln_arena *arena)
{
    kiln_workshop_sweep(environment);
    const kiln_strings places = parents(arena, environment);
    for (size_t i = 0; i < places.count && !arena->failed; i++)
        if (kiln_scratch_open(workshop, places.items[i], workshop_prefix, NULL, KILN_DIRECTORY))
            return true;
    return false;
}

void kiln_workshop_sweep(const kiln_environment *environment)
{
    sweep(environment, workshop_prefix);
}
