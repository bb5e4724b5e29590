#include "plan.h"

#include "base/files.h"
#include "os/path.h"
#include "paths.h"
#include "replay.h"
#include "session.h"

#include <string.h>

static const char *distinct_name(plan *into, const char *wanted)
{
    const char *name = wanted;
    json_int_t uses = json_integer_value(json_object_get(into->name_counts, wanted));
    for (uses++; json_object_get(into->name_counts, name); uses++)
        name = format_text("%s #%lld", wanted, (long long)uses);
    json_object_set_new_nocheck(into->name_counts, name, json_integer(1));
    if (name != wanted)
        json_object_set_new_nocheck(into->name_counts, wanted, json_integer(uses - 1));
    return name;
}

const char *program_name(const clkiln_request *request)
{
    return request->name ? request->name : request->file;
}

static size_t handle_for(plan *into, const settings *program)
{
    kiln_text wanted = new_text();
    kiln_text_format(&wanted, "%d %d", program->conventions,
                     program->arch ? -1 : (int)program->backend);
    for (size_t i = 0; i < program->handle_define_count; i++) {
        const clkiln_define *define = &program->handle_defines[i];
        const char *text = define_text(define);
        kiln_text_format(&wanted, " %d %zu %s", define->kind, strlen(text), text);
    }
    const char *description = finish_text(&wanted);
    if (!json_object_get(into->handles, description))
        json_object_set_new_nocheck(into->handles, description,
                                    json_integer((json_int_t)json_object_size(into->handles)));
    return (size_t)json_integer_value(json_object_get(into->handles, description));
}

static bool add_build(plan *into, settings program, const char *note, clkiln_error *error)
{
    if (into->count == PROGRAM_LIMIT)
        return refuse(error, "there are more than %d programs; build them in several runs",
                      PROGRAM_LIMIT);
    const bool is_recorded = program.request.source || program.request.files ||
                             (program.request.flags & CLKILN_VERBATIM);
    if (!prepare_replay(&program, into->args->settings.request.flags & CLKILN_VERBATIM, error))
        return false;
    into->programs = grow_list(into->programs, into->count, sizeof *into->programs);
    into->programs[into->count++] = (planned_program){.settings = program,
                                                      .handle = handle_for(into, &program),
                                                      .note = note,
                                                      .is_recorded = is_recorded};
    return true;
}

/* For CUDA, the library translates only a file that ends in .cl. */
static bool is_cuda_source(const settings *program)
{
    const char *file = program->request.file ? program->request.file : "";
    return kiln_ends_with(file, ".cu") ||
           (program->backend == CLKILN_BACKEND_CUDA && !kiln_ends_with(file, ".cl"));
}

static kiln_strings archs_that_compile(const kiln_strings *archs, bool is_cuda)
{
    kiln_strings able = {0};
    for (size_t i = 0; i < archs->count; i++)
        if (!is_cuda || clkiln_arch_target(archs->items[i]).backend == CLKILN_BACKEND_CUDA)
            list_add(&able, archs->items[i]);
    return able;
}

/* One manifest may hold both languages. But a program that nothing compiles must not pass. */
static bool add_for_archs(plan *into, settings program, clkiln_error *error)
{
    const kiln_strings archs = archs_that_compile(&into->args->archs, is_cuda_source(&program));
    if (!archs.count)
        return refuse(error,
                      "%s is CUDA C++, which only NVIDIA's architectures compile; add one such as "
                      "sm_90 to --arch",
                      program.request.name);
    const char *note = archs.count < into->args->archs.count
                           ? "CUDA C++ is built for NVIDIA's architectures only"
                           : NULL;
    for (size_t i = 0; i < archs.count; i++) {
        program.arch = archs.items[i];
        program.backend = clkiln_arch_target(program.arch).backend;
        if (!add_build(into, program, note, error))
            return false;
    }
    return true;
}

static bool add_program(plan *into, settings program, const char *as_device, clkiln_error *error)
{
    const char *name = program_name(&program.request);
    if (into->args->as_devices.count > 1)
        name = format_text("%s as %s", name, as_device);
    program.request.name = distinct_name(into, name);
    program.request.as_device = as_device ? as_device : program.request.as_device;
    if (into->args->names_backend)
        program.backend = into->args->backend;
    return into->args->archs.count ? add_for_archs(into, program, error)
                                   : add_build(into, program, NULL, error);
}

bool plan_add(plan *into, const settings *const *layers, size_t layer_count, clkiln_error *error)
{
    const settings **all = allocate(layer_count + 1, sizeof *all);
    memcpy(all, layers, layer_count * sizeof *all);
    all[layer_count] = &into->args->settings;
    const settings program = settings_merge(all, layer_count + 1);

    const kiln_strings *devices = &into->args->as_devices;
    for (size_t i = 0; i < devices->count; i++)
        if (!add_program(into, program, devices->items[i], error))
            return false;
    return devices->count || add_program(into, program, NULL, error);
}

void plan_start(plan *into, const arguments *args)
{
    *into = (plan){.args = args,
                   .name_counts = json_object(),
                   .handles = json_object(),
                   .manifests = json_array()};
}

void plan_free(plan *programs)
{
    json_decref(programs->name_counts);
    json_decref(programs->handles);
    json_decref(programs->manifests);
}

const settings *plan_handle_settings(const plan *programs, size_t handle)
{
    const planned_program *program = programs->programs;
    while (program->handle != handle)
        program++;
    return &program->settings;
}

bool plan_for_each_handle(const plan *programs, handle_work *work, void *user, clkiln_error *error)
{
    bool ok = true;
    for (size_t each = 0; ok && each < json_object_size(programs->handles); each++) {
        clkiln *kiln = open_handle(programs->args, plan_handle_settings(programs, each), error);
        ok = kiln && work(user, kiln, each, error);
        clkiln_close(kiln);
    }
    return ok;
}

/* It is the same for "lib.cl", "./lib.cl" and that file's absolute path. */
static const char *whole_path(const char *name, const char *root)
{
    return checked(kiln_path_absolute(&command_arena, kiln_path_join(&command_arena, root, name)));
}

/* A library that every program links may be a program itself, or be named at two levels. */
static void resolve_links(clkiln_request *request, size_t typed_count, const char *root)
{
    kiln_strings names = {0}, paths = {0};
    if (request->file && *request->file)
        list_add(&paths, whole_path(request->file, root));
    for (size_t i = 0; i < request->link_count; i++) {
        const bool was_typed = i + typed_count >= request->link_count;
        const char *name =
            was_typed ? resolve_typed_path(request->link[i], root) : request->link[i];
        const char *path = whole_path(name, root);
        if (!kiln_strings_have(&paths, path))
            list_add(&names, name);
        list_add(&paths, path);
    }
    request->link = names.items;
    request->link_count = names.count;
}

clkiln_request plan_request(const plan *programs, size_t index, clkiln *kiln)
{
    const planned_program *program = &programs->programs[index];
    const clkiln_request *typed = &programs->args->settings.request;
    const size_t typed_dirs = typed->include_dir_count;
    clkiln_request request = program->settings.request;
    if (!program->file_was_typed && !typed_dirs && !request.link_count)
        return request;

    const char *root = clkiln_kernel_root(kiln, request.root);
    if (program->file_was_typed)
        request.file = resolve_typed_path(request.file, root);
    resolve_links(&request, typed->link_count, root);
    const char **dirs = allocate(request.include_dir_count, sizeof *dirs);
    for (size_t i = 0; i < request.include_dir_count; i++)
        dirs[i] = i < typed_dirs ? resolve_typed_path(request.include_dirs[i], root)
                                 : request.include_dirs[i];
    request.include_dirs = dirs;
    return request;
}

void suggest_root(clkiln_error *error, const clkiln_report *report, const clkiln_request *request,
                  const clkiln *kiln)
{
    const bool root_is_fixed = strcmp(clkiln_kernel_root(kiln, "."), ".") != 0;
    if (error->status != CLKILN_ERROR_NOT_FOUND || report->file_count || root_is_fixed ||
        !request->file || kiln_path_is_absolute(request->file))
        return;
    kiln_error_append(error, "\nThe option --root DIR names the directory that holds the kernels.");
}
