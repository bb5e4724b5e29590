#include "source/mirror.h"

#include "base/files.h"
#include "os/spelling.h"
#include "source/mirror_names.h"

#include <string.h>

static bool is_mirrored(const kiln_input *input)
{
    return input->sighting.is_there && !*input->file.path;
}

static const char *path_in(kiln_arena *arena, const char *mirror, const char *absolute)
{
    kiln_text path = {.arena = arena};
    kiln_text_add(&path, kiln_mirror_add_root(&path, mirror, absolute));
    return kiln_text_bytes(&path).data;
}

/* The name of a path in the mirror, which is relative to that. */
static const char *name_in_mirror(kiln_arena *arena, const kiln_verbatim *build, const char *name)
{
    const char *path = path_in(arena, "", kiln_path_join(arena, build->directory, name));
    return path + strspn(path, "/");
}

static const char *place_in_mirror(kiln_arena *arena, const kiln_verbatim *build,
                                   const kiln_input *input)
{
    const char *name = name_in_mirror(arena, build, input->file.name);
    return kiln_path_folded(arena, kiln_path_tidy(arena, name, NULL));
}

static bool is_absolute(const kiln_resolution *resolution)
{
    return kiln_path_is_absolute(resolution->spelling + 1);
}

/* The absolute name that the site asks for, or NULL. If macros could make it ask for another as
 * well, it cannot be redirected. */
static const kiln_resolution *absolute_name_of(const kiln_site *site, bool *is_ambiguous)
{
    const kiln_resolution *absolute = NULL;
    size_t count = 0;
    for (size_t i = 0; i < site->resolutions.count; i++) {
        const kiln_resolution *each = &site->resolutions.items[i];
        if (each->outcome != KILN_FOUND && !site->directive->spelling &&
            site->directive->kind == KILN_DIRECTIVE_INCLUDE)
            continue;
        absolute = is_absolute(each) ? each : absolute;
        count++;
    }
    *is_ambiguous = absolute && count > 1;
    return *is_ambiguous ? NULL : absolute;
}

/* The tidy name of each folder that a name of the mirror passes through. */
static kiln_strings folders_on_the_way(kiln_arena *arena, const kiln_verbatim *build,
                                       const char *name)
{
    const char *path = name_in_mirror(arena, build, name);
    kiln_strings folders = {0};
    for (const char *slash = path; (slash = strchr(slash, '/')); slash++) {
        const kiln_bytes start = kiln_copy_bytes(arena, (kiln_bytes){path, (size_t)(slash - path)});
        kiln_strings_add(arena, &folders,
                         kiln_path_folded(arena, kiln_path_tidy(arena, start.data, NULL)));
    }
    return folders;
}

static void add_folders(kiln_arena *arena, kiln_map *all, kiln_strings folders)
{
    for (size_t i = 0; i < folders.count; i++)
        kiln_map_set(arena, all, kiln_bytes_of(folders.items[i]), all);
}

static bool has_folders(const kiln_map *all, kiln_strings folders)
{
    for (size_t i = 0; i < folders.count; i++)
        if (*folders.items[i] && !kiln_map_get(all, kiln_bytes_of(folders.items[i])))
            return false;
    return true;
}

/* A mirror has a folder in place of a link to one, so ".." after it leads elsewhere. */
static void check_absent_names(kiln_snapshot *snapshot, const kiln_map *places)
{
    const kiln_verbatim *build = snapshot->verbatim;
    kiln_arena *arena = snapshot->reader.arena;
    kiln_map folders = {0};
    add_folders(arena, &folders, folders_on_the_way(arena, build, ".clkiln"));
    for (size_t i = 0; i < build->inputs.count; i++)
        if (is_mirrored(build->inputs.items[i]))
            add_folders(arena, &folders,
                        folders_on_the_way(arena, build, build->inputs.items[i]->file.name));
    for (size_t i = 0; i < build->inputs.count; i++) {
        const kiln_input *input = build->inputs.items[i];
        if (!input->is_system && !input->sighting.is_there &&
            kiln_map_get(places, kiln_bytes_of(place_in_mirror(arena, build, input))) &&
            has_folders(&folders, folders_on_the_way(arena, build, input->file.name)))
            kiln_snapshot_mark_uncacheable(snapshot,
                                           "%s was not there, but would be in a copy without links",
                                           input->file.name);
    }
}

/* Without symbolic links, a second name is a hard link. Some versions of Clang on Windows take that
 * for another file, unlike the link that the recording may have had. */
static void check_second_name(kiln_snapshot *snapshot, const kiln_input *input, const char *place)
{
    const kiln_input *original = input->original;
    if (!kiln_can_link_folders &&
        strcmp(place, place_in_mirror(snapshot->reader.arena, snapshot->verbatim, original)) != 0)
        kiln_snapshot_mark_uncacheable(snapshot, "%s is a link to %s, which a copy cannot be here",
                                       input->file.name, original->file.name);
}

/* The mirror has a folder for each drive, so a name can leave its root and stay in the mirror. */
static bool leads_above_root(kiln_arena *arena, const kiln_verbatim *build, const char *name)
{
    const char *path = kiln_path_join(arena, build->directory, name);
    path += kiln_path_root_size(path);
    return kiln_path_climbs(kiln_path_tidy(arena, path + strspn(path, "/"), NULL));
}

static bool check_names(kiln_snapshot *snapshot)
{
    const kiln_verbatim *build = snapshot->verbatim;
    kiln_arena *arena = snapshot->reader.arena;
    kiln_map places = {0};
    for (size_t i = 0; i < build->inputs.count; i++) {
        const kiln_input *input = build->inputs.items[i];
        if (!is_mirrored(input))
            continue;
        const char *place = place_in_mirror(arena, build, input);
        if (leads_above_root(arena, build, input->file.name))
            return kiln_fail(snapshot->reader.error, CLKILN_ERROR_INPUT,
                             "the recorded name %s leads above the root directory",
                             input->file.name);
        check_second_name(snapshot, input, place);
        const kiln_input *other = kiln_map_get(&places, kiln_bytes_of(place));
        if (other && other->original != input->original)
            kiln_snapshot_mark_uncacheable(snapshot, "%s and %s are two files only through a link",
                                           other->file.name, input->file.name);
        kiln_map_set(arena, &places, kiln_bytes_of(place), (void *)input);
    }
    check_absent_names(snapshot, &places);
    return true;
}

/* What looks like -I may be a part of a define's value. */
static bool redirects_only_paths(const kiln_verbatim *build, kiln_arena *arena)
{
    static const char mark[] = "/clkiln-mirror";
    const char *options = kiln_redirect_options(arena, build->options, mark);
    const kiln_defines defines = kiln_read_options(arena, options).defines;
    for (size_t i = 0; i < defines.count; i++)
        if (strstr(defines.items[i].value, mark))
            return false;
    return true;
}

bool kiln_mirror_check(kiln_snapshot *snapshot)
{
    const kiln_verbatim *build = snapshot->verbatim;
    if (!build->recorded)
        return true;
    bool is_ambiguous = false;
    for (size_t i = 0; !is_ambiguous && i < snapshot->sites.count; i++)
        absolute_name_of(snapshot->sites.items[i], &is_ambiguous);
    if (is_ambiguous || build->names_its_files ||
        !redirects_only_paths(build, snapshot->reader.arena))
        kiln_snapshot_mark_uncacheable(
            snapshot, "it depends on the paths of its headers, which are not on this machine");
    return check_names(snapshot);
}

static kiln_bytes redirect(kiln_arena *arena, const kiln_node *node, kiln_bytes original,
                           const char *mirror)
{
    const kiln_content *content = node->file->content;
    const char *done = content->text.data;
    kiln_text text = {.arena = arena};
    for (size_t i = 0; i < content->scan.directives.count; i++) {
        const kiln_directive *directive = node->sites[i].directive;
        const kiln_resolution *name = absolute_name_of(&node->sites[i], &(bool){false});
        if (!name)
            continue;
        kiln_text_append(&text, done, (size_t)(directive->operand - done));
        kiln_text_format(&text, "%c%s", *name->spelling,
                         path_in(arena, mirror, name->spelling + 1));
        done = directive->operand_end;
    }
    if (!text.size)
        return original;
    kiln_text_add(&text, done);
    return kiln_text_bytes(&text);
}

/* A second name of a file is a link, so that "#pragma once" sees one file. */
static kiln_unit_file mirror_file(const kiln_verbatim *build, const kiln_input *input,
                                  const char *mirror, kiln_arena *arena)
{
    const kiln_input *original = input->original;
    const char *name = name_in_mirror(arena, build, input->file.name);
    if (input->followed != input) /* Only the folders that its name passes through are missing. */
        return (kiln_unit_file){kiln_format(arena, "%s.clkiln", name), kiln_bytes_of(""), ""};
    if (original != input)
        return (kiln_unit_file){
            name, kiln_bytes_of(""),
            kiln_format(arena, "%s/%s", mirror, name_in_mirror(arena, build, original->file.name))};
    return (kiln_unit_file){name, redirect(arena, input->file.node, input->sighting.bytes, mirror),
                            ""};
}

/* ".." stays in the root directory, but would leave the mirror, and could then find a stray file.
 * So the mirror's root is under as many empty folders as a name climbs above it. */
static const char *padding_for(const kiln_verbatim *build, kiln_arena *arena)
{
    size_t depth = 0;
    for (size_t i = 0; i < build->inputs.count; i++) {
        const kiln_input *input = build->inputs.items[i];
        if (!input->is_system && kiln_path_climbs(input->file.name))
            depth = KILN_MAX(depth, kiln_path_climbs(place_in_mirror(arena, build, input)));
    }
    kiln_text padding = {.arena = arena};
    while (depth--)
        kiln_text_add(&padding, "/_");
    return kiln_text_bytes(&padding).data;
}

static void add_mirror(kiln_unit *unit, const kiln_snapshot *snapshot, kiln_arena *arena)
{
    const kiln_verbatim *build = snapshot->verbatim;
    const char *padding = padding_for(build, arena);
    const char *root = kiln_format(arena, "%s%s", unit->stage, padding);
    unit->source = redirect(arena, snapshot->parts[KILN_PART_MAIN], build->source, root);
    unit->verbatim_options = kiln_redirect_options(arena, build->options, root);
    if (build->needs_directory)
        unit->directory = path_in(arena, root, build->directory);
    /* Staging this file makes the working directory. */
    const kiln_unit_file marker = {name_in_mirror(arena, build, ".clkiln"), kiln_bytes_of(""), ""};
    (void)KILN_PUSH(arena, &unit->files, marker);
    for (size_t i = 0; i < build->inputs.count; i++)
        if (is_mirrored(build->inputs.items[i]))
            (void)KILN_PUSH(arena, &unit->files,
                            mirror_file(build, build->inputs.items[i], root, arena));
    for (size_t i = 0; *padding && i < unit->files.count; i++)
        unit->files.items[i].name = kiln_path_join(arena, padding + 1, unit->files.items[i].name);
}

void kiln_render_verbatim(kiln_unit *unit, const kiln_snapshot *snapshot, kiln_hash token,
                          kiln_arena *arena)
{
    const kiln_verbatim *build = snapshot->verbatim;
    kiln_text watched = {.arena = arena};
    for (size_t i = 0; i < build->inputs.count; i++) {
        const kiln_input *input = build->inputs.items[i];
        if (*input->file.path)
            kiln_watch(&watched, input->file.path, &input->sighting);
    }
    unit->source = build->source;
    unit->verbatim_options = build->options;
    unit->watched = kiln_text_bytes(&watched);
    unit->stage = kiln_format(arena, "/clkiln-mirror-%s", kiln_hash_hex(token).text);
    unit->directory = build->needs_directory ? build->directory : "";
    if (build->recorded)
        add_mirror(unit, snapshot, arena);
}
