#include "source/verbatim.h"

#include "base/files.h"
#include "device/vendors.h"
#include "os/spelling.h"
#include "source/includes.h"

#include <string.h>

static const clkiln_file *find_recorded(const kiln_verbatim *build, const char *name,
                                        kiln_arena *arena)
{
    return kiln_map_get(&build->recorded_by_name,
                        kiln_bytes_of(kiln_path_with_slashes(arena, name)));
}

static kiln_sighting sight_recorded(const kiln_verbatim *build, const char *name, kiln_arena *arena)
{
    const clkiln_file *file = find_recorded(build, name, arena);
    file = file && file->same_as ? find_recorded(build, file->same_as, arena) : file;
    if (!file)
        return (kiln_sighting){0};
    const kiln_bytes text =
        file->length ? (kiln_bytes){file->text, file->length} : kiln_bytes_of(file->text);
    return (kiln_sighting){.is_there = true,
                           .bytes = kiln_copy_bytes(arena, text),
                           .status.identity[0] = (uintptr_t)file};
}

static const kiln_input *first_with(kiln_snapshot *snapshot, kiln_bytes identity, kiln_input *input)
{
    kiln_map *known = &snapshot->verbatim->by_identity[input->is_system];
    const kiln_input *first = kiln_map_get(known, identity);
    if (!first)
        kiln_map_set(snapshot->reader.arena, known, identity, input);
    return first ? first : input;
}

/* Names stay as a driver would join them. A file that includes "../inc/itself.h" would have endless
 * ones, so only the first of those that tidy to one path is followed. */
static void identify(kiln_snapshot *snapshot, kiln_input *input, const char *path)
{
    kiln_arena *arena = snapshot->reader.arena;
    const uint64_t *numbers = input->sighting.status.identity;
    input->original =
        first_with(snapshot, (kiln_bytes){(const char *)numbers, 2 * sizeof *numbers}, input);
    const char *first_name = input->original->file.name;
    const kiln_bytes parts[] = {{first_name, strlen(first_name) + 1}, input->sighting.bytes};
    input->hash = kiln_hash_parts(parts, KILN_COUNT(parts));
    const char *place = kiln_format(arena, "%s\n%s", kiln_hash_hex(input->hash).text,
                                    kiln_path_tidy(arena, path, NULL));
    input->followed = first_with(snapshot, kiln_bytes_of(place), input);
    const char *other = input->followed->file.path;
    if (input->followed != input && *other &&
        !kiln_is_same_file(kiln_path_directory(arena, other), kiln_path_directory(arena, path)))
        kiln_snapshot_mark_uncacheable(snapshot, "links lead to %s through two folders", other);
}

static void take_in(kiln_snapshot *snapshot, kiln_input *input, const char *path)
{
    identify(snapshot, input, path);
    if (input->followed != input) {
        input->file.content = input->followed->file.content;
        return;
    }
    const kiln_file *file =
        kiln_read_string(&snapshot->reader, input->file.name, NULL, input->sighting.bytes);
    input->file.content = file ? file->content : NULL;
    if (file && KILN_PUSH(snapshot->reader.arena, &snapshot->reader.files, &input->file))
        kiln_includes_start_at(snapshot, &input->file);
}

static bool look_up(kiln_snapshot *snapshot, const char *name, bool is_system)
{
    kiln_verbatim *build = snapshot->verbatim;
    kiln_arena *arena = snapshot->reader.arena;
    name = kiln_path_with_slashes(arena, name);
    kiln_input *input = kiln_map_get(&build->by_name[is_system], kiln_bytes_of(name));
    if (input || !kiln_reader_ok(&snapshot->reader))
        return input && input->sighting.is_there;
    input = kiln_new(arena, 1, sizeof *input);
    if (!input || !KILN_PUSH(arena, &build->inputs, input))
        return false;
    kiln_map_set(arena, &build->by_name[is_system], kiln_bytes_of(name), input);
    const bool is_on_disk = is_system || !build->recorded;
    const char *path = kiln_path_join(arena, build->directory, name);
    *input = (kiln_input){.file = {.name = name, .path = is_on_disk ? path : ""},
                          .is_system = is_system,
                          .sighting = is_on_disk ? kiln_sight(arena, path, KILN_MOST_BYTES)
                                                 : sight_recorded(build, name, arena)};
    build->needs_directory |= !kiln_path_is_absolute(name);
    if (input->sighting.is_there)
        take_in(snapshot, input, path);
    const kiln_content *content = input->file.content;
    const char *problem = content ? content->problem : input->sighting.problem;
    /* A compiler passes over a system directory that it may not enter. */
    if (problem && (content || !is_system))
        kiln_snapshot_mark_uncacheable(snapshot, "cannot read %s: %s", path, problem);
    return input->sighting.is_there;
}

static bool look_in(kiln_snapshot *snapshot, const kiln_strings *directories, const char *name,
                    bool is_system)
{
    bool is_found = false;
    for (size_t i = 0; i < directories->count; i++)
        is_found |=
            look_up(snapshot, kiln_path_join(snapshot->reader.arena, directories->items[i], name),
                    is_system);
    return is_found;
}

/* `includer` is NULL for the source and the options. */
static bool look_everywhere(kiln_snapshot *snapshot, const kiln_input *includer, const char *name)
{
    const kiln_verbatim *build = snapshot->verbatim;
    bool is_found = false;
    if (kiln_path_is_absolute(name)) {
        is_found = look_up(snapshot, name, includer && includer->is_system);
        /* Where a path can have a drive, Clang takes one without it for a relative path. */
        if (!kiln_path_is_partial(name))
            return is_found;
        name += kiln_path_root_size(name);
    }
    is_found |= look_up(snapshot, name, false);
    is_found |= look_in(snapshot, &build->readings.include_dirs, name, false);
    if (includer) {
        const char *beside = kiln_path_directory(snapshot->reader.arena, includer->file.name);
        is_found |= look_in(snapshot, &(kiln_strings){&beside, 1, 1}, name, includer->is_system);
    }
    return look_in(snapshot, &build->system_dirs, name, true) || is_found;
}

static kiln_resolution resolve(kiln_snapshot *snapshot, const kiln_site *site, const char *spelling)
{
    const bool is_in_source = site->node == snapshot->parts[KILN_PART_MAIN];
    const kiln_input *includer = is_in_source ? NULL : (const kiln_input *)site->node->file;
    const bool is_found =
        look_everywhere(snapshot, includer, kiln_spelled_name(snapshot->reader.arena, spelling));
    return (kiln_resolution){.spelling = spelling,
                             .outcome = is_found ? KILN_FOUND : KILN_LEFT_TO_COMPILER};
}

static void note_use_of_names(kiln_snapshot *snapshot)
{
    kiln_verbatim *build = snapshot->verbatim;
    const bool has_macro = strstr(build->options, "__FILE__") ||
                           kiln_snapshot_mentions(snapshot, "__FILE__") ||
                           kiln_snapshot_mentions(snapshot, "__builtin_FILE");
    for (size_t i = 0; has_macro && i < build->inputs.count; i++) {
        const kiln_input *input = build->inputs.items[i];
        if (input->sighting.is_there && !input->is_system) {
            build->names_its_files = true;
            build->shows_directory |= !kiln_path_is_absolute(input->file.name);
        }
    }
}

/* Clang drops a directory that is on its path under two names, and #include_next can tell. Neither
 * the key nor a mirror shows whether a link is to a file or to its directory. */
static void check_include_next(kiln_snapshot *snapshot)
{
    const kiln_verbatim *build = snapshot->verbatim;
    const kiln_input *link = NULL;
    bool is_used = false;
    for (size_t i = 0; i < build->inputs.count; i++) {
        const kiln_input *input = build->inputs.items[i];
        if (input->is_system || !input->file.content)
            continue;
        is_used |= input->file.content->scan.names_next_files;
        link = input->original != input && input->followed == input ? input : link;
    }
    if (is_used && link)
        kiln_snapshot_mark_uncacheable(snapshot, "#include_next is used, and %s is a link to %s",
                                       link->file.name, link->original->file.name);
}

static bool take(kiln_snapshot *snapshot, const kiln_origin *origin, kiln_verbatim build,
                 kiln_arena *arena, clkiln_error *error)
{
    kiln_verbatim *kept = kiln_alloc(arena, sizeof *kept);
    if (!kept) {
        kiln_fail_memory(error);
        return false;
    }
    *kept = build;
    *snapshot = (kiln_snapshot){.reader = {.arena = arena, .base = "", .error = error},
                                .working_directory = build.directory,
                                .verbatim = kept,
                                .resolve = resolve,
                                .macros = {.arena = arena}};
    const char *name = *origin->file ? origin->file : "<string>";
    kiln_file *source = kiln_read_string(&snapshot->reader, name, NULL, origin->source);
    if (!source)
        return false;
    if (source->content->problem)
        kiln_snapshot_mark_uncacheable(snapshot, "cannot read the source: %s",
                                       source->content->problem);
    snapshot->parts[KILN_PART_MAIN] = kiln_includes_start_at(snapshot, source);
    for (size_t i = 0; i < build.readings.forced_includes.count; i++)
        look_everywhere(snapshot, NULL, build.readings.forced_includes.items[i]);
    if (!kiln_includes_follow(snapshot) ||
        !kiln_snapshot_expand(snapshot, &build.readings.defines, &(kiln_defines){0}))
        return false;
    /* ".." still leads somewhere from it, but a worker would start from another directory. */
    if (kept->needs_directory && !*kept->directory)
        kiln_snapshot_mark_uncacheable(snapshot, "the working directory is gone");
    check_include_next(snapshot);
    if (kept->inputs.count && build.device &&
        kiln_own_cache_hides_edits(build.device, build.source, build.readings.include_dirs.count))
        kiln_snapshot_mark_uncacheable(
            snapshot, "the driver's own cache would not see an edit to its headers");
    if (kept->inputs.count && kiln_driver_is_foreign())
        kiln_snapshot_mark_uncacheable(snapshot, "the driver behind Wine may read other headers");
    note_use_of_names(snapshot);
    return true;
}

/* Equal files lead to the same look-ups, in the same order. */
static bool is_same_program(const kiln_verbatim *first, const kiln_verbatim *second)
{
    bool is_same = first->inputs.count == second->inputs.count &&
                   (!first->shows_directory || strcmp(first->directory, second->directory) == 0);
    for (size_t i = 0; is_same && i < first->inputs.count; i++)
        is_same = kiln_hash_equal(first->inputs.items[i]->hash, second->inputs.items[i]->hash);
    return is_same;
}

static void prefer_disk(kiln_snapshot *snapshot, const kiln_origin *origin, kiln_verbatim build,
                        const char *directory)
{
    build.recorded = NULL;
    build.directory = directory;
    kiln_snapshot on_disk;
    if (!snapshot->verbatim->recorded || snapshot->uncacheable || !kiln_is_directory(directory) ||
        !take(&on_disk, origin, build, snapshot->reader.arena, &(clkiln_error){0}) ||
        on_disk.uncacheable || !is_same_program(snapshot->verbatim, on_disk.verbatim))
        return;
    on_disk.reader.error = snapshot->reader.error;
    *snapshot = on_disk;
}

static bool index_recording(kiln_verbatim *build, kiln_arena *arena, clkiln_error *error)
{
    for (size_t i = 0; i < build->recorded_count; i++) {
        const clkiln_file *file = &build->recorded[i];
        if (!file->name || (!file->text && !file->same_as))
            return kiln_fail(error, CLKILN_ERROR_INPUT, "files[%zu] needs a name and a text", i);
        const clkiln_file *original =
            file->same_as ? find_recorded(build, file->same_as, arena) : file;
        if (!original || original->same_as)
            return kiln_arena_ok(arena, error) &&
                   kiln_fail(error, CLKILN_ERROR_INPUT,
                             "%s is the same as %s, which is not an earlier file with a text",
                             file->name, file->same_as);
        kiln_map_set(arena, &build->recorded_by_name,
                     kiln_bytes_of(kiln_path_with_slashes(arena, file->name)), (void *)file);
    }
    return true;
}

bool kiln_snapshot_take_verbatim(kiln_snapshot *snapshot, const kiln_origin *origin,
                                 kiln_arena *arena, clkiln_error *error)
{
    const char *here = kiln_path_absolute(arena, "");
    kiln_verbatim build = *origin->verbatim;
    build.directory = build.directory ? build.directory : here;
    build.source = kiln_copy_bytes(arena, origin->source);
    if (!index_recording(&build, arena, error) || !take(snapshot, origin, build, arena, error))
        return false;
    prefer_disk(snapshot, origin, build, here);
    if (strcmp(build.directory, here) != 0)
        prefer_disk(snapshot, origin, build, build.directory);
    kiln_verbatim *taken = snapshot->verbatim;
    taken->needs_worker =
        taken->needs_directory && (taken->recorded || strcmp(taken->directory, here) != 0);
    return kiln_arena_ok(arena, error);
}

kiln_source_files kiln_verbatim_files(const kiln_snapshot *snapshot, kiln_arena *arena)
{
    const kiln_verbatim *build = snapshot->verbatim;
    const kiln_node *main = snapshot->parts[KILN_PART_MAIN];
    kiln_source_files files = {0};
    if (!main)
        return files;
    const clkiln_file source = {main->file->name, build->source.data, build->source.size, NULL};
    (void)KILN_PUSH(arena, &files, (clkiln_source_file){source, ""});
    for (size_t i = 0; i < build->inputs.count; i++) {
        const kiln_input *input = build->inputs.items[i];
        if (!input->sighting.is_there || input->is_system)
            continue;
        const clkiln_file header = {input->file.name, input->sighting.bytes.data,
                                    input->sighting.bytes.size,
                                    input->original != input ? input->original->file.name : NULL};
        (void)KILN_PUSH(arena, &files, (clkiln_source_file){header, input->file.path});
    }
    return files;
}
