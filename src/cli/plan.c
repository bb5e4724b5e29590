#include "plan.h"

#include "manifest.h"

#include <clkiln/report.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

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

static bool add_program(plan *into, settings program, const char *as_device, clkiln_error *error)
{
    if (into->count == PROGRAM_LIMIT)
        return refuse(error, "more than %d programs; build them in several runs", PROGRAM_LIMIT);
    const char *name = program.request.name ? program.request.name : program.request.file;
    if (into->args->as_devices.count > 1)
        name = format_text("%s as %s", name, as_device);
    program.request.name = distinct_name(into, name);
    program.request.as_device = as_device;
    into->programs[into->count++].settings = program;
    return true;
}

bool plan_add(plan *into, const settings *const *layers, size_t layer_count, clkiln_error *error)
{
    const settings **all = allocate(layer_count + 1, sizeof *all);
    memcpy(all, layers, layer_count * sizeof *all);
    all[layer_count] = &into->args->settings;
    const settings program = settings_merge(all, layer_count + 1);

    const text_list *devices = &into->args->as_devices;
    for (size_t i = 0; i < devices->count; i++)
        if (!add_program(into, program, devices->items[i], error))
            return false;
    return devices->count || add_program(into, program, NULL, error);
}

bool plan_make(plan *into, const arguments *args, clkiln_error *error)
{
    *into = (plan){.args = args, .name_counts = json_object(), .manifests = json_array()};
    into->programs = allocate(PROGRAM_LIMIT, sizeof *into->programs);
    if (!args->operands.count && !args->manifests.count)
        return refuse(error, "no kernel file; name one, or give --manifest FILE");
    for (size_t i = 0; i < args->operands.count; i++) {
        const char *name = args->operands.items[i];
        const char *suffix = strrchr(name, '.');
        if (suffix && strcasecmp(suffix, ".json") == 0)
            return refuse(error, "%s is no kernel; for a manifest, write --manifest %s", name,
                          name);
        const settings file = {.request.file = name};
        if (!plan_add(into, &(const settings *){&file}, 1, error))
            return false;
    }
    for (size_t i = 0; i < into->count; i++)
        into->programs[i].file_was_typed = true;
    for (size_t i = 0; i < args->manifests.count; i++)
        if (!manifest_read(into, args->manifests.items[i], error))
            return false;
    return true;
}

void plan_free(plan *programs)
{
    json_decref(programs->name_counts);
    json_decref(programs->manifests);
}

bool plan_uses(const plan *programs, clkiln_conventions conventions)
{
    for (size_t i = 0; i < programs->count; i++)
        if (programs->programs[i].settings.conventions == conventions)
            return true;
    return false;
}

/* "" if there is none, or if it is bad, which the build then reports. */
static const char *root_in_force(clkiln *kiln, const char *named)
{
    clkiln_report *report = NULL;
    clkiln_inspect(kiln, NULL, CLKILN_REQUEST(.source = "\n", .root = named), &report);
    const char *root = own(strdup(report ? report->root : ""));
    clkiln_report_free(report);
    return root;
}

/* With links resolved and a last slash; NULL if it does not exist. */
static const char *real_directory(const char *path)
{
    char *real = realpath(path, NULL);
    return real ? format_text("%s%s", (char *)own(real), real[1] ? "/" : "") : NULL;
}

/* `path` starts at the working directory. Named from the root instead, it gives the same cache key
 * and embedded name wherever the tree lies. */
static const char *from_root(const char *path, const char *root)
{
    const char *top = real_directory(root);
    const char *here = real_directory(".");
    if (!top || !here)
        return path;
    while (strncmp(path, "./", 2) == 0 || strncmp(path, "../", 3) == 0) {
        const char *above = path[1] == '.' ? real_directory(format_text("%s..", here)) : NULL;
        here = above ? above : here;
        path = strchr(path, '/');
        path += strspn(path, "/");
    }
    const char *whole = format_text("%s%s/", here, path);
    size_t shared = 0;
    for (size_t i = 0; top[i] && top[i] == whole[i]; i++)
        shared = top[i] == '/' ? i + 1 : shared;
    const char *named = whole + shared + strspn(whole + shared, "/");
    for (const char *at = top + shared; (at = strchr(at, '/')); at++)
        named = format_text("../%s", named);
    return *named ? own(strndup(named, strlen(named) - 1)) : ".";
}

/* The library takes a relative path from the root, but a shell completes it from the working
 * directory. So one that exists here is taken from here if it starts with . or .., or if the root
 * lacks it. */
static const char *as_typed(const char *path, const char *root)
{
    if (!*root || *path == '/' || access(path, F_OK) != 0)
        return path;
    const size_t dots = strspn(path, ".");
    const bool means_here = dots <= 2 && (path[dots] == '/' || !path[dots]);
    const bool in_root = access(format_text("%s/%s", root, path), F_OK) == 0;
    return in_root && !means_here ? path : from_root(path, root);
}

clkiln_request plan_request(const plan *programs, size_t index, clkiln *kiln)
{
    const planned_program *program = &programs->programs[index];
    const size_t typed_dirs = programs->args->settings.request.include_dir_count;
    clkiln_request request = program->settings.request;
    if (!program->file_was_typed && !typed_dirs)
        return request;

    const char *root = root_in_force(kiln, request.root);
    if (program->file_was_typed)
        request.file = as_typed(request.file, root);
    const char **dirs = allocate(request.include_dir_count, sizeof *dirs);
    for (size_t i = 0; i < request.include_dir_count; i++)
        dirs[i] =
            i < typed_dirs ? as_typed(request.include_dirs[i], root) : request.include_dirs[i];
    request.include_dirs = dirs;
    return request;
}
