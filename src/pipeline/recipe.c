#include "pipeline/recipe.h"

#include "compiler/compiler.h"
#include "device/choices.h"
#include "device/variables.h"
#include "pipeline/recipe_verbatim.h"

#include <string.h>

static bool check_request(const clkiln_request *request, clkiln_error *error)
{
    enum { KNOWN_FLAGS = (CLKILN_RESOURCES << 1) - 1 };
    if ((!request->file || !*request->file) && !request->source)
        return kiln_fail(error, CLKILN_ERROR_INPUT, "the request names no file and no source");
    if (request->flags & ~(unsigned)KNOWN_FLAGS)
        return kiln_fail(error, CLKILN_ERROR_INPUT, "the request has unknown flags (0x%x)",
                         request->flags);
    if (!(request->timeout >= 0))
        return kiln_fail(error, CLKILN_ERROR_INPUT,
                         "the request's timeout must be 0 or more seconds");
    for (size_t i = 0; i < request->instance_count; i++)
        if (!request->instances || !request->instances[i])
            return kiln_fail(error, CLKILN_ERROR_INPUT, "instances[%zu] is NULL", i);
    return true;
}

static bool set_limits(kiln_recipe *recipe, const clkiln_request *request, clkiln_error *error)
{
    for (size_t i = 0; i < KILN_COUNT(recipe->limits); i++)
        recipe->limits[i] = CLKILN_NO_LIMIT;
    for (size_t i = 0; i < request->limit_count; i++) {
        const clkiln_limit *limit = request->limits ? &request->limits[i] : NULL;
        if (!limit || !*clkiln_resource_name(limit->resource) || limit->most < 0)
            return kiln_fail(error, CLKILN_ERROR_INPUT,
                             "limits[%zu] must have a clkiln_resource, and a figure of 0 or more",
                             i);
        recipe->limits[limit->resource] = limit->most;
        recipe->flags |= CLKILN_RESOURCES;
    }
    return true;
}

static bool set_links(kiln_recipe *recipe, const kiln_device *device, const clkiln_request *request,
                      kiln_arena *arena, clkiln_error *error)
{
    enum { MOST_LINKS = 1000 };
    if (request->link_count > MOST_LINKS)
        return kiln_fail(error, CLKILN_ERROR_LIMIT, "a program can link %d files at most",
                         MOST_LINKS);
    const bool is_opencl = request->file && kiln_ends_with(request->file, ".cl");
    for (size_t i = 0; i < request->link_count; i++) {
        const char *name = request->link ? request->link[i] : NULL;
        if (!name || !*name)
            return kiln_fail(error, CLKILN_ERROR_INPUT, "link[%zu] names no file", i);
        if (device && device->compiler->is_cpp && kiln_ends_with(name, ".cl") != is_opencl)
            return kiln_fail(error, CLKILN_ERROR_INPUT,
                             "cannot link %s: on CUDA either all parts end in .cl, or none does",
                             name);
        kiln_strings_add(arena, &recipe->links, kiln_copy(arena, name));
    }
    return !device || !request->link_count || device->compiler->link ||
           kiln_fail(error, CLKILN_ERROR_UNSUPPORTED, "%s cannot link", device->facts.platform);
}

static kiln_strings concatenate(kiln_arena *arena, const kiln_strings *first,
                                const kiln_strings *second, const kiln_strings *third)
{
    kiln_strings all = {0};
    kiln_strings_add_all(arena, &all, first);
    kiln_strings_add_all(arena, &all, second);
    kiln_strings_add_all(arena, &all, third);
    return all;
}

static kiln_bytes source_of(const clkiln_request *request)
{
    return request->source && !request->source_length
               ? kiln_bytes_of(request->source)
               : (kiln_bytes){request->source, request->source_length};
}

static bool set_origin(kiln_recipe *recipe, const clkiln *kiln, const clkiln_request *request,
                       const kiln_option_lists *own, kiln_arena *arena, clkiln_error *error)
{
    recipe->named_root = request->root;
    recipe->origin = (kiln_origin){
        .file = kiln_copy(arena, request->file),
        .source = source_of(request),
        .preamble = request->preamble ? request->preamble : kiln->preamble,
        .forced_includes = concatenate(arena, &kiln->common.forced_includes, &own->forced_includes,
                                       &kiln->extra.forced_includes),
        .include_dirs = concatenate(arena, &own->include_dirs, &kiln->common.include_dirs,
                                    &kiln->extra.include_dirs),
        .root = kiln_root_for_request(arena, &kiln->root, request->root),
        .tables = {&recipe->files, &kiln->files},
        .shared = recipe->files.shared,
        .is_cpp = request->file && kiln_ends_with(request->file, ".cu")};
    for (size_t i = 0; i < recipe->origin.forced_includes.count; i++)
        if (strpbrk(recipe->origin.forced_includes.items[i], "\"\r\n"))
            return kiln_fail(error, CLKILN_ERROR_INPUT,
                             "-include %s: no #include can spell that name",
                             recipe->origin.forced_includes.items[i]);
    return kiln_table_fill(arena, &recipe->files, request->files, request->file_count, error);
}

/* This is for text that reaches the compiler without being in the snapshot. */
static bool uses_clock(kiln_arena *arena, const char *text)
{
    return kiln_predefined_uses(arena, &(kiln_strings){&text, 1, 1}, false) & KILN_USES_CLOCK;
}

static const char *why_variables_forbid_caching(kiln_recipe *recipe, const clkiln_facts *facts,
                                                const kiln_environment *environment,
                                                kiln_arena *arena)
{
    /* Some drivers read them once and some at each build, so neither value can be trusted. */
    const char *changed = kiln_describe_changed_variable(facts, environment, arena);
    if (changed)
        return changed;
    const kiln_strings now = kiln_device_variables(facts, environment, arena);
    for (size_t i = 0; i < now.count; i++) {
        const size_t length = strcspn(now.items[i], "=");
        const char *value = now.items[i] + length + (now.items[i][length] != '\0');
        recipe->has_hidden_defines |= strstr(value, "-D") || strstr(value, "--define-macro");
        if (kiln_option_naming_files(value))
            return kiln_format(arena, "%.*s names an include file or directory", (int)length,
                               now.items[i]);
        if (uses_clock(arena, value))
            return kiln_format(arena, "%.*s uses the date or time", (int)length, now.items[i]);
    }
    return NULL;
}

static const char *why_options_forbid_caching(const kiln_strings *options, kiln_arena *arena)
{
    for (size_t i = 0; i < options->count; i++) {
        if (kiln_option_naming_files(options->items[i]))
            return kiln_format(arena, "the option %s can name an include file or directory",
                               options->items[i]);
        if (uses_clock(arena, options->items[i]))
            return kiln_format(arena, "the option %s uses the date or time", options->items[i]);
    }
    return NULL;
}

static void note_device(kiln_recipe *recipe, const clkiln *kiln, const kiln_device *device,
                        kiln_arena *arena)
{
    recipe->identity = device->identity;
    recipe->layers = device->layers;
    recipe->implementation = device->facts.implementation;
    recipe->uncacheable =
        why_variables_forbid_caching(recipe, &device->facts, &kiln->environment, arena);
}

static bool make_verbatim(kiln_recipe *recipe, const clkiln *kiln, const kiln_device *device,
                          const clkiln_request *request, kiln_arena *arena, clkiln_error *error)
{
    recipe->origin =
        (kiln_origin){.file = kiln_copy(arena, request->file),
                      .source = source_of(request),
                      .verbatim = kiln_set_up_verbatim(&kiln->environment, device, request,
                                                       &recipe->setup, arena, error)};
    if (!recipe->origin.verbatim)
        return false;
    if (device)
        note_device(recipe, kiln, device, arena);
    if (!recipe->uncacheable)
        recipe->uncacheable = why_options_forbid_caching(&recipe->setup.options, arena);
    return kiln_arena_ok(arena, error);
}

static bool fit_to_device(kiln_recipe *recipe, kiln_choices *choices, const clkiln *kiln,
                          const kiln_device *device, const clkiln_request *request,
                          kiln_arena *arena, clkiln_error *error)
{
    if (!kiln_choose(choices, &device->facts, request, kiln->conventions, &kiln->environment, arena,
                     error) ||
        !device->compiler->set_up(device, &choices->settings, arena, &recipe->setup, error))
        return false;
    kiln_strings_add_all(arena, &recipe->setup.notes, &choices->notes);
    if (*device->arch && (recipe->setup.unit_flags & KILN_UNIT_OPENCL_AS_CUDA))
        kiln_strings_add(arena, &recipe->setup.notes,
                         "for NVIDIA's architectures a .cl file is translated to CUDA; NVIDIA's "
                         "OpenCL driver may give other verdicts and figures");
    recipe->warp_names = choices->warp_names;
    recipe->origin.supplied = recipe->setup.supplied;
    recipe->origin.is_cpp = device->compiler->is_cpp;
    recipe->origin.headers_in_memory = device->compiler->headers_in_memory;
    note_device(recipe, kiln, device, arena);
    return true;
}

static void warn_of_options(kiln_recipe *recipe, clkiln *kiln, const kiln_option_lists *own,
                            kiln_arena *arena)
{
    const kiln_strings warnings =
        concatenate(arena, &kiln->common.warnings, &own->warnings, &kiln->extra.warnings);
    for (size_t i = 0; i < warnings.count; i++) {
        kiln_strings_add(arena, &recipe->setup.notes, kiln_copy(arena, warnings.items[i]));
        kiln_log(&kiln->logger, CLKILN_LOG_WARNING, "%s", warnings.items[i]);
    }
}

/* The WARM variable skips builds that are kept out of the cache on purpose, as they would fail. */
static unsigned flags_in_force(const clkiln *kiln, unsigned flags)
{
    const bool may_store = !kiln->cache.is_off && !(flags & CLKILN_NO_CACHE);
    return kiln->environment.warm && may_store ? flags | CLKILN_WARM : flags;
}

bool kiln_recipe_make(kiln_recipe *recipe, clkiln *kiln, const kiln_device *device,
                      const clkiln_request *request, kiln_arena *arena, clkiln_error *error)
{
    const bool is_overruled = kiln->environment.timeout >= 0 || !(request->timeout > 0);
    recipe->flags = flags_in_force(kiln, request->flags);
    recipe->must_store = request->flags & CLKILN_WARM;
    recipe->needs_log = (request->flags & CLKILN_WARNINGS_AS_ERRORS) || kiln->environment.verbose ||
                        kiln->environment.dump_log;
    recipe->dumps = kiln->dump_dir != NULL;
    recipe->timeout = is_overruled ? kiln->timeout : request->timeout;
    if (!check_request(request, error) || !set_limits(recipe, request, error))
        return false;
    if (request->flags & CLKILN_VERBATIM)
        return make_verbatim(recipe, kiln, device, request, arena, error);
    kiln_option_lists own = {0};
    if (!kiln_lists_add_typed(arena, &own, request->defines, request->define_count,
                              request->include_dirs, request->include_dir_count, error) ||
        !kiln_lists_add_string(arena, &own, request->options, "the options", error) ||
        !set_origin(recipe, kiln, request, &own, arena, error) ||
        !set_links(recipe, device, request, arena, error) ||
        !kiln_spirv_plan_make(&recipe->spirv, device, request, &own, arena, error))
        return false;
    recipe->origin.is_for_table = !device;
    kiln_choices choices = {.settings.raw_options = concatenate(arena, &kiln->common.words,
                                                                &own.words, &kiln->extra.words)};
    if (device && !fit_to_device(recipe, &choices, kiln, device, request, arena, error))
        return false;
    if (device)
        warn_of_options(recipe, kiln, &own, arena);
    if (!recipe->uncacheable)
        recipe->uncacheable = why_options_forbid_caching(&choices.settings.raw_options, arena);
    for (size_t i = 0; i < request->instance_count; i++)
        kiln_strings_add(arena, &recipe->instances, kiln_copy(arena, request->instances[i]));

    kiln_defines early = {0};
    for (size_t i = 0; i < choices.defines.count; i++)
        if (!kiln_defines_add(arena, &early, &choices.defines.items[i], error))
            return false;
    recipe->early = kiln_defines_merge(arena, &early, &kiln->common.defines);
    recipe->late = kiln_defines_merge(arena, &own.defines, &kiln->extra.defines);
    if (device)
        kiln_defines_meet_header(arena, &device->facts, &recipe->early, &recipe->late,
                                 &recipe->setup);
    recipe->origin.prologue = recipe->setup.prologue ? recipe->setup.prologue : "";
    if (choices.warp_size)
        kiln_recipe_set_warp_size(recipe, choices.warp_size, arena);
    return kiln_arena_ok(arena, error);
}

size_t kiln_recipe_part_count(const kiln_recipe *recipe)
{
    return recipe->links.count || recipe->setup.needs_link ? recipe->links.count + 1 : 0;
}

kiln_recipe kiln_recipe_of_part(const kiln_recipe *whole, size_t index)
{
    kiln_recipe part = *whole;
    part.links = (kiln_strings){0};
    part.setup.needs_link = false;
    part.setup.unit_flags |= KILN_UNIT_OBJECT;
    part.outputs = KILN_OUTPUTS_BINARY;
    /* These concern the linked program alone. */
    part.flags &= ~(unsigned)(CLKILN_WARM | CLKILN_RESOURCES);
    part.must_store = part.can_improve_entry = false;
    if (index == 0)
        return part;
    part.origin.file = whole->links.items[index - 1];
    part.origin.source = (kiln_bytes){0};
    part.instances = (kiln_strings){0};
    return part;
}

kiln_defines kiln_recipe_define_warp_names(const kiln_recipe *recipe, const char *value,
                                           kiln_arena *arena)
{
    kiln_defines sizes = {0};
    for (size_t i = 0; i < recipe->warp_names.count; i++) {
        const char *name = recipe->warp_names.items[i];
        (void)KILN_PUSH(arena, &sizes, (kiln_define){name, name, value});
    }
    return kiln_defines_merge(arena, &sizes, &recipe->early);
}

void kiln_recipe_set_warp_size(kiln_recipe *recipe, int warp_size, kiln_arena *arena)
{
    recipe->early =
        kiln_recipe_define_warp_names(recipe, kiln_format(arena, "%d", warp_size), arena);
    recipe->warp_size = warp_size;
}

const kiln_implementation *kiln_recipe_driver(const kiln_recipe *recipe)
{
    return &kiln_implementations[recipe->implementation];
}
