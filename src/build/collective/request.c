/* A recipe on its way to the reader. Like ranks must write equal bytes. */
#include "build/collective/collective.h"

#include "base/files.h"

#include <string.h>

static void put_table(kiln_text *out, const kiln_table *table)
{
    kiln_put_number(out, table->count);
    for (size_t i = 0; i < table->count; i++) {
        const kiln_table_entry *entry = &table->entries[i];
        clkiln_file file = {entry->name, entry->text.data, entry->text.size, NULL};
        if (entry->located_as != entry->name)
            file = (clkiln_file){.name = entry->name, .same_as = entry->located_as};
        else if (entry->original != entry)
            file = (clkiln_file){entry->name, "", 0, entry->original->name};
        kiln_put_file(out, file);
    }
}

static void get_table(kiln_reader *in, kiln_job *job, kiln_table *table)
{
    KILN_LIST(clkiln_file) files = {0};
    for (size_t left = kiln_get_count(in); left > 0; left--) {
        const clkiln_file file = kiln_get_file(in);
        (void)KILN_PUSH(&job->arena, &files, file);
    }
    kiln_table_fill(&job->arena, table, files.items, files.count, &job->report.error);
}

static void put_defines(kiln_text *out, const kiln_defines *defines)
{
    kiln_put_number(out, defines->count);
    for (size_t i = 0; i < defines->count; i++) {
        kiln_put_string(out, defines->items[i].name);
        kiln_put_string(out, defines->items[i].head);
        kiln_put_optional(out, defines->items[i].value);
    }
}

static kiln_defines get_defines(kiln_reader *in, kiln_arena *arena)
{
    kiln_defines defines = {0};
    for (size_t left = kiln_get_count(in); left > 0; left--) {
        kiln_define define = {.name = kiln_get_string(in)};
        define.head = kiln_get_string(in);
        define.value = kiln_get_optional(in);
        (void)KILN_PUSH(arena, &defines, define);
    }
    return defines;
}

static void put_root(kiln_text *out, const kiln_job *job)
{
    kiln_put_string(out, job->kiln->root.path);
    kiln_put_string(out, job->kiln->root.origin);
    kiln_put_number(out, job->kiln->root.is_override);
    kiln_put_string(out, job->recipe.named_root);
}

/* A rank that cannot see the sources may have found no root, or have one that only it could see. */
static kiln_root get_root(kiln_reader *in, kiln_job *job)
{
    const kiln_root *ours = &job->kiln->root;
    kiln_root theirs = {.path = kiln_get_string(in)};
    theirs.origin = kiln_get_string(in);
    theirs.is_override = kiln_get_below(in, 2);
    const bool takes_ours =
        ours->is_override || !*theirs.path || (*ours->path && !kiln_is_directory(theirs.path));
    return kiln_root_for_request(&job->arena, takes_ours ? ours : &theirs, kiln_get_string(in));
}

static void put_origin(kiln_text *out, const kiln_job *job)
{
    const kiln_origin *origin = &job->recipe.origin;
    kiln_put_file(out, (clkiln_file){origin->file, origin->source.data, origin->source.size, NULL});
    kiln_put_string(out, origin->prologue);
    kiln_put_string(out, origin->preamble);
    kiln_put_strings(out, &origin->forced_includes);
    kiln_put_strings(out, &origin->include_dirs);
    kiln_put_strings(out, &origin->supplied.dirs);
    kiln_put_strings(out, &origin->supplied.covered);
    put_root(out, job);
    put_table(out, origin->tables[0]);
    put_table(out, origin->tables[1]);
    kiln_put_number(out, origin->is_cpp);
    kiln_put_number(out, origin->headers_in_memory);
}

static void get_origin(kiln_reader *in, kiln_proxy *proxy)
{
    kiln_job *job = &proxy->job;
    kiln_origin *origin = &job->recipe.origin;
    const clkiln_file main = kiln_get_file(in);
    *origin = (kiln_origin){.file = main.name,
                            .source = {main.text, main.length},
                            .tables = {&job->recipe.files, &proxy->handle_files}};
    origin->prologue = kiln_get_string(in);
    origin->preamble = kiln_get_string(in);
    origin->forced_includes = kiln_get_strings(in, &job->arena);
    origin->include_dirs = kiln_get_strings(in, &job->arena);
    origin->supplied.dirs = kiln_get_strings(in, &job->arena);
    origin->supplied.covered = kiln_get_strings(in, &job->arena);
    origin->root = get_root(in, job);
    get_table(in, job, &job->recipe.files);
    get_table(in, job, &proxy->handle_files);
    origin->is_cpp = kiln_get_below(in, 2);
    origin->headers_in_memory = kiln_get_below(in, 2);
}

static void put_recipe(kiln_text *out, const kiln_recipe *recipe)
{
    uint64_t timeout = 0;
    memcpy(&timeout, &recipe->timeout, sizeof timeout);
    kiln_put_number(out, timeout);
    kiln_put_number(out, recipe->flags);
    put_defines(out, &recipe->early);
    put_defines(out, &recipe->late);
    kiln_put_strings(out, &recipe->warp_names);
    kiln_put_number(out, (uint64_t)recipe->warp_size);
    kiln_put_strings(out, &recipe->dialect.options);
    kiln_put_number(out, recipe->dialect.unit_flags);
    kiln_put_optional(out, recipe->dialect.needs_source);
    kiln_put_strings(out, &recipe->instances);
    kiln_put_strings(out, &recipe->identity);
    kiln_put_optional(out, recipe->obstacle);
    kiln_put_number(out, recipe->has_hidden_defines);
    kiln_put_number(out, recipe->driver_ignores_line_directives);
}

static void get_recipe(kiln_reader *in, kiln_recipe *recipe, kiln_arena *arena)
{
    const uint64_t timeout = kiln_get_number(in);
    memcpy(&recipe->timeout, &timeout, sizeof timeout);
    recipe->flags = (unsigned)kiln_get_number(in);
    recipe->early = get_defines(in, arena);
    recipe->late = get_defines(in, arena);
    recipe->warp_names = kiln_get_strings(in, arena);
    recipe->warp_size = (int)kiln_get_number(in);
    recipe->dialect.options = kiln_get_strings(in, arena);
    recipe->dialect.unit_flags = (unsigned)kiln_get_number(in);
    recipe->dialect.needs_source = kiln_get_optional(in);
    recipe->instances = kiln_get_strings(in, arena);
    recipe->identity = kiln_get_strings(in, arena);
    recipe->obstacle = kiln_get_optional(in);
    recipe->has_hidden_defines = kiln_get_below(in, 2);
    recipe->driver_ignores_line_directives = kiln_get_below(in, 2);
}

/* Only then may the stand-in seem able to use workers, as nothing else must start one for it. */
static bool can_improve_entry(const kiln_job *job)
{
    return (job->recipe.flags & CLKILN_WARM) && kiln_may_use_workers(job->kiln, job->known) &&
           kiln_job_driver(job)->has_fast_binary;
}

void kiln_put_request(kiln_text *out, const kiln_job *job)
{
    kiln_put_string(out, job->report.name);
    kiln_put_number(out, job->known->device.facts.implementation);
    kiln_put_string(out, can_improve_entry(job) ? "on another rank" : "");
    put_origin(out, job);
    put_recipe(out, &job->recipe);
}

void kiln_get_request(kiln_reader *in, kiln_proxy *proxy)
{
    kiln_device *device = &proxy->stand_in.device;
    proxy->job.report.name = kiln_get_string(in);
    device->facts.implementation =
        (clkiln_implementation)kiln_get_below(in, CLKILN_IMPLEMENTATION_NVRTC + 1);
    device->address = kiln_get_bytes(in);
    get_origin(in, proxy);
    get_recipe(in, &proxy->job.recipe, &proxy->job.arena);
}
