/* What a request and an outcome hold. They are never stored, so members may be added freely. */
#include "mpi/message.h"

#include "base/codec.h"
#include "base/files.h"
#include "pipeline/report.h"

static kiln_defines code_defines(const kiln_codec *wire, kiln_defines defines)
{
    size_t count = defines.count;
    kiln_define *items = kiln_code_list(wire, defines.items, &count, sizeof *items);
    for (size_t i = 0; i < count; i++) {
        items[i].name = kiln_code_string(wire, items[i].name);
        items[i].head = kiln_code_string(wire, items[i].head);
        items[i].value = kiln_code_optional(wire, items[i].value);
    }
    return (kiln_defines){items, count, count};
}

static void code_origin(const kiln_codec *wire, kiln_origin *origin)
{
    const clkiln_file main = kiln_code_file(
        wire, (clkiln_file){origin->file, origin->source.data, origin->source.size, NULL});
    origin->file = main.name;
    origin->source = (kiln_bytes){main.text, main.length};
    origin->prologue = kiln_code_string(wire, origin->prologue);
    origin->preamble = kiln_code_string(wire, origin->preamble);
    origin->forced_includes = kiln_code_strings(wire, origin->forced_includes);
    origin->include_dirs = kiln_code_strings(wire, origin->include_dirs);
    origin->supplied.dirs = kiln_code_strings(wire, origin->supplied.dirs);
    origin->supplied.supply = kiln_code_below(wire, origin->supplied.supply, KILN_SUPPLY_COUNT);
    origin->root.path = kiln_code_string(wire, origin->root.path);
    origin->root.origin = kiln_code_string(wire, origin->root.origin);
    origin->root.is_override = kiln_code_below(wire, origin->root.is_override, 2);
    origin->working_directory = kiln_code_optional(wire, origin->working_directory);
    origin->uncacheable = kiln_code_optional(wire, origin->uncacheable);
    origin->ignores_disk = kiln_code_below(wire, origin->ignores_disk, 2);
    origin->is_cpp = kiln_code_below(wire, origin->is_cpp, 2);
    origin->headers_in_memory = kiln_code_below(wire, origin->headers_in_memory, 2);
}

static void code_spirv_plan(const kiln_codec *wire, kiln_spirv_plan *plan)
{
    plan->specs.items = kiln_code_specs(wire, plan->specs.items, &plan->specs.count);
    plan->text_setting = kiln_code_optional(wire, plan->text_setting);
    plan->device = kiln_code_optional(wire, plan->device);
    plan->version = (int)kiln_code_number(wire, (unsigned)plan->version);
    plan->address_bits = (int)kiln_code_number(wire, (unsigned)plan->address_bits);
}

static void code_recipe(const kiln_codec *wire, kiln_recipe *recipe)
{
    code_origin(wire, &recipe->origin);
    code_spirv_plan(wire, &recipe->spirv);
    recipe->named_root = kiln_code_string(wire, recipe->named_root);
    recipe->must_store = kiln_code_below(wire, recipe->must_store, 2);
    recipe->needs_log = kiln_code_below(wire, recipe->needs_log, 2);
    recipe->outputs = kiln_code_below(wire, recipe->outputs, KILN_OUTPUTS_COUNT);
    recipe->can_improve_entry = kiln_code_below(wire, recipe->can_improve_entry, 2);
    recipe->flags = (unsigned)kiln_code_number(wire, recipe->flags);
    for (size_t i = 0; i < KILN_COUNT(recipe->limits); i++)
        recipe->limits[i] = (int64_t)kiln_code_number(wire, (uint64_t)recipe->limits[i]);
    recipe->early = code_defines(wire, recipe->early);
    recipe->late = code_defines(wire, recipe->late);
    recipe->warp_names = kiln_code_strings(wire, recipe->warp_names);
    recipe->warp_size = (int)kiln_code_number(wire, (unsigned)recipe->warp_size);
    recipe->setup.options = kiln_code_strings(wire, recipe->setup.options);
    recipe->setup.unit_flags = (unsigned)kiln_code_number(wire, recipe->setup.unit_flags);
    recipe->setup.needs_source = kiln_code_optional(wire, recipe->setup.needs_source);
    recipe->setup.needs_link = kiln_code_below(wire, recipe->setup.needs_link, 2);
    recipe->setup.linker = kiln_code_optional(wire, recipe->setup.linker);
    recipe->links = kiln_code_strings(wire, recipe->links);
    recipe->instances = kiln_code_strings(wire, recipe->instances);
    recipe->identity = kiln_code_strings(wire, recipe->identity);
    recipe->uncacheable = kiln_code_optional(wire, recipe->uncacheable);
    recipe->has_hidden_defines = kiln_code_below(wire, recipe->has_hidden_defines, 2);
    recipe->implementation =
        kiln_code_below(wire, recipe->implementation, KILN_IMPLEMENTATION_COUNT);
}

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
        kiln_code_file(&(kiln_codec){.out = out}, file);
    }
}

static const kiln_table *get_table(kiln_reader *in, kiln_job *job)
{
    kiln_table *table = kiln_new(&job->arena, 1, sizeof *table);
    KILN_LIST(clkiln_file) files = {0};
    for (size_t left = kiln_get_count(in); left > 0; left--) {
        const clkiln_file file = kiln_code_file(&(kiln_codec){.in = in}, (clkiln_file){0});
        (void)KILN_PUSH(&job->arena, &files, file);
    }
    if (table)
        kiln_table_fill(&job->arena, table, files.items, files.count, &job->report.error);
    return table;
}

void kiln_put_request(kiln_text *out, const kiln_job *job)
{
    kiln_recipe recipe = job->recipe;
    if (recipe.origin.ignores_disk) {
        recipe.origin.working_directory = kiln_path_absolute(out->arena, "");
        recipe.named_root = NULL;
    } else {
        recipe.origin.root = job->kiln->root;
    }
    kiln_put_string(out, job->report.name);
    kiln_put_real(out, recipe.timeout);
    code_recipe(&(kiln_codec){.out = out}, &recipe);
    put_table(out, recipe.origin.tables[0]);
    put_table(out, recipe.origin.ignores_disk ? &(kiln_table){0} : recipe.origin.tables[1]);
}

/* A rank that cannot see the sources may have found no root, or have one that only it could see. */
static const kiln_root *usable_root(const kiln_root *ours, const kiln_root *theirs)
{
    const bool takes_ours = (ours->is_override && !theirs->is_override) || !*theirs->path ||
                            (*ours->path && !kiln_is_directory(theirs->path));
    return takes_ours ? ours : theirs;
}

void kiln_get_request(kiln_reader *in, kiln_job *job)
{
    kiln_origin *origin = &job->recipe.origin;
    job->report.name = kiln_get_string(in);
    job->recipe.timeout = kiln_get_real(in);
    code_recipe(&(kiln_codec){.in = in, .arena = &job->arena}, &job->recipe);
    for (size_t i = 0; i < KILN_COUNT(origin->tables); i++)
        origin->tables[i] = get_table(in, job);
    if (!origin->ignores_disk)
        origin->root = kiln_root_for_request(
            &job->arena, usable_root(&job->kiln->root, &origin->root), job->recipe.named_root);
}

static void code_report(const kiln_codec *wire, clkiln_report *report)
{
    report->origin = kiln_code_below(wire, report->origin, CLKILN_ORIGIN_CACHE + 1);
    report->reason = kiln_code_optional(wire, report->reason);
    report->root = kiln_code_string(wire, report->root);
    report->log = kiln_code_string(wire, report->log);
    kiln_code_diagnostics(wire, report);
    clkiln_source_file *files =
        kiln_code_list(wire, report->files, &report->file_count, sizeof *files);
    for (size_t i = 0; i < report->file_count; i++) {
        files[i].file = kiln_code_file(wire, files[i].file);
        files[i].path = kiln_code_string(wire, files[i].path);
    }
    report->files = files;
}

/* The task goes along for a rank that has to compile after all, or to show or dump the source. */
void kiln_put_outcome(kiln_text *out, kiln_job *job)
{
    const kiln_task *task = kiln_job_task(job);
    kiln_job_report_sources(job);
    /* What was made without enough memory may be incomplete. */
    out->arena->failed |= job->arena.failed || job->scratch.failed;
    if (out->arena->failed)
        return;
    kiln_put_number(out, (unsigned)job->recipe.warp_size);
    kiln_put_number(out, job->is_all_spirv);
    kiln_put_artifact(out, &job->artifact);
    kiln_put_number(out, job->phase == KILN_KEYED);
    if (job->phase == KILN_KEYED) {
        kiln_put_number(out, job->machine.caching);
        kiln_put_task(out, task);
    }
    kiln_put_error(out, &job->report.error);
    code_report(&(kiln_codec){.out = out}, &job->report);
}

void kiln_get_outcome(kiln_reader *in, kiln_job *job)
{
    const int warp_size = (int)kiln_get_number(in);
    if (warp_size && !job->recipe.warp_size)
        kiln_recipe_set_warp_size(&job->recipe, warp_size, &job->arena);
    job->is_all_spirv = kiln_get_below(in, 2);
    job->artifact = kiln_get_artifact(in, &job->scratch);
    if (kiln_get_below(in, 2)) {
        job->phase = KILN_KEYED;
        job->machine.caching = (kiln_caching)kiln_get_below(in, KILN_CACHE_WARM_FINAL + 1);
        job->task = kiln_get_task(in, &job->scratch);
        job->key = job->task.key;
    }
    kiln_get_error(in, &job->report.error);
    in->rest = kiln_copy_bytes(&job->arena, in->rest);
    code_report(&(kiln_codec){.in = in, .arena = &job->arena}, &job->report);
}
