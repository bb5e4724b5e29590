#include "source/snapshot.h"

#include "base/files.h"
#include "source/includes.h"
#include "source/lexer.h"

#include <string.h>

void kiln_snapshot_mark_uncacheable(kiln_snapshot *snapshot, const char *format, ...)
{
    if (snapshot->uncacheable)
        return;
    kiln_text text = {.arena = snapshot->reader.arena};
    va_list arguments;
    va_start(arguments, format);
    kiln_text_vformat(&text, format, arguments);
    va_end(arguments);
    snapshot->uncacheable = kiln_text_bytes(&text).data;
}

const char *kiln_snapshot_why_fleeting(const kiln_snapshot *snapshot)
{
    return snapshot->uses & KILN_USES_CLOCK ? "it uses __DATE__, __TIME__ or __TIMESTAMP__" : NULL;
}

static bool add_part(kiln_snapshot *snapshot, kiln_part part, kiln_file *file)
{
    if (!file || !kiln_reader_ok(&snapshot->reader))
        return false;
    const char *problem = file->content->problem;
    if (!problem && part != KILN_PART_MAIN && file->content->scan.ends_in_comment)
        problem = "it opens a comment and does not close it";
    if (problem)
        return kiln_fail(snapshot->reader.error, CLKILN_ERROR_INPUT, "cannot use %s as source: %s",
                         *file->path ? file->path : file->name, problem);
    snapshot->parts[part] = kiln_includes_start_at(snapshot, file);
    return kiln_reader_ok(&snapshot->reader);
}

static bool add_text_part(kiln_snapshot *snapshot, kiln_part part, const char *name,
                          const char *text)
{
    return !*text || add_part(snapshot, part,
                              kiln_read_string(&snapshot->reader, name, NULL, kiln_bytes_of(text)));
}

static bool fail_to_find(kiln_file_reader *reader, const char *file)
{
    const char *path = kiln_path_join(reader->arena, reader->base, file);
    if (kiln_is_directory(path))
        return kiln_fail(reader->error, CLKILN_ERROR_INPUT,
                         "%s is a directory; name a kernel file in it", path);
    kiln_text places = {.arena = reader->arena};
    if (reader->tables[0]->count || reader->tables[1]->count)
        kiln_text_add(&places, "\n  the files in memory");
    for (size_t i = 0; !kiln_path_is_absolute(file) && i < reader->root.skipped.count; i++)
        kiln_text_format(&places, "\n  %s (no such directory)", reader->root.skipped.items[i]);
    kiln_text_format(&places, "\n  %s", path);
    if (!kiln_path_is_absolute(file) && *reader->root.path)
        kiln_text_format(&places, " (in the root from %s)", reader->root.origin);
    else if (!kiln_path_is_absolute(file))
        kiln_text_add(&places, " (in the working directory)\n"
                               "Set CLKILN_FILE_PATH to the directory that holds the kernels.");
    return kiln_arena_ok(reader->arena, reader->error) &&
           kiln_fail(reader->error, CLKILN_ERROR_NOT_FOUND,
                     "cannot find the kernel file %s; tried:%s", file,
                     kiln_text_bytes(&places).data);
}

static kiln_file *read_main(kiln_file_reader *reader, const kiln_origin *origin)
{
    if (origin->source.data && !*origin->file)
        return kiln_read_string(reader, "<string>", NULL, origin->source);
    if (origin->source.data) {
        const char *name = kiln_name_of(reader, origin->file);
        return kiln_read_string(reader, name, kiln_path_directory(reader->arena, name),
                                origin->source);
    }
    kiln_file *file = kiln_read_named(reader, origin->file);
    if (!file && kiln_reader_ok(reader))
        fail_to_find(reader, origin->file);
    else if (file && !file->directory)
        kiln_fail(reader->error, CLKILN_ERROR_NOT_FOUND, "cannot reach the kernel file %s: %s",
                  file->path, file->content->problem);
    /* An application that carries its kernels must not pick up what lies where it is run. */
    reader->ignores_base = file && !*file->path && !*reader->root.path;
    return file;
}

static void set_search_path(kiln_snapshot *snapshot, const kiln_origin *origin)
{
    kiln_file_reader *reader = &snapshot->reader;
    for (size_t i = 0; i < origin->include_dirs.count; i++)
        kiln_strings_add(reader->arena, &snapshot->search_path,
                         kiln_name_of(reader, origin->include_dirs.items[i]));
    if (*reader->root.path || reader->ignores_base)
        kiln_strings_add(reader->arena, &snapshot->search_path, "");
}

static const char *forced_text(kiln_arena *arena, const kiln_strings *files)
{
    kiln_text text = {.arena = arena};
    for (size_t i = 0; i < files->count; i++)
        kiln_text_format(&text, "#include \"%s\"\n", files->items[i]);
    return kiln_text_bytes(&text).data;
}

bool kiln_snapshot_take(kiln_snapshot *snapshot, const kiln_origin *origin, kiln_arena *arena,
                        clkiln_error *error)
{
    const char *working_directory =
        origin->working_directory ? origin->working_directory : kiln_path_absolute(arena, "");
    *snapshot = (kiln_snapshot){
        .reader = {.arena = arena,
                   .root = origin->root,
                   .tables = {origin->tables[0], origin->tables[1]},
                   .is_cpp = origin->is_cpp,
                   .shared = origin->shared,
                   .ignores_disk = origin->ignores_disk,
                   .base = *origin->root.path ? origin->root.path : working_directory,
                   .error = error},
        .headers_in_memory = origin->headers_in_memory,
        .is_for_table = origin->is_for_table,
        .supplied = origin->supplied,
        .working_directory = working_directory,
        .macros = {.arena = arena}};
    if (!kiln_arena_ok(arena, error) ||
        (!origin->ignores_disk && !kiln_root_check(&origin->root, error)) ||
        !add_part(snapshot, KILN_PART_MAIN, read_main(&snapshot->reader, origin)))
        return false;
    set_search_path(snapshot, origin);
    return add_text_part(snapshot, KILN_PART_PROLOGUE, "<clkiln>", origin->prologue) &&
           add_text_part(snapshot, KILN_PART_PREAMBLE, "<preamble>", origin->preamble) &&
           add_text_part(snapshot, KILN_PART_FORCED, "<options>",
                         forced_text(arena, &origin->forced_includes)) &&
           kiln_includes_follow(snapshot);
}

/* A name that is continued over two lines could be any. */
static bool splits_a_name(const char *text)
{
    for (const char *at = text; (at = strchr(at, '\\')); at++) {
        const size_t line_end = strspn(at + 1, "\r\n");
        if (line_end && at > text && kiln_is_name_character(at[-1]) &&
            kiln_is_name_character(at[1 + line_end]))
            return true;
    }
    return false;
}

bool kiln_snapshot_mentions(const kiln_snapshot *snapshot, const char *word)
{
    for (size_t i = 0; i < snapshot->nodes.count; i++) {
        const char *text = snapshot->nodes.items[i]->file->content->text.data;
        if (strstr(text, word) || splits_a_name(text))
            return true;
    }
    return false;
}

static void note_gaps_at(const kiln_site *site, kiln_arena *arena, kiln_strings *notes)
{
    const char *includer = site->node->file->name;
    if (!site->resolutions.count)
        kiln_strings_add(arena, notes,
                         kiln_format(arena, "%s includes a macro that is not defined", includer));
    for (size_t i = 0; i < site->resolutions.count; i++) {
        const kiln_resolution *resolution = &site->resolutions.items[i];
        /* A name in angle brackets may well be the compiler's. */
        if (resolution->outcome == KILN_FOUND ||
            (resolution->outcome == KILN_LEFT_TO_COMPILER && *resolution->spelling == '<'))
            continue;
        kiln_strings_add(arena, notes,
                         kiln_format(arena, "%s includes %s, which is missing or unreadable",
                                     includer, resolution->spelling));
    }
}

void kiln_snapshot_note_gaps(const kiln_snapshot *snapshot, kiln_strings *notes)
{
    for (size_t i = 0; i < snapshot->nodes.count; i++) {
        const kiln_node *node = snapshot->nodes.items[i];
        const kiln_scan *scan = &node->file->content->scan;
        for (size_t j = 0; j < scan->directives.count && !node->file->is_built_in; j++)
            if (scan->directives.items[j].kind == KILN_DIRECTIVE_INCLUDE)
                note_gaps_at(&node->sites[j], snapshot->reader.arena, notes);
    }
}

static clkiln_file as_table_entry(const kiln_file *file)
{
    const kiln_file *located_as = file->node->file;
    const kiln_file *original = file->content->first_node->file;
    if (located_as != file)
        return (clkiln_file){.name = file->name, .same_as = located_as->name};
    return (clkiln_file){file->name, file->content->text.data, file->content->text.size,
                         original != file ? original->name : NULL};
}

kiln_source_files kiln_snapshot_files(const kiln_snapshot *snapshot, kiln_arena *arena)
{
    kiln_source_files files = {0};
    for (size_t i = 0; i < snapshot->reader.files.count; i++) {
        const kiln_file *file = snapshot->reader.files.items[i];
        if (file->node)
            (void)KILN_PUSH(arena, &files, (clkiln_source_file){as_table_entry(file), file->path});
    }
    const kiln_strings *detours = &snapshot->reader.detours;
    for (size_t i = 0; i < detours->count; i++)
        (void)KILN_PUSH(arena, &files,
                        (clkiln_source_file){{.name = detours->items[i], .text = ""}, ""});
    return files;
}
