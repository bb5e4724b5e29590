/* Where a program's files cannot be known, the compiler has to find them itself. */
#include "source/rendering.h"

#include "base/files.h"
#include "os/spelling.h"
#include "source/includes.h"

#include <string.h>

static const char memory_folder[] = "clkiln-memory";
static const char built_in_folder[] = "clkiln-built-in";

typedef struct exposer {
    kiln_rendering *out;
    const kiln_snapshot *snapshot;
    kiln_arena *arena;
    kiln_map names;
} exposer;

static void add_file(exposer *state, const char *folder, const char *name, kiln_bytes text)
{
    const bool is_staged = !state->snapshot->headers_in_memory;
    if ((is_staged && (kiln_path_is_absolute(name) || kiln_path_climbs(name))) ||
        kiln_map_get(&state->names, kiln_bytes_of(name)))
        return;
    kiln_map_set(state->arena, &state->names, kiln_bytes_of(name), state);
    (void)KILN_PUSH(
        state->arena, &state->out->unit.files,
        (kiln_unit_file){kiln_path_join(state->arena, is_staged ? folder : "", name), text, ""});
}

/* A header in memory would be its own next one. NVRTC looks for "./name" only on disk. */
static kiln_bytes with_next_files_on_disk(kiln_arena *arena, kiln_bytes given)
{
    const char *text = kiln_copy_bytes(arena, given).data;
    const kiln_scan scan = kiln_scan_text(arena, kiln_bytes_of(text), true);
    kiln_text result = {.arena = arena};
    for (size_t i = 0; i < scan.directives.count; i++) {
        const kiln_directive *directive = &scan.directives.items[i];
        if (!directive->is_next || !directive->spelling ||
            kiln_path_is_absolute(directive->spelling + 1))
            continue;
        kiln_text_format(&result, "%.*s./", (int)(directive->operand + 1 - text), text);
        text = directive->operand + 1;
    }
    kiln_text_add(&result, text);
    return scan.names_next_files ? kiln_text_bytes(&result) : given;
}

/* NVRTC finds a header in memory only by its very name, and before any on disk. */
static void add_as_included(exposer *state, const kiln_table *table, const char *directory,
                            const kiln_strings *earlier_dirs)
{
    for (size_t i = table->count; i-- > 0;) {
        const char *name = kiln_path_under(table->entries[i].name, directory);
        if (name && *name && !kiln_is_file_in(state->arena, earlier_dirs, name))
            add_file(state, memory_folder, name,
                     with_next_files_on_disk(state->arena, table->entries[i].text));
    }
}

static void add_include_dirs_in_memory(exposer *state)
{
    const kiln_file_reader *reader = &state->snapshot->reader;
    kiln_strings earlier = {0};
    for (size_t dir = 0; dir < state->snapshot->include_dir_count; dir++) {
        const char *directory = state->snapshot->search_path.items[dir];
        const char *path = kiln_path_join(state->arena, reader->base, directory);
        if (reader->root.is_override)
            kiln_strings_add(state->arena, &earlier, path);
        for (size_t t = 0; t < KILN_COUNT(reader->tables); t++)
            add_as_included(state, reader->tables[t], directory, &earlier);
        if (!reader->root.is_override && kiln_may_be_on_disk(reader, directory))
            kiln_strings_add(state->arena, &earlier, path);
    }
}

static void add_files_in_memory(exposer *state)
{
    for (size_t i = 0; i < kiln_builtin_file_count; i++)
        add_file(state, built_in_folder, kiln_builtin_files[i].name,
                 (kiln_bytes){kiln_builtin_files[i].text, kiln_builtin_files[i].length});
    if (!kiln_exposes_tables(state->snapshot))
        return;
    if (state->snapshot->headers_in_memory)
        add_include_dirs_in_memory(state);
    const kiln_table *const *tables = state->snapshot->reader.tables;
    for (size_t t = 0; t < KILN_COUNT(state->snapshot->reader.tables); t++)
        for (size_t i = tables[t]->count; i-- > 0;)
            add_file(state, memory_folder, tables[t]->entries[i].name, tables[t]->entries[i].text);
}

static const char *without_link(const exposer *state, const char *target)
{
    const bool is_staged = !kiln_path_is_absolute(target);
    const char *name = is_staged ? target : kiln_path_compiler_name(state->arena, target);
    kiln_strings_add(state->arena, &state->out->link_targets, name);
    return kiln_path_join(state->arena, state->out->unit.stage, name);
}

/* Drivers disagree on how to quote a path with a space, so each directory is reached by a link. */
static const char *reachable(const exposer *state, const char *target, const char *shown_as)
{
    if (state->snapshot->headers_in_memory)
        return target;
    const char *name = kiln_format(state->arena, KILN_LINK_MARK "%zu", state->out->links.count);
    kiln_strings_add(state->arena, &state->out->links, shown_as);
    if (!kiln_can_link_folders)
        return without_link(state, target);
    (void)KILN_PUSH(state->arena, &state->out->unit.files, (kiln_unit_file){name, {"", 0}, target});
    return kiln_path_join(state->arena, state->out->unit.stage, name);
}

static const char *on_disk(const exposer *state, const char *directory)
{
    const char *path = kiln_path_join(state->arena, state->snapshot->reader.base, directory);
    return reachable(state, path, path);
}

static const char *in_memory(const exposer *state, const char *directory)
{
    return reachable(state, kiln_path_join(state->arena, memory_folder, directory), directory);
}

/* Of the ways to write a blank, -I "a b" is the one that most drivers read. */
static void add_option(const exposer *state, const char *directory)
{
    kiln_strings *options = &state->out->unit.options;
    const bool is_apart = !state->snapshot->headers_in_memory && strchr(directory, ' ');
    if (is_apart)
        kiln_strings_add(state->arena, options, "-I");
    kiln_strings_format(state->arena, options, "%s%s", is_apart ? "" : "-I", directory);
}

static void add_directory(const exposer *state, const char *directory)
{
    const kiln_file_reader *reader = &state->snapshot->reader;
    const bool may_be_in_memory = kiln_exposes_tables(state->snapshot) &&
                                  !kiln_path_is_absolute(directory) &&
                                  !state->snapshot->headers_in_memory;
    if (may_be_in_memory && !reader->root.is_override)
        add_option(state, in_memory(state, directory));
    if (!reader->ignores_base || kiln_path_is_absolute(directory))
        add_option(state, on_disk(state, directory));
    if (may_be_in_memory && reader->root.is_override)
        add_option(state, in_memory(state, directory));
}

const char *kiln_render_search_path(kiln_rendering *out, const kiln_snapshot *snapshot,
                                    kiln_arena *arena)
{
    exposer state = {.out = out, .snapshot = snapshot, .arena = arena};
    const kiln_file *main = snapshot->parts[KILN_PART_MAIN]->file;
    add_files_in_memory(&state);
    if (!snapshot->headers_in_memory)
        add_option(&state, reachable(&state, built_in_folder, ""));
    if (kiln_searches_main_folder(snapshot))
        add_directory(&state, main->directory);
    for (size_t i = 0; i < snapshot->search_path.count; i++)
        add_directory(&state, snapshot->search_path.items[i]);
    /* A pasted file may include its own __FILE__, which starts from there. */
    const bool names_itself =
        (snapshot->uses & KILN_USES_INCLUDE_LEVEL) && strstr(main->content->text.data, "__FILE__");
    if ((!main->directory || names_itself) && !*snapshot->reader.root.path)
        add_directory(&state, "");
    return kiln_can_include_main(snapshot)
               ? kiln_path_join(arena, on_disk(&state, main->directory), kiln_path_base(main->path))
               : NULL;
}
