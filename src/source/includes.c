#include "source/includes.h"

#include "base/files.h"
#include "os/text.h"

#include <string.h>

/* The `next_dir` of a file whose #include_next is a plain #include, as it was found by no search.
 */
static const size_t no_search = SIZE_MAX;

/* OpenCL drivers are Clang, and NVRTC has other rules for #include_next. */
static bool is_clang(const kiln_snapshot *snapshot)
{
    return !snapshot->headers_in_memory;
}

const char *kiln_spelled_name(kiln_arena *arena, const char *spelling)
{
    const size_t size = strlen(spelling);
    return size > 2 ? kiln_copy_bytes(arena, (kiln_bytes){spelling + 1, size - 2}).data : "";
}

static kiln_node *add_node(kiln_snapshot *snapshot, kiln_file *file, size_t next_dir)
{
    kiln_arena *arena = snapshot->reader.arena;
    if (snapshot->reader.files.count > KILN_MOST_FILES ||
        snapshot->nodes.count > 2 * KILN_MOST_FILES) {
        kiln_fail(snapshot->reader.error, CLKILN_ERROR_LIMIT,
                  "with %s, the source and its includes pass the limit of 10,000 files",
                  file->name);
        return NULL;
    }
    kiln_content *content = file->content;
    kiln_node *node = kiln_alloc(arena, sizeof *node);
    kiln_site *sites = kiln_new(arena, content->scan.directives.count, sizeof *sites);
    if (!node || !sites || !KILN_PUSH(arena, &snapshot->nodes, node))
        return NULL;
    *node = (kiln_node){snapshot->nodes.count - 1, file, next_dir, sites};
    content->has_several_nodes = content->first_node != NULL;
    content->first_node = content->first_node ? content->first_node : node;
    if (content->scan.uncacheable)
        kiln_snapshot_mark_uncacheable(snapshot, "%s %s", file->name, content->scan.uncacheable);
    return node;
}

/* Two visits to a file share a node unless something that steers its includes differs. */
static kiln_node *node_for(kiln_snapshot *snapshot, kiln_file *file, size_t next_dir)
{
    const bool looks_beside = file->content->scan.names_files && file->directory;
    const bool looks_onward =
        file->content->scan.names_next_files || (looks_beside && snapshot->inherits_next_dir);
    uintptr_t numbers[] = {
        (uintptr_t)file->content, 0,
        looks_beside ? (uintptr_t)kiln_directory_identity(&snapshot->reader, file->directory) : 0};
    const kiln_bytes identity = {(const char *)numbers, sizeof numbers};
    kiln_node *node = kiln_map_get(&snapshot->nodes_by_identity, identity);
    if (node && looks_onward && node->next_dir != next_dir) {
        numbers[1] = next_dir + 2; /* never 0, which is the first visit's */
        node = kiln_map_get(&snapshot->nodes_by_identity, identity);
    }
    if (!node && (node = add_node(snapshot, file, next_dir)))
        kiln_map_set(snapshot->reader.arena, &snapshot->nodes_by_identity,
                     kiln_copy_bytes(snapshot->reader.arena, identity), node);
    file->node = file->node ? file->node : node;
    return node;
}

kiln_node *kiln_includes_start_at(kiln_snapshot *snapshot, kiln_file *file)
{
    return node_for(snapshot, file, no_search);
}

static bool *mark_repeats(kiln_snapshot *snapshot)
{
    kiln_file_reader *reader = &snapshot->reader;
    const kiln_strings *path = &snapshot->search_path;
    bool *repeats = kiln_new(reader->arena, path->count, sizeof *repeats);
    kiln_map seen = {0};
    for (size_t i = 0; repeats && i < path->count; i++) {
        const void *identity = kiln_directory_identity(reader, path->items[i]);
        const kiln_bytes key = {(const char *)&identity, sizeof identity};
        const char *const *earlier = kiln_map_get(&seen, key);
        repeats[i] = earlier != NULL;
        /* A table of these files could not say so, and would mean another program. */
        if (earlier && strcmp(*earlier, path->items[i]) != 0)
            kiln_snapshot_mark_uncacheable(
                snapshot,
                "#include_next is used, and the include directories \"%s\" and "
                "\"%s\" are one; name it once",
                *earlier, path->items[i]);
        kiln_map_set(reader->arena, &seen, kiln_copy_bytes(reader->arena, key), &path->items[i]);
    }
    return repeats;
}

/* Clang drops a directory that is on its path twice. Only #include_next can tell. */
static bool is_repeated(kiln_snapshot *snapshot, size_t dir)
{
    if (!snapshot->repeated_dirs)
        snapshot->repeated_dirs = mark_repeats(snapshot);
    return snapshot->repeated_dirs && snapshot->repeated_dirs[dir];
}

static kiln_file *read_in(kiln_snapshot *snapshot, const char *directory, const char *name)
{
    return kiln_read_named(&snapshot->reader,
                           kiln_path_join(snapshot->reader.arena, directory, name));
}

static bool is_covered(const kiln_supplied_headers *supplied, const char *name)
{
    for (size_t i = 0; i < supplied->covered.count; i++)
        if (kiln_matches_pattern(supplied->covered.items[i], name))
            return true;
    return false;
}

/* The compiler's own headers stay unread even where the user names their directory. */
static bool is_supplied_in(kiln_snapshot *snapshot, const char *directory, const char *name)
{
    const kiln_supplied_headers *supplied = &snapshot->supplied;
    if (!is_covered(supplied, name))
        return false;
    const char *path = kiln_path_join(snapshot->reader.arena, snapshot->reader.base, directory);
    for (size_t i = 0; i < supplied->dirs.count; i++)
        if (kiln_is_same_file(path, supplied->dirs.items[i]))
            return true;
    return false;
}

void kiln_includes_start_over(kiln_snapshot *snapshot)
{
    snapshot->followed_nodes = 0;
    snapshot->macro_sites.count = 0;
}

/* In a file found beside its includer, NVRTC starts #include_next at the first directory, and Clang
 * where the includer's would start. Visits that have shared a node may then need one each. */
static size_t next_dir_beside(kiln_snapshot *snapshot, const kiln_node *includer,
                              const kiln_file *file)
{
    if (!is_clang(snapshot))
        return 0;
    if (file->content->scan.names_next_files && !snapshot->inherits_next_dir) {
        snapshot->inherits_next_dir = true;
        kiln_includes_start_over(snapshot);
    }
    return includer->next_dir;
}

static kiln_file *search(kiln_snapshot *snapshot, const kiln_site *site, const char *name,
                         bool is_quoted, size_t *next_dir)
{
    const kiln_file *includer = site->node->file;
    const bool is_next = site->directive->is_next && site->node->next_dir != no_search;
    *next_dir = no_search;
    if (kiln_path_is_absolute(name))
        return is_next && is_clang(snapshot) ? NULL : kiln_read_named(&snapshot->reader, name);
    kiln_file *file = kiln_read_built_in(&snapshot->reader, name);
    if (file || includer->is_built_in)
        return file;
    *next_dir = is_next ? site->node->next_dir : 0;
    if (is_quoted && !is_next && includer->directory)
        file = read_in(snapshot, includer->directory, name);
    if (file && !file->content->problem)
        *next_dir = next_dir_beside(snapshot, site->node, file);
    for (; !file && *next_dir < snapshot->search_path.count; ++*next_dir) {
        const char *directory = snapshot->search_path.items[*next_dir];
        if (!(is_next && is_clang(snapshot) && is_repeated(snapshot, *next_dir)) &&
            !is_supplied_in(snapshot, directory, name))
            file = read_in(snapshot, directory, name);
    }
    if (file || !is_quoted || includer->directory)
        return file;
    /* A bare string has no folder but the working directory. Nobody asked for that one, so it must
     * not stand between the program and the compiler's own headers. */
    file = read_in(snapshot, "", name);
    return file && !file->directory && is_covered(&snapshot->supplied, name) ? NULL : file;
}

static bool is_further_on(kiln_snapshot *snapshot, const char *name, size_t next_dir)
{
    for (size_t dir = next_dir; dir < snapshot->search_path.count; dir++) {
        const kiln_file *file = read_in(snapshot, snapshot->search_path.items[dir], name);
        if (file && !file->content->problem)
            return true;
    }
    return false;
}

/* Where the compiler would find by itself a file that the key does not cover, or NULL. */
static const char *stray_place(const kiln_snapshot *snapshot, const char *name)
{
    const kiln_supplied_headers *supplied = &snapshot->supplied;
    for (size_t i = 0; i < supplied->dirs.count && !is_covered(supplied, name); i++)
        if (kiln_is_file(kiln_path_join(snapshot->reader.arena, supplied->dirs.items[i], name)))
            return supplied->dirs.items[i];
    /* OpenCL drivers search there. */
    if (snapshot->headers_in_memory)
        return NULL;
    /* A worker compiles in the directory of the request, and this process in its present one. */
    const char *requested =
        kiln_path_join(snapshot->reader.arena, snapshot->working_directory, name);
    return kiln_is_file(requested) || (snapshot->admits_missing && kiln_is_file(name))
               ? "the working directory"
               : NULL;
}

/* ".." would lead out of the staging directory. A file found there, or a stray one, would be
 * compiled without being hashed. */
static const char *why_compiler_must_not_look(const kiln_snapshot *snapshot, const char *name)
{
    kiln_arena *arena = snapshot->reader.arena;
    if (kiln_path_is_absolute(name) || kiln_path_climbs(name))
        return kiln_format(arena, "'%s' file not found", name);
    const char *place = stray_place(snapshot, name);
    return place ? kiln_format(arena,
                               "'%s' file not found; %s has one, but is not searched unless it is "
                               "an include directory",
                               name, place)
                 : NULL;
}

static bool could_name_a_file(const char *name)
{
    const char *last = kiln_path_base(name);
    return *last && strcmp(last, ".") != 0 && strcmp(last, "..") != 0 &&
           strlen(last) <= KILN_LONGEST_FILE_NAME && strlen(name) <= KILN_LONGEST_PATH;
}

/* A table serves every compiler, so it gets each file that an #include_next could mean. */
static void add_every_next_file(kiln_snapshot *snapshot, const char *name)
{
    for (size_t dir = 0; dir < snapshot->search_path.count; dir++) {
        kiln_file *file = read_in(snapshot, snapshot->search_path.items[dir], name);
        if (file && !file->content->problem)
            node_for(snapshot, file, dir + 1);
    }
}

kiln_resolution kiln_includes_resolve(kiln_snapshot *snapshot, const kiln_site *site,
                                      const char *spelling)
{
    kiln_arena *arena = snapshot->reader.arena;
    const char *name = kiln_spelled_name(arena, spelling);
    kiln_resolution result = {.spelling = spelling, .outcome = KILN_LEFT_TO_COMPILER};
    if (!could_name_a_file(name))
        return result;
    size_t next_dir = 0;
    kiln_file *file = search(snapshot, site, name, *spelling == '"', &next_dir);
    if (!file) {
        result.refusal = why_compiler_must_not_look(snapshot, name);
        result.outcome = result.refusal ? KILN_ABSENT : KILN_LEFT_TO_COMPILER;
        result.is_missing = !result.refusal && !is_covered(&snapshot->supplied, name);
        if (result.is_missing && !site->directive->spelling &&
            site->directive->kind == KILN_DIRECTIVE_INCLUDE)
            kiln_strings_add(arena, &snapshot->missing_macro_includes, spelling);
    } else if (file->content->problem) {
        const bool is_test = site->directive->kind == KILN_DIRECTIVE_HAS_INCLUDE;
        result.outcome =
            is_test && file->content->is_unreachable ? KILN_UNANSWERABLE : KILN_UNREADABLE;
        result.refusal =
            kiln_format(arena, "cannot include %s: %s", file->name, file->content->problem);
        /* A table would lack this file, and there its absence would be no error. */
        if (snapshot->is_for_table && (is_test || is_further_on(snapshot, name, next_dir)))
            kiln_snapshot_mark_uncacheable(snapshot, "%s", result.refusal);
    } else if ((result.node = node_for(snapshot, file, next_dir))) {
        result.outcome = KILN_FOUND;
    }
    if (snapshot->is_for_table && site->directive->is_next)
        add_every_next_file(snapshot, name);
    return result;
}

static void follow_site(kiln_snapshot *snapshot, kiln_site *site)
{
    kiln_arena *arena = snapshot->reader.arena;
    snapshot->uses_import |= site->directive->is_import;
    if (site->directive->kind == KILN_DIRECTIVE_PRAGMA_ONCE)
        return;
    if (!site->directive->spelling) {
        site->is_queued = KILN_PUSH(arena, &snapshot->macro_sites, site) &&
                          KILN_PUSH(arena, &snapshot->queued_sites, site);
    } else if ((site->resolutions.items = kiln_alloc(arena, sizeof(kiln_resolution)))) {
        site->resolutions.items[0] =
            kiln_includes_resolve(snapshot, site, site->directive->spelling);
        site->resolutions.count = site->resolutions.capacity = 1;
    }
}

bool kiln_includes_follow(kiln_snapshot *snapshot)
{
    while (snapshot->followed_nodes < snapshot->nodes.count && kiln_reader_ok(&snapshot->reader)) {
        kiln_node *node = snapshot->nodes.items[snapshot->followed_nodes++];
        const kiln_scan *scan = &node->file->content->scan;
        for (size_t i = 0; i < scan->directives.count; i++) {
            node->sites[i] = (kiln_site){.node = node, .directive = &scan->directives.items[i]};
            follow_site(snapshot, &node->sites[i]);
        }
    }
    return kiln_reader_ok(&snapshot->reader);
}

static bool is_shadowed(kiln_snapshot *snapshot, const kiln_site *site,
                        const kiln_resolution *found)
{
    const char *name = kiln_spelled_name(snapshot->reader.arena, found->spelling);
    const char *beside = site->node->file->directory;
    const char *folder = snapshot->parts[KILN_PART_MAIN]->file->directory;
    if (!folder || (site->directive->is_next && site->node->next_dir != no_search) ||
        (*found->spelling == '"' && beside && read_in(snapshot, beside, name)))
        return false;
    const kiln_file *file = read_in(snapshot, folder, name);
    return file && !(found->node && found->node->file->content == file->content);
}

void kiln_includes_find_shadowed(kiln_snapshot *snapshot)
{
    for (size_t i = 0; i < snapshot->nodes.count; i++) {
        const kiln_node *node = snapshot->nodes.items[i];
        for (size_t s = 0; s < node->file->content->scan.directives.count; s++)
            for (size_t r = 0; r < node->sites[s].resolutions.count; r++) {
                const kiln_resolution *found = &node->sites[s].resolutions.items[r];
                if (!node->file->is_built_in && is_shadowed(snapshot, &node->sites[s], found))
                    snapshot->shadowed_include = kiln_format(
                        snapshot->reader.arena,
                        "this build is uncacheable and uses __INCLUDE_LEVEL__, so %s in %s would "
                        "find the file beside the main file; rename that one",
                        found->spelling, node->file->name);
            }
    }
}

bool kiln_snapshot_has_missing(const kiln_snapshot *snapshot)
{
    for (size_t i = 0; i < snapshot->nodes.count; i++) {
        const kiln_node *node = snapshot->nodes.items[i];
        for (size_t s = 0; s < node->file->content->scan.directives.count; s++)
            for (size_t r = 0; r < node->sites[s].resolutions.count; r++)
                if (node->sites[s].resolutions.items[r].is_missing)
                    return true;
    }
    return false;
}

bool kiln_needs_forwarder(const kiln_site *site, const kiln_resolution *resolution)
{
    return site->is_forwarded && resolution->outcome != KILN_LEFT_TO_COMPILER;
}

bool kiln_snapshot_needs_staging(const kiln_snapshot *snapshot)
{
    for (size_t i = 0; i < snapshot->nodes.count; i++) {
        const kiln_node *node = snapshot->nodes.items[i];
        for (size_t s = 0; s < node->file->content->scan.directives.count; s++)
            for (size_t r = 0; r < node->sites[s].resolutions.count; r++) {
                const kiln_resolution *resolution = &node->sites[s].resolutions.items[r];
                if (kiln_needs_forwarder(&node->sites[s], resolution) ||
                    node->sites[s].leads_to_copies ||
                    (resolution->outcome == KILN_FOUND &&
                     node->sites[s].directive->kind == KILN_DIRECTIVE_INCLUDE))
                    return true;
            }
    }
    return false;
}
