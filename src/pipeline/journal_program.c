#include "pipeline/journal_program.h"

#include "base/files.h"

#include <string.h>

static const clkiln_define *as_raw_defines(const kiln_defines *defines, size_t *count,
                                           kiln_arena *arena)
{
    const kiln_defines merged = kiln_defines_merge(arena, defines, &(kiln_defines){0});
    KILN_LIST(clkiln_define) raw = {0};
    for (size_t i = 0; i < merged.count; i++)
        (void)KILN_PUSH(arena, &raw,
                        clkiln_define_raw(merged.items[i].head, merged.items[i].value));
    *count = raw.count;
    return raw.items;
}

/* Quotes each word so that kiln_lists_add_string() reads it back. */
static void add_options(kiln_text *options, const char *prefix, const kiln_strings *words)
{
    for (size_t i = 0; i < words->count; i++) {
        const char *quote = strpbrk(words->items[i], " \t\n\r\f\v\"'\\") ? "\"" : "";
        kiln_text_format(options, "%s%s%s", options->size ? " " : "", prefix, quote);
        for (const char *at = words->items[i]; *at; at++)
            kiln_text_format(options, "%s%c", *at == '"' || *at == '\\' ? "\\" : "", *at);
        kiln_text_add(options, quote);
    }
}

/* The lists are joined in the order in which kiln_recipe_make() joins them. */
static void record_lists(kiln_recorded_program *program, const kiln_option_lists *common,
                         const clkiln_request *request, kiln_arena *arena)
{
    clkiln_request *copy = &program->request;
    kiln_option_lists own = {0};
    kiln_lists_add_typed(arena, &own, request->defines, request->define_count,
                         request->include_dirs, request->include_dir_count, NULL);
    kiln_lists_add_string(arena, &own, request->options, "", NULL);
    copy->defines = as_raw_defines(&own.defines, &copy->define_count, arena);
    program->handle_defines =
        as_raw_defines(&common->defines, &program->handle_define_count, arena);

    kiln_strings_add_all(arena, &own.include_dirs, &common->include_dirs);
    copy->include_dirs = own.include_dirs.items;
    copy->include_dir_count = own.include_dirs.count;

    kiln_text options = {.arena = arena};
    add_options(&options, "", &common->words);
    add_options(&options, "", &own.words);
    add_options(&options, "-include=", &common->forced_includes);
    add_options(&options, "-include=", &own.forced_includes);
    copy->options = kiln_text_bytes(&options).data;
}

static void record_settings(kiln_recorded_program *program, const kiln_job *job,
                            const clkiln_request *request, kiln_arena *arena)
{
    clkiln_request *copy = &program->request;
    record_lists(program, &job->kiln->common, request, arena);
    program->conventions = job->kiln->conventions;
    copy->preamble = kiln_copy(arena, job->recipe.origin.preamble);
    copy->math = request->math;
    copy->precision = request->precision;
    copy->c_version = request->c_version;
    copy->routine = kiln_copy(arena, request->routine);
    copy->as_device = kiln_copy(arena, request->as_device);
    copy->instances = job->recipe.instances.items;
    copy->instance_count = job->recipe.instances.count;
    copy->specs = job->recipe.spirv.specs.items;
    copy->spec_count = job->recipe.spirv.specs.count;
    kiln_strings links = {0};
    kiln_strings_add_all(arena, &links, &job->recipe.links);
    copy->link = links.items;
    copy->link_count = links.count;
    kiln_adopt_struct(&program->overrides, sizeof program->overrides, request->overrides, "", NULL);
    program->overrides.reserved = 0;
}

void kiln_record_request(kiln_recorded_program *program, const kiln_job *job,
                         const clkiln_request *request, kiln_arena *arena)
{
    enum {
        KEPT_FLAGS =
            CLKILN_VERBATIM | CLKILN_NO_CACHE | CLKILN_NO_INTEGER_TYPES | CLKILN_NO_OPENCL_SHIM
    };
    clkiln_request *copy = &program->request;
    program->backend = job->device ? job->device->facts.backend : CLKILN_BACKEND_OPENCL;
    copy->flags = request->flags & KEPT_FLAGS;
    copy->file = kiln_copy(arena, request->file);
    if (request->source) {
        copy->source_length =
            request->source_length ? request->source_length : strlen(request->source);
        copy->source =
            kiln_copy_bytes(arena, (kiln_bytes){request->source, copy->source_length}).data;
    }
    if (request->flags & CLKILN_VERBATIM)
        copy->options = kiln_copy(arena, request->options);
    else
        record_settings(program, job, request, arena);
}

/* The key has such a name for what is under the root, and the root may be gone by then. */
static const char *named_from_root(const char *path, const char *root, kiln_arena *arena)
{
    const char *rest =
        kiln_path_is_absolute(path) ? kiln_path_under(kiln_path_tidy(arena, path, ""), root) : NULL;
    return rest ? rest : kiln_path_with_slashes(arena, path);
}

static void name_all_from_root(const char **paths, size_t count, const char *root,
                               kiln_arena *arena)
{
    for (size_t i = 0; i < count; i++)
        paths[i] = named_from_root(paths[i], root, arena);
}

/* What the handle adds to text would become the request's own, which SPIR-V refuses. The request
 * had none of it, or it would have failed. */
static void drop_text_settings(kiln_recorded_program *program, kiln_arena *arena)
{
    kiln_option_lists lists = {0};
    kiln_text options = {.arena = arena};
    kiln_lists_add_string(arena, &lists, program->request.options, "", NULL);
    add_options(&options, "", &lists.words);
    program->request.options = kiln_text_bytes(&options).data;
    program->request.preamble = NULL;
    program->handle_define_count = 0;
}

void kiln_record_sources(kiln_recorded_program *program, const kiln_job *job, kiln_arena *arena)
{
    const clkiln_report *report = &job->report;
    clkiln_request *copy = &program->request;
    KILN_LIST(clkiln_file) files = {0};
    /* The report of a verbatim build starts with its source. */
    for (size_t i = copy->flags & CLKILN_VERBATIM ? 1 : 0; i < report->file_count; i++)
        (void)KILN_PUSH(arena, &files, report->files[i].file);
    if (job->is_all_spirv)
        drop_text_settings(program, arena);
    copy->files = files.items;
    copy->file_count = files.count;
    copy->root = report->root;
    copy->file = named_from_root(copy->file, report->root, arena);
    name_all_from_root((const char **)copy->include_dirs, copy->include_dir_count, report->root,
                       arena);
    name_all_from_root((const char **)copy->link, copy->link_count, report->root, arena);
    /* Warming would fail on it. What a variable caused will not happen again without that. */
    const kiln_environment *environment = &job->kiln->environment;
    if (job->machine.caching == KILN_CACHE_NOWHERE && !environment->debug &&
        !environment->dump_files && !environment->build_options.value)
        copy->flags |= CLKILN_NO_CACHE;
}
