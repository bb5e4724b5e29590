#include "source/includes.h"

#include "base/files.h"

#include <string.h>

/* The `next_dir` of a file that was not found by a search; its #include_next is a plain #include.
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
    *node = (kiln_node){snapshot->nodes.count - 1, file, next_dir, sites, NULL};
    for (size_t i = 0; i < content->scan.directives.count; i++) {
        sites[i] = (kiln_site){.node = node, .directive = &content->scan.directives.items[i]};
        (void)KILN_PUSH(arena, &snapshot->sites, &sites[i]);
    }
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
        kiln_map_set_copy(snapshot->reader.arena, &snapshot->nodes_by_identity, identity, node);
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
        /* An embedded table cannot record that, so it would give a different program. */
        if (earlier && strcmp(*earlier, path->items[i]) != 0)
            kiln_snapshot_mark_uncacheable(
                snapshot,
                "#include_next is used, and the include directories \"%s\" and "
                "\"%s\" are one; name it once",
                *earlier, path->items[i]);
        kiln_map_set_copy(reader->arena, &seen, key, &path->items[i]);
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

static bool is_usable(const kiln_file *file)
{
    return file && !file->content->problem;
}

static bool is_covered(const kiln_snapshot *snapshot, const char *name)
{
    return kiln_is_supplied(snapshot->supplied.supply, name);
}

static bool *mark_supplied_dirs(kiln_snapshot *snapshot)
{
    kiln_arena *arena = snapshot->reader.arena;
    const kiln_strings *path = &snapshot->search_path, *supplied = &snapshot->supplied.dirs;
    bool *marks = kiln_new(arena, path->count, sizeof *marks);
    for (size_t dir = 0; marks && dir < path->count; dir++)
        for (size_t i = 0; i < supplied->count; i++)
            marks[dir] |= kiln_is_same_file(
                kiln_path_join(arena, snapshot->reader.base, path->items[dir]), supplied->items[i]);
    return marks;
}

bool kiln_is_supplied_dir(kiln_snapshot *snapshot, size_t dir)
{
    if (!snapshot->supplied_dirs)
        snapshot->supplied_dirs = mark_supplied_dirs(snapshot);
    return snapshot->supplied_dirs && snapshot->supplied_dirs[dir];
}

static kiln_file *read_supplied(kiln_snapshot *snapshot, const char *name)
{
    const kiln_supplied_headers *supplied = &snapshot->supplied;
    const clkiln_file *standard = kiln_standard_header(supplied->supply, name);
    kiln_file *file = standard ? kiln_read_own_header(&snapshot->reader, standard) : NULL;
    for (size_t i = 0; !file && i < supplied->dirs.count; i++)
        file = read_in(snapshot, supplied->dirs.items[i], name);
    if (file)
        file->is_supplied = true;
    return file;
}

/* A file in the root that happens to have a standard header's name is not meant for the toolkit,
 * and clkiln's standard headers rely on each other. */
static size_t end_of_search(const kiln_snapshot *snapshot, const kiln_file *includer,
                            const char *name)
{
    if (!includer->is_supplied || kiln_is_toolkit_name(name))
        return snapshot->search_path.count;
    return includer->is_built_in ? 0 : snapshot->include_dir_count;
}

/* Compilers drop a directory that is missing, but Windows would open "missing/../a.h". */
static bool leaves_missing_directory(const kiln_file_reader *reader, const char *directory,
                                     const char *name)
{
    if (!*directory || !kiln_path_climbs(name) || !kiln_may_be_on_disk(reader, directory))
        return false;
    const char *path = kiln_path_join(reader->arena, reader->base, directory);
    return !kiln_is_directory(path) && kiln_exists(kiln_path_join(reader->arena, path, name));
}

static kiln_file *read_in_searched(kiln_snapshot *snapshot, const char *directory, const char *name)
{
    kiln_file_reader *reader = &snapshot->reader;
    return leaves_missing_directory(reader, directory, name)
               ? kiln_read_from_memory(reader, kiln_path_join(reader->arena, directory, name))
               : read_in(snapshot, directory, name);
}

/* A toolkit's header is a supplied one even where the user names its directory. */
static kiln_file *search_dirs(kiln_snapshot *snapshot, const kiln_file *includer, const char *name,
                              bool skips_repeats, size_t *next_dir)
{
    const size_t end = end_of_search(snapshot, includer, name);
    kiln_arena *arena = snapshot->reader.arena;
    kiln_file *file = NULL;
    for (; !file && *next_dir < end; ++*next_dir) {
        const char *directory = snapshot->search_path.items[*next_dir];
        if (skips_repeats && is_repeated(snapshot, *next_dir))
            continue;
        if (!kiln_is_supplied_dir(snapshot, *next_dir) || !is_covered(snapshot, name))
            file = read_in_searched(snapshot, directory, name);
        else if (kiln_is_toolkit_name(name) &&
                 kiln_is_file(kiln_path_join(arena, snapshot->reader.base,
                                             kiln_path_join(arena, directory, name))))
            break;
    }
    return file;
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
        snapshot->followed_nodes = 0;
    }
    return includer->next_dir;
}

static bool searches_onward(const kiln_site *site)
{
    return site->directive->is_next && site->node->next_dir != no_search;
}

static kiln_file *search(kiln_snapshot *snapshot, const kiln_site *site, const char *name,
                         bool is_quoted, size_t *next_dir)
{
    const kiln_file *includer = site->node->file;
    const bool is_next = searches_onward(site);
    *next_dir = no_search;
    if (kiln_path_is_absolute(name))
        return is_next && is_clang(snapshot) ? NULL : kiln_read_named(&snapshot->reader, name);
    kiln_file *file = kiln_read_built_in(&snapshot->reader, name);
    if (file || (includer->is_built_in && !includer->is_supplied))
        return file;
    *next_dir = is_next ? site->node->next_dir : 0;
    if (is_quoted && !is_next && includer->directory)
        file = read_in(snapshot, includer->directory, name);
    if (is_usable(file))
        *next_dir = next_dir_beside(snapshot, site->node, file);
    if (file)
        file->is_supplied |= includer->is_supplied;
    else
        file = search_dirs(snapshot, includer, name, is_next && is_clang(snapshot), next_dir);
    if (file || !is_quoted || includer->directory)
        return file;
    /* Source given as a string looks in the working directory. The user did not name that
     * directory, so it must not hide the compiler's own headers. */
    file = read_in(snapshot, "", name);
    return file && !file->directory && is_covered(snapshot, name) ? NULL : file;
}

static bool is_further_on(kiln_snapshot *snapshot, const char *name, size_t next_dir)
{
    for (size_t dir = next_dir; dir < snapshot->search_path.count; dir++)
        if (is_usable(read_in_searched(snapshot, snapshot->search_path.items[dir], name)))
            return true;
    return false;
}

/* Where the compiler would find by itself a file that the key does not cover, or NULL. */
static const char *stray_place(const kiln_snapshot *snapshot, const char *name)
{
    const kiln_supplied_headers *supplied = &snapshot->supplied;
    for (size_t i = 0; i < supplied->dirs.count && !is_covered(snapshot, name); i++)
        if (kiln_is_file(kiln_path_join(snapshot->reader.arena, supplied->dirs.items[i], name)))
            return supplied->dirs.items[i];
    /* Only OpenCL drivers search the working directory. */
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

/* An embedded table serves every compiler, so it gets each file that #include_next could find. */
static void add_every_next_file(kiln_snapshot *snapshot, const char *name)
{
    for (size_t dir = 0; dir < snapshot->search_path.count; dir++) {
        kiln_file *file = read_in_searched(snapshot, snapshot->search_path.items[dir], name);
        if (is_usable(file))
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
    if (snapshot->resolve)
        return snapshot->resolve(snapshot, site, spelling);
    size_t next_dir = 0;
    kiln_file *file = search(snapshot, site, name, *spelling == '"', &next_dir);
    const bool is_from_supplied = site->node->file->is_supplied;
    if (!file && snapshot->reads_supplied && is_covered(snapshot, name) &&
        !(is_from_supplied && site->directive->is_next))
        file = read_supplied(snapshot, name);
    /* The compiler then does what it would for the toolkit's own file. */
    if (!file && is_from_supplied)
        return result;
    if (!file) {
        result.refusal = why_compiler_must_not_look(snapshot, name);
        result.outcome = result.refusal ? KILN_ABSENT : KILN_LEFT_TO_COMPILER;
        result.is_missing = !result.refusal && !is_covered(snapshot, name);
        if (result.is_missing && !site->directive->spelling &&
            site->directive->kind == KILN_DIRECTIVE_INCLUDE)
            kiln_strings_add(arena, &snapshot->missing_macro_includes, spelling);
    } else if (file->content->problem) {
        const bool is_test = site->directive->kind == KILN_DIRECTIVE_HAS_INCLUDE;
        result.outcome =
            is_test && file->content->is_unreachable ? KILN_UNANSWERABLE : KILN_UNREADABLE;
        result.refusal =
            kiln_format(arena, "cannot include %s: %s", file->name, file->content->problem);
        /* An embedded table would lack this file, and so would hide the error. */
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
    const kiln_directive *directive = site->directive;
    *site = (kiln_site){.node = site->node, .directive = directive};
    snapshot->uses_import |= directive->is_import;
    if (directive->spelling) {
        const kiln_resolution found = kiln_includes_resolve(snapshot, site, directive->spelling);
        (void)KILN_PUSH(arena, &site->resolutions, found);
    } else if (directive->kind != KILN_DIRECTIVE_PRAGMA_ONCE) {
        snapshot->has_macro_includes = true;
        site->is_queued = KILN_PUSH(arena, &snapshot->queued_sites, site);
    }
}

bool kiln_includes_follow(kiln_snapshot *snapshot)
{
    while (snapshot->followed_nodes < snapshot->nodes.count && kiln_reader_ok(&snapshot->reader)) {
        kiln_node *node = snapshot->nodes.items[snapshot->followed_nodes++];
        for (size_t i = 0; i < node->file->content->scan.directives.count; i++)
            follow_site(snapshot, &node->sites[i]);
    }
    return kiln_reader_ok(&snapshot->reader);
}

/* Tables that a rank sent hold only some of its files, and it compiles from its own disk. */
bool kiln_exposes_tables(const kiln_snapshot *snapshot)
{
    return !snapshot->reader.ignores_disk && kiln_reader_has_tables(&snapshot->reader);
}

bool kiln_can_include_main(const kiln_snapshot *snapshot)
{
    const char *path = snapshot->parts[KILN_PART_MAIN]->file->path;
    return *path && !(snapshot->uses & KILN_USES_INCLUDE_LEVEL) && !strpbrk(path, "\"\n\\");
}

bool kiln_searches_main_folder(const kiln_snapshot *snapshot)
{
    return snapshot->parts[KILN_PART_MAIN]->file->directory &&
           (!kiln_can_include_main(snapshot) || kiln_exposes_tables(snapshot));
}

static bool is_shadowed(kiln_snapshot *snapshot, const kiln_site *site,
                        const kiln_resolution *found)
{
    const char *name = kiln_spelled_name(snapshot->reader.arena, found->spelling);
    const char *beside = site->node->file->directory;
    const char *folder = snapshot->parts[KILN_PART_MAIN]->file->directory;
    if (site->node->file->is_built_in || searches_onward(site) ||
        (*found->spelling == '"' && beside && read_in(snapshot, beside, name)))
        return false;
    const kiln_file *file = read_in(snapshot, folder, name);
    /* A compiler that takes headers in memory searches its path only for files on disk. */
    return file && (*file->path || !snapshot->headers_in_memory) &&
           !(found->node && found->node->file->content == file->content);
}

void kiln_includes_find_shadowed(kiln_snapshot *snapshot)
{
    if (!snapshot->uncacheable || !kiln_searches_main_folder(snapshot))
        return;
    for (size_t i = 0; i < snapshot->sites.count; i++) {
        const kiln_site *site = snapshot->sites.items[i];
        for (size_t r = 0; r < site->resolutions.count; r++)
            if (is_shadowed(snapshot, site, &site->resolutions.items[r]))
                snapshot->shadowed_include =
                    kiln_format(snapshot->reader.arena,
                                "this build is uncacheable, so %s in %s would "
                                "find the file beside the main file; rename that one",
                                site->resolutions.items[r].spelling, site->node->file->name);
    }
}

bool kiln_snapshot_has_missing(const kiln_snapshot *snapshot)
{
    for (size_t i = 0; i < snapshot->sites.count; i++)
        for (size_t r = 0; r < snapshot->sites.items[i]->resolutions.count; r++)
            if (snapshot->sites.items[i]->resolutions.items[r].is_missing)
                return true;
    return false;
}

bool kiln_needs_forwarder(const kiln_site *site, const kiln_resolution *resolution)
{
    return site->is_forwarded && resolution->outcome != KILN_LEFT_TO_COMPILER;
}

bool kiln_snapshot_needs_staging(const kiln_snapshot *snapshot)
{
    for (size_t i = 0; i < snapshot->sites.count; i++) {
        const kiln_site *site = snapshot->sites.items[i];
        for (size_t r = 0; r < site->resolutions.count; r++) {
            const kiln_resolution *resolution = &site->resolutions.items[r];
            if (kiln_needs_forwarder(site, resolution) || site->leads_to_copies ||
                (resolution->node && site->directive->kind == KILN_DIRECTIVE_INCLUDE))
                return true;
        }
    }
    return false;
}
