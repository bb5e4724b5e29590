#include "source/reader.h"

#include "base/files.h"
#include "source/spirv.h"

#include <string.h>

/* Stands in `by_name` for a name that leads to no file. */
static const char absent = 0;

bool kiln_reader_ok(kiln_file_reader *reader)
{
    return kiln_arena_ok(reader->arena, reader->error) && reader->error->status == CLKILN_OK;
}

static kiln_content *refuse_size(kiln_file_reader *reader, const char *name)
{
    kiln_fail(reader->error, CLKILN_ERROR_LIMIT,
              "with %s, the source and its includes pass the limit of 64 MiB", name);
    return NULL;
}

static kiln_content *keep_module(kiln_file_reader *reader, kiln_content *content, kiln_bytes module)
{
    *content = (kiln_content){.text = kiln_bytes_of(""),
                              .module = module,
                              .hash = kiln_hash_of(module),
                              .problem = "it is SPIR-V, and no text"};
    if (reader->shared &&
        !kiln_share_text(reader->shared, &content->module, content->hash, false, NULL))
        reader->arena->failed = true;
    return content;
}

static kiln_content *make_content(kiln_file_reader *reader, kiln_text *text, const char *problem)
{
    kiln_content *content = kiln_new(reader->arena, 1, sizeof *content);
    if (!content)
        return NULL;
    reader->bytes += text->size;
    if (kiln_is_spirv(kiln_text_bytes(text)))
        return keep_module(reader, content, kiln_text_bytes(text));
    content->problem = problem ? problem : kiln_decode(text);
    if (!content->problem && reader->is_cpp)
        content->problem = kiln_escape_end_bytes(text);
    content->text = content->problem ? kiln_bytes_of("") : kiln_text_bytes(text);
    content->hash = kiln_hash_of(content->text);
    if (!reader->shared)
        content->scan = kiln_scan_text(reader->arena, content->text, reader->is_cpp);
    else if (!kiln_share_text(reader->shared, &content->text, content->hash, reader->is_cpp,
                              &content->scan) ||
             (text->arena && text->arena->failed))
        reader->arena->failed = true;
    return content;
}

/* Sharing copies a text, so the first copy can then be in a scratch arena. */
static kiln_text begin_text(const kiln_file_reader *reader, kiln_arena *scratch)
{
    return (kiln_text){.arena = reader->shared ? scratch : reader->arena};
}

static kiln_content *copy_content(kiln_file_reader *reader, const char *name, kiln_bytes bytes)
{
    if (bytes.size > KILN_MOST_BYTES - reader->bytes)
        return refuse_size(reader, name);
    kiln_arena scratch = {0};
    kiln_text text = begin_text(reader, &scratch);
    kiln_text_append(&text, bytes.data, bytes.size);
    kiln_content *content = make_content(reader, &text, NULL);
    kiln_arena_free(&scratch);
    return content;
}

/* A failure of this process is an error. A file that cannot be accessed is not one yet, since its
 * #include may be in a dead branch. */
static kiln_content *unreachable_content(kiln_file_reader *reader, const char *path)
{
    const kiln_cause cause = kiln_last_cause();
    if (cause == KILN_CAUSE_TOO_LARGE)
        return refuse_size(reader, path);
    if (cause != KILN_CAUSE_DENIED && cause != KILN_CAUSE_REFUSED && cause != KILN_CAUSE_BAD_PATH) {
        kiln_fail_errno(reader->error, CLKILN_ERROR_SYSTEM, "cannot read %s", path);
        return NULL;
    }
    const char *problem = kiln_copy(reader->arena, kiln_describe_cause().text);
    kiln_content *content = make_content(reader, &(kiln_text){0}, problem);
    if (content)
        content->is_unreachable = true;
    return content;
}

static kiln_content *read_content(kiln_file_reader *reader, const char *path,
                                  const kiln_file_status *status)
{
    kiln_arena scratch = {0};
    kiln_text text = begin_text(reader, &scratch);
    /* Opening a device or a pipe could block, or do something. */
    if (status->kind != KILN_REGULAR_FILE)
        return make_content(reader, &text, "it is not a regular file");
    const kiln_descriptor file = kiln_open_to_read(path);
    const bool ok =
        file && kiln_read_all(file, status->size, KILN_MOST_BYTES - reader->bytes, &text);
    kiln_close(file);
    kiln_content *content =
        ok ? make_content(reader, &text, NULL) : unreachable_content(reader, path);
    kiln_arena_free(&scratch);
    return content;
}

static kiln_file *make_file(kiln_file_reader *reader, const char *name, const char *path,
                            const char *directory, kiln_content *content)
{
    kiln_file *file = content ? kiln_alloc(reader->arena, sizeof *file) : NULL;
    if (file)
        *file = (kiln_file){.name = name, .path = path, .directory = directory, .content = content};
    return file;
}

bool kiln_may_be_on_disk(const kiln_file_reader *reader, const char *name)
{
    return !reader->ignores_disk && (!reader->ignores_base || kiln_path_is_absolute(name));
}

static kiln_file *from_disk(kiln_file_reader *reader, const char *name)
{
    if (!kiln_may_be_on_disk(reader, name))
        return NULL;
    const char *path = kiln_path_join(reader->arena, reader->base, name);
    kiln_file_status status;
    if (!kiln_stat_path(path, &status))
        return kiln_cause_is_absence()
                   ? NULL
                   : make_file(reader, name, path, NULL, unreachable_content(reader, path));
    if (status.kind == KILN_DIRECTORY)
        return NULL;
    const kiln_bytes identity = {(const char *)status.identity, sizeof status.identity};
    kiln_content *content = kiln_map_get(&reader->by_identity, identity);
    if (!content && (content = read_content(reader, path, &status)))
        kiln_map_set_copy(reader->arena, &reader->by_identity, identity, content);
    if (kiln_starts_with(name, "../"))
        path = kiln_path_tidy(reader->arena, path, "");
    return make_file(reader, name, path, kiln_path_directory(reader->arena, name), content);
}

bool kiln_reader_has_tables(const kiln_file_reader *reader)
{
    return reader->tables[0]->count || reader->tables[1]->count;
}

static const char *name_in_memory(const kiln_file_reader *reader, const char *spelled)
{
    return kiln_table_tidy(reader->arena, reader->tables[reader->tables[0]->detours.count ? 0 : 1],
                           spelled);
}

static kiln_file *from_memory(kiln_file_reader *reader, const char *name)
{
    if (!kiln_reader_has_tables(reader))
        return NULL;
    name = name_in_memory(reader, name);
    const kiln_table_entry *entry = kiln_map_get(&reader->tables[0]->by_name, kiln_bytes_of(name));
    entry = entry ? entry : kiln_map_get(&reader->tables[1]->by_name, kiln_bytes_of(name));
    if (!entry)
        return NULL;
    const kiln_bytes identity = {(const char *)&entry->original, sizeof entry->original};
    kiln_content *content = kiln_map_get(&reader->by_identity, identity);
    if (!content && (content = copy_content(reader, name, entry->text)))
        kiln_map_set_copy(reader->arena, &reader->by_identity, identity, content);
    const char *path =
        reader->ignores_disk ? kiln_path_join(reader->arena, reader->base, name) : "";
    return make_file(reader, name, path, kiln_path_directory(reader->arena, entry->located_as),
                     content);
}

/* Even on Windows, a folder can tell apart two names that differ in case. */
static bool starts_at_root(kiln_file_reader *reader, const char *name, const char *rest)
{
    const char *root = reader->root.path;
    if (kiln_starts_with(name, root) || !kiln_is_directory(root))
        return true;
    const kiln_bytes start =
        kiln_copy_bytes(reader->arena, (kiln_bytes){name, (size_t)(rest - name)});
    return kiln_is_same_file(start.data, root);
}

const char *kiln_name_of(kiln_file_reader *reader, const char *spelled)
{
    const char *name = !kiln_may_be_on_disk(reader, spelled)
                           ? name_in_memory(reader, spelled)
                           : kiln_path_tidy(reader->arena, spelled, reader->base);
    const char *relative = kiln_path_under(name, reader->root.path);
    return relative && starts_at_root(reader, name, relative) ? relative : name;
}

/* In a tidy name on disk, a ".." after a folder shows that it is a link or missing. */
static void note_detours(kiln_file_reader *reader, const char *name)
{
    for (const char *at = name; (at = strstr(at, "/../")); at++) {
        const char *detour = kiln_format(reader->arena, "%.*s/..", (int)(at - name), name);
        if (kiln_ends_with(detour, "/../..") || strcmp(detour, "../..") == 0 ||
            kiln_map_get(&reader->by_name, kiln_bytes_of(detour)))
            continue;
        kiln_map_set(reader->arena, &reader->by_name, kiln_bytes_of(detour), (void *)&absent);
        kiln_strings_add(reader->arena, &reader->detours, detour);
    }
}

static kiln_file *read_named(kiln_file_reader *reader, const char *spelled, bool skips_disk)
{
    const char *name = kiln_name_of(reader, spelled);
    void *known = kiln_map_get(&reader->by_name, kiln_bytes_of(name));
    if (known || !kiln_reader_ok(reader))
        return known == &absent ? NULL : known;
    kiln_file *file = reader->root.is_override && !skips_disk ? from_disk(reader, name)
                                                              : from_memory(reader, name);
    if (!file && !skips_disk)
        file = reader->root.is_override ? from_memory(reader, name) : from_disk(reader, name);
    kiln_map_set(reader->arena, &reader->by_name, kiln_bytes_of(name),
                 file ? file : (void *)&absent);
    if (file)
        (void)KILN_PUSH(reader->arena, &reader->files, file);
    if (!kiln_reader_has_tables(reader) && !kiln_path_is_absolute(name))
        note_detours(reader, name);
    return file;
}

kiln_file *kiln_read_named(kiln_file_reader *reader, const char *spelled)
{
    return read_named(reader, spelled, false);
}

kiln_file *kiln_read_from_memory(kiln_file_reader *reader, const char *spelled)
{
    return read_named(reader, spelled, true);
}

kiln_file *kiln_read_own_header(kiln_file_reader *reader, const clkiln_file *header)
{
    const kiln_bytes identity = {(const char *)&header, sizeof header};
    kiln_file *file = kiln_map_get(&reader->by_identity, identity);
    if (!file && (file = kiln_read_string(reader, header->name, NULL,
                                          (kiln_bytes){header->text, header->length}))) {
        file->is_built_in = true;
        kiln_map_set_copy(reader->arena, &reader->by_identity, identity, file);
    }
    return file;
}

kiln_file *kiln_read_built_in(kiln_file_reader *reader, const char *spelled)
{
    const char *name = kiln_path_with_slashes(reader->arena, spelled);
    for (size_t i = 0; i < kiln_builtin_file_count; i++)
        if (strcmp(kiln_builtin_files[i].name, name) == 0)
            return kiln_read_own_header(reader, &kiln_builtin_files[i]);
    return NULL;
}

kiln_file *kiln_read_string(kiln_file_reader *reader, const char *name, const char *directory,
                            kiln_bytes text)
{
    kiln_file *file = make_file(reader, name, "", directory, copy_content(reader, name, text));
    return kiln_reader_ok(reader) ? file : NULL;
}

const void *kiln_directory_identity(kiln_file_reader *reader, const char *directory)
{
    /* The slash keeps these apart from the names of files. */
    const char *name = kiln_path_join(reader->arena, directory, "./");
    void *known = kiln_map_get(&reader->by_name, kiln_bytes_of(name));
    if (known)
        return known;
    known = (void *)name;
    kiln_file_status status;
    if (kiln_may_be_on_disk(reader, name) &&
        kiln_stat_path(kiln_path_join(reader->arena, reader->base, name), &status)) {
        const kiln_bytes identity = {(const char *)status.identity, sizeof status.identity};
        void *first = kiln_map_get(&reader->by_identity, identity);
        if (first)
            known = first;
        else
            kiln_map_set_copy(reader->arena, &reader->by_identity, identity, known);
    }
    kiln_map_set(reader->arena, &reader->by_name, kiln_bytes_of(name), known);
    return known;
}
