/* What a request and an outcome hold. They are never stored, so members may be added freely. */
#include "mpi/message.h"

#include "base/files.h"
#include "pipeline/report.h"

/* One list of a struct's members serves for writing and for reading. Each code_ function writes its
 * value to `out` and returns it, or else returns the value that it reads from `in`. */
typedef struct codec {
    kiln_text *out;
    kiln_reader *in;
    kiln_arena *arena; /* for the lists that are read */
} codec;

static uint64_t code_number(const codec *wire, uint64_t number)
{
    if (wire->out)
        kiln_put_number(wire->out, number);
    return wire->out ? number : kiln_get_number(wire->in);
}

static unsigned code_below(const codec *wire, unsigned number, int limit)
{
    return wire->out ? (unsigned)code_number(wire, number)
                     : (unsigned)kiln_get_below(wire->in, limit);
}

static kiln_bytes code_bytes(const codec *wire, kiln_bytes bytes)
{
    if (wire->out)
        kiln_put_bytes(wire->out, bytes);
    return wire->out ? bytes : kiln_get_bytes(wire->in);
}

static const char *code_string(const codec *wire, const char *string)
{
    return code_bytes(wire, kiln_bytes_of(string)).data;
}

static const char *code_optional(const codec *wire, const char *string)
{
    if (wire->out)
        kiln_put_optional(wire->out, string);
    return wire->out ? string : kiln_get_optional(wire->in);
}

static kiln_strings code_strings(const codec *wire, kiln_strings strings)
{
    if (wire->out)
        kiln_put_strings(wire->out, &strings);
    return wire->out ? strings : kiln_get_strings(wire->in, wire->arena);
}

/* Codes only the count. Returns the items, or room to read them into. */
static void *code_list(const codec *wire, const void *items, size_t *count, size_t size)
{
    if (wire->out) {
        kiln_put_number(wire->out, *count);
        return (void *)items;
    }
    *count = kiln_get_count(wire->in);
    void *room = kiln_new(wire->arena, *count, size);
    wire->in->failed |= !room;
    *count = room ? *count : 0;
    return room;
}

static clkiln_file code_file(const codec *wire, clkiln_file file)
{
    const char *name = code_string(wire, file.name);
    const char *same_as = code_optional(wire, file.same_as);
    const kiln_bytes text = code_below(wire, file.text != NULL, 2)
                                ? code_bytes(wire, (kiln_bytes){file.text, file.length})
                                : (kiln_bytes){0};
    return (clkiln_file){name, text.data, text.size, same_as};
}

static kiln_defines code_defines(const codec *wire, kiln_defines defines)
{
    size_t count = defines.count;
    kiln_define *items = code_list(wire, defines.items, &count, sizeof *items);
    for (size_t i = 0; i < count; i++) {
        items[i].name = code_string(wire, items[i].name);
        items[i].head = code_string(wire, items[i].head);
        items[i].value = code_optional(wire, items[i].value);
    }
    return (kiln_defines){items, count, count};
}

static void code_origin(const codec *wire, kiln_origin *origin)
{
    const clkiln_file main = code_file(
        wire, (clkiln_file){origin->file, origin->source.data, origin->source.size, NULL});
    origin->file = main.name;
    origin->source = (kiln_bytes){main.text, main.length};
    origin->prologue = code_string(wire, origin->prologue);
    origin->preamble = code_string(wire, origin->preamble);
    origin->forced_includes = code_strings(wire, origin->forced_includes);
    origin->include_dirs = code_strings(wire, origin->include_dirs);
    origin->supplied.dirs = code_strings(wire, origin->supplied.dirs);
    origin->supplied.covered = code_strings(wire, origin->supplied.covered);
    origin->root.path = code_string(wire, origin->root.path);
    origin->root.origin = code_string(wire, origin->root.origin);
    origin->root.is_override = code_below(wire, origin->root.is_override, 2);
    origin->working_directory = code_optional(wire, origin->working_directory);
    origin->uncacheable = code_optional(wire, origin->uncacheable);
    origin->ignores_disk = code_below(wire, origin->ignores_disk, 2);
    origin->is_cpp = code_below(wire, origin->is_cpp, 2);
    origin->headers_in_memory = code_below(wire, origin->headers_in_memory, 2);
}

static void code_recipe(const codec *wire, kiln_recipe *recipe)
{
    code_origin(wire, &recipe->origin);
    recipe->named_root = code_string(wire, recipe->named_root);
    recipe->must_store = code_below(wire, recipe->must_store, 2);
    recipe->needs_log = code_below(wire, recipe->needs_log, 2);
    recipe->outputs = code_below(wire, recipe->outputs, KILN_OUTPUTS_COUNT);
    recipe->can_improve_entry = code_below(wire, recipe->can_improve_entry, 2);
    recipe->flags = (unsigned)code_number(wire, recipe->flags);
    recipe->early = code_defines(wire, recipe->early);
    recipe->late = code_defines(wire, recipe->late);
    recipe->warp_names = code_strings(wire, recipe->warp_names);
    recipe->warp_size = (int)code_number(wire, (unsigned)recipe->warp_size);
    recipe->setup.options = code_strings(wire, recipe->setup.options);
    recipe->setup.unit_flags = (unsigned)code_number(wire, recipe->setup.unit_flags);
    recipe->setup.needs_source = code_optional(wire, recipe->setup.needs_source);
    recipe->instances = code_strings(wire, recipe->instances);
    recipe->identity = code_strings(wire, recipe->identity);
    recipe->uncacheable = code_optional(wire, recipe->uncacheable);
    recipe->has_hidden_defines = code_below(wire, recipe->has_hidden_defines, 2);
    recipe->implementation = code_below(wire, recipe->implementation, KILN_IMPLEMENTATION_COUNT);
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
        code_file(&(codec){.out = out}, file);
    }
}

static const kiln_table *get_table(kiln_reader *in, kiln_job *job)
{
    kiln_table *table = kiln_new(&job->arena, 1, sizeof *table);
    KILN_LIST(clkiln_file) files = {0};
    for (size_t left = kiln_get_count(in); left > 0; left--) {
        const clkiln_file file = code_file(&(codec){.in = in}, (clkiln_file){0});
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
    code_recipe(&(codec){.out = out}, &recipe);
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
    code_recipe(&(codec){.in = in, .arena = &job->arena}, &job->recipe);
    for (size_t i = 0; i < KILN_COUNT(origin->tables); i++)
        origin->tables[i] = get_table(in, job);
    if (!origin->ignores_disk)
        origin->root = kiln_root_for_request(
            &job->arena, usable_root(&job->kiln->root, &origin->root), job->recipe.named_root);
}

static void code_diagnostics(const codec *wire, clkiln_report *report)
{
    clkiln_diagnostic *items =
        code_list(wire, report->diagnostics, &report->diagnostic_count, sizeof *items);
    for (size_t i = 0; i < report->diagnostic_count; i++) {
        items[i].file = code_string(wire, items[i].file);
        items[i].line = (int)code_number(wire, (unsigned)items[i].line);
        items[i].column = (int)code_number(wire, (unsigned)items[i].column);
        items[i].severity = code_below(wire, items[i].severity, CLKILN_SEVERITY_NOTE + 1);
        items[i].message = code_string(wire, items[i].message);
        items[i].source_line = code_string(wire, items[i].source_line);
    }
    report->diagnostics = items;
}

static void code_report(const codec *wire, clkiln_report *report)
{
    report->origin = code_below(wire, report->origin, CLKILN_ORIGIN_CACHE + 1);
    report->reason = code_optional(wire, report->reason);
    report->root = code_string(wire, report->root);
    report->log = code_string(wire, report->log);
    code_diagnostics(wire, report);
    clkiln_source_file *files = code_list(wire, report->files, &report->file_count, sizeof *files);
    for (size_t i = 0; i < report->file_count; i++) {
        files[i].file = code_file(wire, files[i].file);
        files[i].path = code_string(wire, files[i].path);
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
    kiln_put_artifact(out, &job->artifact);
    kiln_put_number(out, job->phase == KILN_KEYED);
    if (job->phase == KILN_KEYED) {
        kiln_put_number(out, job->machine.caching);
        kiln_put_task(out, task);
    }
    kiln_put_error(out, &job->report.error);
    code_report(&(codec){.out = out}, &job->report);
}

void kiln_get_outcome(kiln_reader *in, kiln_job *job)
{
    const int warp_size = (int)kiln_get_number(in);
    if (warp_size && !job->recipe.warp_size)
        kiln_recipe_set_warp_size(&job->recipe, warp_size, &job->arena);
    job->artifact = kiln_get_artifact(in, &job->scratch);
    if (kiln_get_below(in, 2)) {
        job->phase = KILN_KEYED;
        job->machine.caching = (kiln_caching)kiln_get_below(in, KILN_CACHE_WARM_FINAL + 1);
        job->task = kiln_get_task(in, &job->scratch);
        job->key = job->task.key;
    }
    kiln_get_error(in, &job->report.error);
    in->rest = kiln_copy_bytes(&job->arena, in->rest);
    code_report(&(codec){.in = in, .arena = &job->arena}, &job->report);
}
