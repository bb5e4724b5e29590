/* Starts a snapshot: reads its parts, and follows their literal includes. */
#include "source/snapshot.h"

#include "base/files.h"
#include "source/includes.h"

/* Sets `*module` if the main file is SPIR-V. */
static const char *problem_of_main(kiln_arena *arena, const kiln_file *file, kiln_spirv **module)
{
    const kiln_content *content = file->content;
    if (content->module.size && (*module = kiln_alloc(arena, sizeof **module)))
        return kiln_spirv_read(*module, content->module, arena);
    const char *problem =
        content->is_unreachable ? NULL : kiln_spirv_why_not_text(file->name, content->text);
    return problem ? problem : content->problem;
}

static bool add_part(kiln_snapshot *snapshot, kiln_part part, kiln_file *file)
{
    if (!file || !kiln_reader_ok(&snapshot->reader))
        return false;
    kiln_spirv *module = NULL;
    const char *problem = part == KILN_PART_MAIN
                              ? problem_of_main(snapshot->reader.arena, file, &module)
                              : file->content->problem;
    if (!kiln_reader_ok(&snapshot->reader))
        return false;
    if (!problem && part != KILN_PART_MAIN && file->content->scan.ends_in_comment)
        problem = "it opens a comment and does not close it";
    if (problem)
        return kiln_fail(snapshot->reader.error, CLKILN_ERROR_INPUT, "cannot use %s as source: %s",
                         *file->path ? file->path : file->name, problem);
    snapshot->parts[part] = kiln_includes_start_at(snapshot, file);
    if (snapshot->parts[part])
        snapshot->parts[part]->spirv = module;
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
    if (kiln_reader_has_tables(reader))
        kiln_text_add(&places, "\n  the files in memory");
    const bool is_relative = !kiln_path_is_absolute(file);
    for (size_t i = 0; is_relative && i < reader->root.skipped.count; i++)
        kiln_text_format(&places, "\n  %s (no such directory)", reader->root.skipped.items[i]);
    kiln_text_format(&places, "\n  %s", path);
    if (is_relative && *reader->root.path)
        kiln_text_format(&places, " (in the root from %s)", reader->root.origin);
    else if (is_relative)
        kiln_text_add(&places, " (in the working directory)\n"
                               "Set CLKILN_FILE_PATH to the directory that holds the kernels.");
    return kiln_arena_ok(reader->arena, reader->error) &&
           kiln_fail(reader->error, CLKILN_ERROR_NOT_FOUND,
                     "cannot find the kernel file %s; tried:%s", file,
                     kiln_text_bytes(&places).data);
}

static kiln_file *read_main(kiln_file_reader *reader, const kiln_origin *origin)
{
    if (origin->source.data) {
        const char *name = *origin->file ? kiln_name_of(reader, origin->file) : "<string>";
        const char *directory = *origin->file ? kiln_path_directory(reader->arena, name) : NULL;
        return kiln_read_string(reader, name, directory, origin->source);
    }
    kiln_file *file = kiln_read_named(reader, origin->file);
    if (!file && kiln_reader_ok(reader))
        fail_to_find(reader, origin->file);
    else if (file && !file->directory)
        kiln_fail(reader->error, CLKILN_ERROR_NOT_FOUND, "cannot reach the kernel file %s: %s",
                  file->path, file->content->problem);
    /* An application that carries its kernels must not pick up files in its working directory. */
    reader->ignores_base = file && !*file->path && !*reader->root.path;
    return file;
}

static void set_search_path(kiln_snapshot *snapshot, const kiln_origin *origin)
{
    kiln_file_reader *reader = &snapshot->reader;
    for (size_t i = 0; i < origin->include_dirs.count; i++)
        kiln_strings_add(reader->arena, &snapshot->search_path,
                         kiln_name_of(reader, origin->include_dirs.items[i]));
    snapshot->include_dir_count = snapshot->search_path.count;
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
    const char *working_directory = origin->working_directory ? origin->working_directory
                                    : *origin->root.path      ? ""
                                                              : kiln_path_absolute(arena, "");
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
        .uncacheable = origin->uncacheable,
        .macros = {.arena = arena}};
    if (!kiln_arena_ok(arena, error))
        return false;
    kiln_file *file = read_main(&snapshot->reader, origin);
    /* A file that was read from the root shows that the root is a directory. */
    const bool in_root =
        file && file->directory && *file->path && !kiln_path_is_absolute(file->name);
    if ((!in_root && !origin->ignores_disk && !kiln_root_check(&origin->root, error)) ||
        !add_part(snapshot, KILN_PART_MAIN, file))
        return false;
    if (kiln_snapshot_spirv(snapshot))
        return true;
    set_search_path(snapshot, origin);
    return add_text_part(snapshot, KILN_PART_PROLOGUE, "<clkiln>", origin->prologue) &&
           add_text_part(snapshot, KILN_PART_PREAMBLE, "<preamble>", origin->preamble) &&
           add_text_part(snapshot, KILN_PART_FORCED, "<options>",
                         forced_text(arena, &origin->forced_includes)) &&
           kiln_includes_follow(snapshot);
}
