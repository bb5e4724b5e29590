/* Encodes a client's recipe, which it sends to the root rank. */
#include "mpi/message.h"

#include "base/files.h"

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

static const kiln_table *get_table(kiln_reader *in, kiln_job *job)
{
    kiln_table *table = kiln_new(&job->arena, 1, sizeof *table);
    KILN_LIST(clkiln_file) files = {0};
    for (size_t left = kiln_get_count(in); left > 0; left--) {
        const clkiln_file file = kiln_get_file(in);
        (void)KILN_PUSH(&job->arena, &files, file);
    }
    if (table)
        kiln_table_fill(&job->arena, table, files.items, files.count, &job->report.error);
    return table;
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
    const kiln_origin *origin = &job->recipe.origin;
    const kiln_root *root = origin->ignores_disk ? &origin->root : &job->kiln->root;
    kiln_put_number(out, origin->ignores_disk);
    kiln_put_string(out, root->path);
    kiln_put_string(out, root->origin);
    kiln_put_number(out, root->is_override);
    if (origin->ignores_disk)
        kiln_put_optional(out, kiln_path_absolute(out->arena, ""));
    else
        kiln_put_string(out, job->recipe.named_root);
}

/* A rank that cannot see the sources may have found no root, or have one that only it could see. */
static kiln_root get_root(kiln_reader *in, kiln_job *job)
{
    const kiln_root *ours = &job->kiln->root;
    kiln_origin *origin = &job->recipe.origin;
    origin->ignores_disk = kiln_get_below(in, 2);
    kiln_root theirs = {.path = kiln_get_string(in)};
    theirs.origin = kiln_get_string(in);
    theirs.is_override = kiln_get_below(in, 2);
    if (origin->ignores_disk) {
        origin->working_directory = kiln_get_optional(in);
        return theirs;
    }
    const bool takes_ours = (ours->is_override && !theirs.is_override) || !*theirs.path ||
                            (*ours->path && !kiln_is_directory(theirs.path));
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
    put_table(out, origin->ignores_disk ? &(kiln_table){0} : origin->tables[1]);
    kiln_put_optional(out, origin->uncacheable);
    kiln_put_number(out, origin->is_cpp);
    kiln_put_number(out, origin->headers_in_memory);
}

static void get_origin(kiln_reader *in, kiln_job *job)
{
    kiln_origin *origin = &job->recipe.origin;
    const clkiln_file main = kiln_get_file(in);
    *origin = (kiln_origin){.file = main.name, .source = {main.text, main.length}};
    origin->prologue = kiln_get_string(in);
    origin->preamble = kiln_get_string(in);
    origin->forced_includes = kiln_get_strings(in, &job->arena);
    origin->include_dirs = kiln_get_strings(in, &job->arena);
    origin->supplied.dirs = kiln_get_strings(in, &job->arena);
    origin->supplied.covered = kiln_get_strings(in, &job->arena);
    origin->root = get_root(in, job);
    for (size_t i = 0; i < KILN_COUNT(origin->tables); i++)
        origin->tables[i] = get_table(in, job);
    origin->uncacheable = kiln_get_optional(in);
    origin->is_cpp = kiln_get_below(in, 2);
    origin->headers_in_memory = kiln_get_below(in, 2);
}

static void put_recipe(kiln_text *out, const kiln_recipe *recipe)
{
    kiln_put_real(out, recipe->timeout);
    kiln_put_number(out, recipe->must_store);
    kiln_put_number(out, recipe->needs_log);
    kiln_put_number(out, recipe->outputs);
    kiln_put_number(out, recipe->can_improve_entry);
    kiln_put_number(out, recipe->flags);
    put_defines(out, &recipe->early);
    put_defines(out, &recipe->late);
    kiln_put_strings(out, &recipe->warp_names);
    kiln_put_number(out, (uint64_t)recipe->warp_size);
    kiln_put_strings(out, &recipe->setup.options);
    kiln_put_number(out, recipe->setup.unit_flags);
    kiln_put_optional(out, recipe->setup.needs_source);
    kiln_put_strings(out, &recipe->instances);
    kiln_put_strings(out, &recipe->identity);
    kiln_put_optional(out, recipe->uncacheable);
    kiln_put_number(out, recipe->has_hidden_defines);
    kiln_put_number(out, recipe->implementation);
}

static void get_recipe(kiln_reader *in, kiln_recipe *recipe, kiln_arena *arena)
{
    recipe->timeout = kiln_get_real(in);
    recipe->must_store = kiln_get_below(in, 2);
    recipe->needs_log = kiln_get_below(in, 2);
    recipe->outputs = (kiln_outputs)kiln_get_below(in, KILN_OUTPUTS_COUNT);
    recipe->can_improve_entry = kiln_get_below(in, 2);
    recipe->flags = (unsigned)kiln_get_number(in);
    recipe->early = get_defines(in, arena);
    recipe->late = get_defines(in, arena);
    recipe->warp_names = kiln_get_strings(in, arena);
    recipe->warp_size = (int)kiln_get_number(in);
    recipe->setup.options = kiln_get_strings(in, arena);
    recipe->setup.unit_flags = (unsigned)kiln_get_number(in);
    recipe->setup.needs_source = kiln_get_optional(in);
    recipe->instances = kiln_get_strings(in, arena);
    recipe->identity = kiln_get_strings(in, arena);
    recipe->uncacheable = kiln_get_optional(in);
    recipe->has_hidden_defines = kiln_get_below(in, 2);
    recipe->implementation = (clkiln_implementation)kiln_get_below(in, KILN_IMPLEMENTATION_COUNT);
}

void kiln_put_request(kiln_text *out, const kiln_job *job)
{
    kiln_put_string(out, job->report.name);
    put_origin(out, job);
    put_recipe(out, &job->recipe);
}

void kiln_get_request(kiln_reader *in, kiln_job *job)
{
    job->report.name = kiln_get_string(in);
    get_origin(in, job);
    get_recipe(in, &job->recipe, &job->arena);
}
