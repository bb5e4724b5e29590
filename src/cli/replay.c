#include "replay.h"

#include "base/files.h"
#include "base/map.h"

static kiln_map loaded_copies;
static kiln_map paths_of_copies; /* by the address of the text */

static kiln_bytes address_of(const char *const *text)
{
    return (kiln_bytes){(const char *)text, sizeof *text};
}

bool load_copy(const char *path, const char *place, kiln_bytes *text, clkiln_error *error)
{
    enum { MOST_BYTES = 1 << 30 };
    kiln_bytes *loaded = kiln_map_get(&loaded_copies, kiln_bytes_of(path));
    if (!loaded) {
        kiln_file_status status;
        if (kiln_stat_path(path, &status) && status.kind != KILN_REGULAR_FILE)
            return refuse(error, "%s: %s is not a regular file", place, path);
        loaded = allocate(1, sizeof *loaded);
        if (!kiln_read_file(&command_arena, path, MOST_BYTES, loaded))
            return refuse(error, "%s: cannot read %s: %s", place, path, kiln_describe_cause().text);
        kiln_map_set_copy(&command_arena, &loaded_copies, kiln_bytes_of(path), loaded);
        kiln_map_set_copy(&command_arena, &paths_of_copies, address_of(&loaded->data),
                          (void *)checked(kiln_path_tidy(&command_arena, path, "")));
    }
    *text = *loaded;
    return true;
}

/* Without the directory as its root, the library cannot tell that an absolute name and a relative
 * one are the same file. So each file gets its other name too. There is room for one more file. */
static clkiln_file *add_other_names(clkiln_request *request, const char *directory)
{
    clkiln_file *files = allocate(2 * request->file_count + 1, sizeof *files);
    size_t count = 0;
    for (size_t i = 0; directory && i < request->file_count; i++) {
        const char *name = request->files[i].name;
        const char *other = kiln_path_is_absolute(name)
                                ? kiln_path_under(name, directory)
                                : checked(kiln_path_join(&command_arena, directory, name));
        if (other && *other && !kiln_ends_with(name, "/.."))
            files[count++] = (clkiln_file){.name = other, .same_as = name};
    }
    /* These come last, and so win over an equal name. */
    for (size_t i = 0; i < request->file_count; i++)
        files[count++] = request->files[i];
    request->files = files;
    request->file_count = count;
    return files;
}

/* A driver may reach one file as "a.h" and as "./a.h", but files in memory have tidy names. */
static void drop_equal_names(clkiln_request *request)
{
    clkiln_file *files = allocate(request->file_count + 1, sizeof *files);
    kiln_map seen = {0};
    for (size_t i = 0; i < request->file_count; i++) {
        const char *name = checked(kiln_path_tidy(&command_arena, request->files[i].name, NULL));
        if (kiln_map_get(&seen, kiln_bytes_of(name)))
            continue;
        files[seen.count] = request->files[i];
        files[seen.count].name = name;
        kiln_map_set(&command_arena, &seen, kiln_bytes_of(name), files);
    }
    request->files = files;
    request->file_count = seen.count;
}

/* The library searches a root last. With none, it does so only for a main file in memory. */
static void search_top_last(clkiln_request *request)
{
    const char **dirs = allocate(request->include_dir_count + 1, sizeof *dirs);
    for (size_t i = 0; i < request->include_dir_count; i++)
        dirs[i] = request->include_dirs[i];
    dirs[request->include_dir_count++] = ".";
    request->include_dirs = dirs;
}

static void choose_root(settings *program)
{
    clkiln_request *request = &program->request;
    if (kiln_is_directory(program->directory)) {
        request->root = program->directory;
        return;
    }
    add_other_names(request, program->directory);
    if (request->source)
        search_top_last(request);
}

/* Whether a setting asks for more than giving the text and the options to an OpenCL driver. */
static bool is_reshaped(const settings *program)
{
    const clkiln_request *request = &program->request;
    return program->has_added_options || program->arch ||
           program->backend != CLKILN_BACKEND_OPENCL || program->conventions ||
           program->handle_define_count || request->define_count || request->include_dir_count ||
           request->preamble || request->math || request->precision || request->c_version ||
           request->routine || request->as_device || request->overrides ||
           request->instance_count || request->link_count;
}

static bool prepare_verbatim(settings *program, bool must_stay_verbatim, clkiln_error *error)
{
    clkiln_request *request = &program->request;
    const char *path =
        checked(kiln_path_join(&command_arena, request->root ? request->root : "", request->file));
    kiln_bytes source = {0};
    if (!load_copy(path, request->name, &source, error))
        return false;
    if (!is_reshaped(program)) {
        request->source = source.data;
        request->source_length = source.size;
        request->root = !request->files      ? NULL
                        : program->directory ? program->directory
                                             : request->root;
        return true;
    }
    if (must_stay_verbatim)
        return refuse(error,
                      "--verbatim: only its text and its options may shape %s, and only on an "
                      "OpenCL device; put -D and -I inside --options",
                      request->name);
    request->flags &= ~(unsigned)CLKILN_VERBATIM;
    if (request->files) {
        drop_equal_names(request);
        clkiln_file *files = add_other_names(request, program->directory);
        files[request->file_count++] = (clkiln_file){request->file, source.data, source.size, NULL};
        request->root = NULL;
    }
    return true;
}

bool prepare_replay(settings *program, bool must_stay_verbatim, clkiln_error *error)
{
    if (program->request.flags & CLKILN_VERBATIM)
        return prepare_verbatim(program, must_stay_verbatim, error);
    if (program->directory && !program->request.root)
        choose_root(program);
    return true;
}

/* Drivers and the library spell the name of one file in several ways. */
static kiln_bytes full_name(const settings *program, const char *name)
{
    const char *directory = program->directory ? program->directory : "";
    return kiln_bytes_of(checked(
        kiln_path_tidy(&command_arena, kiln_path_join(&command_arena, directory, name), NULL)));
}

kiln_map copies_by_name(const settings *program)
{
    const clkiln_request *request = &program->request;
    kiln_map copies = {0};
    for (size_t i = 0; i <= request->file_count; i++) {
        const clkiln_file file =
            i < request->file_count
                ? request->files[i]
                : (clkiln_file){.name = request->file ? request->file : "<string>",
                                .text = request->source};
        void *path = kiln_map_get(&paths_of_copies, address_of(&file.text));
        if (path)
            kiln_map_set(&command_arena, &copies, full_name(program, file.name), path);
    }
    for (size_t i = 0; i < request->file_count; i++) {
        const clkiln_file *link = &request->files[i];
        void *path = link->text ? NULL : kiln_map_get(&copies, full_name(program, link->same_as));
        if (path)
            kiln_map_set(&command_arena, &copies, full_name(program, link->name), path);
    }
    return copies;
}

const char *find_copy(const kiln_map *copies, const settings *program, const char *name)
{
    return kiln_map_get(copies, full_name(program, name));
}

void place_diagnostics_in_copies(clkiln_report *report, const settings *program)
{
    if (!report->diagnostic_count)
        return;
    const kiln_map copies = copies_by_name(program);
    clkiln_diagnostic *placed = allocate(report->diagnostic_count, sizeof *placed);
    for (size_t i = 0; i < report->diagnostic_count; i++) {
        placed[i] = report->diagnostics[i];
        const char *copy = find_copy(&copies, program, placed[i].file);
        placed[i].file = copy ? copy : placed[i].file;
    }
    report->diagnostics = placed;
}
