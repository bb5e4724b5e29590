#include "run_environment.h"

#include "base/files.h"
#include "os/command.h"
#include "os/environment.h"
#include "os/icd_loader.h"
#include "os/library.h"
#include "os/process.h"
#include "os/system_opencl.h"
#include "paths.h"

#include <clkiln/clkiln.h>

#include <string.h>

/* The routes lead from an installation, from a bundle and from a build tree. */
static const char *find_layer(clkiln_error *error)
{
    static const char *const routes[] = {KILN_LIBDIR_FROM_BINDIR, ".", "../layer"};
    const char *own_path = checked(kiln_take(&command_arena, kiln_executable_path()));
    const char *directory = directory_of(own_path ? own_path : "");
    for (size_t i = 0; own_path && i < KILN_COUNT(routes); i++) {
        const char *layer =
            real_path(format_text("%s/%s/%s", directory, routes[i], kiln_layer_file_name));
        if (layer && kiln_is_readable(layer) && kiln_has_trusted_owner(layer, own_path))
            return layer;
    }
    kiln_fail(error, CLKILN_ERROR_NOT_FOUND, "the layer is missing: %s should be in %s/%s",
              kiln_layer_file_name, directory, routes[0]);
    return NULL;
}

/* Returns an item of a list as it should be, or NULL to drop it. */
typedef const char *item_fn(const char *item);

static const char *change_list(const char *list, item_fn *change)
{
    kiln_strings items = {0};
    for (const char *at = list; at;) {
        const size_t size = strcspn(at, kiln_path_list_separators);
        const char *item = change(copy_bytes(at, size));
        if (item)
            kiln_strings_add(&command_arena, &items, item);
        at = at[size] ? at + size + 1 : NULL;
    }
    return checked(kiln_strings_join(&command_arena, &items, kiln_path_list_separators));
}

static const char *unless_layer(const char *library)
{
    return strcmp(kiln_path_base(library), kiln_layer_file_name) == 0 ? NULL : library;
}

static void set_list(const char *variable, const char *first, const char *second)
{
    const char *separator = *first && *second ? kiln_path_list_separators : "";
    kiln_set_variable(variable, format_text("%s%s%s", first, separator, second));
}

/* The first layer is the nearest to the driver. As a driver it comes last, so that a loader that
 * cuts the list leaves the user's first driver there. A copy that is listed already gives way. */
static bool name_layer(const char *layer, clkiln_error *error)
{
    static const char layers[] = "OPENCL_LAYERS";
    static const char drivers[] = "OCL_ICD_FILENAMES";
    if (strpbrk(layer, kiln_path_list_separators))
        return refuse(error, "an OpenCL loader cannot load %s, as its path has a \"%s\"", layer,
                      kiln_path_list_separators);
    set_list(layers, layer, change_list(kiln_get_variable(layers), unless_layer));
    set_list(drivers, change_list(kiln_get_variable(drivers), unless_layer), layer);
    return true;
}

static const char *anchored(const char *path)
{
    if (!*path || kiln_path_is_absolute(path))
        return path;
    const char *here = real_directory(".");
    return here ? format_text("%s%s", here, path) : path;
}

/* The command may change its directory before it first calls OpenCL. */
static void anchor_paths(void)
{
    static const char *const paths[] = {"CLKILN_CACHE_DIR", "CLKILN_DUMP_DIR", "CLKILN_FILE_PATH"};
    static const char list[] = "CLKILN_CACHE_PATH";
    for (size_t i = 0; i < KILN_COUNT(paths); i++)
        if (kiln_get_variable(paths[i]))
            kiln_set_variable(paths[i], anchored(kiln_get_variable(paths[i])));
    if (kiln_get_variable(list))
        kiln_set_variable(list, change_list(kiln_get_variable(list), anchored));
}

/* The layer has nobody to tell of a bad variable. */
static bool check_variables(clkiln_error *error)
{
    clkiln *kiln = clkiln_open(NULL, error);
    const bool is_open = kiln != NULL;
    clkiln_close(kiln);
    return is_open;
}

bool prepare_environment(const arguments *args, clkiln_error *error)
{
    if (args->handle.cache_dir)
        kiln_set_variable("CLKILN_CACHE_DIR", args->handle.cache_dir);
    if (args->warms)
        kiln_set_variable("CLKILN_WARM", "1");
    anchor_paths();
    if (!check_variables(error))
        return false;
    if (!kiln_opencl_has_layers)
        return true;
    const char *layer = find_layer(error);
    return layer &&
           name_layer(checked(kiln_take(&command_arena, kiln_path_for_loader(layer))), error);
}
