#include "pipeline/recipe_verbatim.h"

#include "base/files.h"
#include "os/vendor_files.h"

#include <string.h>

static bool check_request(const kiln_device *device, const clkiln_request *request,
                          clkiln_error *error)
{
    if (device && device->compiler != &kiln_opencl_compiler)
        return kiln_fail(error, CLKILN_ERROR_INPUT, "a verbatim build needs an OpenCL device");
    if (!request->source)
        return kiln_fail(error, CLKILN_ERROR_INPUT, "a verbatim request needs `source`");
    if (!request->files && (request->root || request->file_count))
        return kiln_fail(error, CLKILN_ERROR_INPUT,
                         "a verbatim request can have a root or a file count only with `files`");
    if (request->define_count || request->include_dir_count || request->preamble || request->math ||
        request->precision || request->c_version || request->routine || request->as_device ||
        request->overrides || request->instance_count || request->link_count || request->spec_count)
        return kiln_fail(error, CLKILN_ERROR_INPUT,
                         "only its source and options may shape a verbatim program");
    return true;
}

static const char *without_option(kiln_arena *arena, const char *options, const char *option)
{
    kiln_text rest = {.arena = arena};
    for (const char *at = options; *at;) {
        const kiln_bytes word = {at, KILN_MAX(strcspn(at, " \t\r\n"), 1)};
        kiln_text_append(&rest, at, kiln_bytes_equal(word, option) ? 0 : word.size);
        at += word.size;
    }
    return kiln_text_bytes(&rest).data;
}

/* OpenCL's set-up fails only without memory, which the arena remembers. */
static kiln_compiler_setup set_up(const kiln_device *device, kiln_settings settings,
                                  kiln_arena *arena)
{
    kiln_compiler_setup setup = {0};
    settings.math = CLKILN_MATH_DEFAULT;
    if (device) {
        settings.implementation = device->facts.implementation;
        device->compiler->set_up(device, &settings, arena, &setup, NULL);
    }
    return setup;
}

static const char *with_overrides(const kiln_environment *environment,
                                  const kiln_compiler_setup *setup, const char *options,
                                  kiln_arena *arena)
{
    kiln_strings parts = {0};
    if (options && *options)
        kiln_strings_add(arena, &parts,
                         environment->disable_fast_math
                             ? without_option(arena, options, "-cl-fast-relaxed-math")
                             : options);
    kiln_strings_add_all(arena, &parts, &setup->options);
    if (environment->build_options.value)
        kiln_strings_add(arena, &parts, environment->build_options.value);
    return kiln_strings_join(arena, &parts, " ");
}

/* PoCL writes the source to a file there, and the compiler looks beside that. */
static const char *pocl_directory(const kiln_environment *environment, kiln_arena *arena)
{
    return environment->pocl_cache_dir
               ? kiln_path_absolute(arena, environment->pocl_cache_dir)
               : kiln_path_join(arena, environment->cache_home ? environment->cache_home : "/tmp",
                                "pocl/kcache");
}

/* Clang adds the directories of two variables to its own. */
static kiln_strings system_dirs(const kiln_environment *environment, const kiln_device *device,
                                kiln_arena *arena)
{
    kiln_strings dirs = {0};
    for (const char *const *usual = kiln_system_include_directories; *usual; usual++)
        kiln_strings_add(arena, &dirs, *usual);
    for (size_t i = 0; i < KILN_COUNT(environment->header_paths); i++)
        kiln_add_path_list(arena, &dirs, environment->header_paths[i]);
    if (device && device->facts.implementation == CLKILN_IMPLEMENTATION_POCL)
        kiln_strings_add(arena, &dirs, pocl_directory(environment, arena));
    return dirs;
}

/* The entry keeps the argument info, so asking for that needs no build from source. */
static const char *what_needs_source(const kiln_device *device, const kiln_strings *words,
                                     kiln_arena *arena)
{
    kiln_settings given = {0};
    for (size_t i = 0; i < words->count; i++)
        if (strcmp(words->items[i], "-cl-kernel-arg-info") != 0)
            kiln_strings_add(arena, &given.raw_options, words->items[i]);
    return set_up(device, given, arena).needs_source;
}

const kiln_verbatim *kiln_set_up_verbatim(const kiln_environment *environment,
                                          const kiln_device *device, const clkiln_request *request,
                                          kiln_compiler_setup *setup, kiln_arena *arena,
                                          clkiln_error *error)
{
    kiln_verbatim *build = kiln_new(arena, 1, sizeof *build);
    if (!kiln_arena_ok(arena, error) || !build || !check_request(device, request, error))
        return NULL;
    *setup = set_up(device,
                    (kiln_settings){.no_optimization = environment->no_optimization,
                                    .debug = environment->debug,
                                    .verbose = environment->verbose,
                                    .save_temporaries = environment->dump_files},
                    arena);
    build->options = with_overrides(environment, setup, request->options, arena);
    build->readings = kiln_read_options(arena, build->options);
    build->system_dirs = system_dirs(environment, device, arena);
    build->device = device ? &device->facts : NULL;
    build->recorded = request->files;
    build->recorded_count = request->file_count;
    if (request->root)
        build->directory = kiln_path_tidy(arena, kiln_path_absolute(arena, request->root), NULL);
    setup->options = build->readings.others;
    if (!setup->needs_source)
        setup->needs_source = what_needs_source(device, &setup->options, arena);
    return kiln_arena_ok(arena, error) ? build : NULL;
}
