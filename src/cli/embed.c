/* `clkiln embed`: gathers the files that the programs could include. */
#include "embed.h"

#include "commands.h"
#include "escape.h"
#include "inputs.h"
#include "results.h"
#include "save.h"
#include "terminal.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef struct gathering {
    const plan *plan;
    clkiln_source_file *files;
    size_t count;
    json_t *indices; /* the index of each file, by its name */
    json_t *printed; /* the set of notes shown so far */
} gathering;

static int compare_names(const void *one, const void *other)
{
    return strcmp(((const clkiln_source_file *)one)->file.name,
                  ((const clkiln_source_file *)other)->file.name);
}

static clkiln_source_file *find_file(const gathering *g, const char *name)
{
    const json_t *index = json_object_get(g->indices, name);
    return index ? &g->files[json_integer_value(index)] : NULL;
}

static bool same_text(const clkiln_file *one, const clkiln_file *other)
{
    return !one->text || !other->text ||
           (one->length == other->length && memcmp(one->text, other->text, one->length) == 0);
}

/* Follows links to the last entry. With `stop_at_text`, it stops at the first entry that has its
 * own text, and so its own folder. */
static clkiln_source_file *follow(const gathering *g, const char *name, bool stop_at_text)
{
    clkiln_source_file *file = find_file(g, name);
    while (file && file->file.same_as && !(stop_at_text && file->file.text))
        file = find_file(g, file->file.same_as);
    return file;
}

/* Programs may reach the names of one file in any order, so links are joined in a second pass. */
static void join_link(const gathering *g, const clkiln_file *link)
{
    clkiln_source_file *one = follow(g, link->name, false);
    const clkiln_source_file *other = follow(g, link->same_as, false);
    if (one && other && one != other)
        one->file.same_as = other->file.name;
}

static bool add_file(gathering *g, const clkiln_source_file *found, clkiln_error *error)
{
    const clkiln_source_file *known = find_file(g, found->file.name);
    if (known)
        return same_text(&known->file, &found->file) ||
               refuse(error, "%s and %s would both be embedded as %s; use one root, or two tables",
                      known->path, found->path, found->file.name);
    const clkiln_file *file = &found->file;
    json_object_set_new_nocheck(g->indices, file->name, json_integer((json_int_t)g->count));
    g->files = grow_list(g->files, g->count, sizeof *g->files);
    g->files[g->count++] = (clkiln_source_file){
        {format_text("%s", file->name), file->text ? copy_bytes(file->text, file->length) : NULL,
         file->length, !file->text && file->same_as ? format_text("%s", file->same_as) : NULL},
        format_text("%s", found->path)};
    return true;
}

/* A missing include is only a warning: it may be in an #if branch that is never taken, or the
 * application may supply its file. */
static void show_gaps(const gathering *g, const clkiln_report *report)
{
    for (size_t i = 0; i < report->note_count; i++)
        if (first_time(g->printed, report->notes[i]))
            print_message(
                "warning: ",
                format_text("%s; if the table needs that file, give -I or -D", report->notes[i]));
}

static bool add_files(gathering *g, const clkiln_report *report, clkiln_error *error)
{
    if (*report->reason)
        return refuse(error, "cannot know every file that %s includes: %s", report->name,
                      report->reason);
    for (size_t i = 0; i < report->file_count; i++)
        if (!add_file(g, &report->files[i], error))
            return false;
    for (size_t i = 0; i < report->file_count; i++)
        if (report->files[i].file.same_as)
            join_link(g, &report->files[i].file);
    show_gaps(g, report);
    return true;
}

static bool gather(void *user, clkiln *kiln, size_t handle, clkiln_error *error)
{
    gathering *g = user;
    bool gathered = true;
    for (size_t i = 0; gathered && i < g->plan->count; i++) {
        if (g->plan->programs[i].handle != handle)
            continue;
        const clkiln_request request = plan_request(g->plan, i, kiln);
        clkiln_report *report = NULL;
        clkiln_inspect(kiln, NULL, &request, &report);
        gathered = check_report(report, error) && add_files(g, report, error);
        if (report)
            suggest_root(error, report, &request, kiln);
        clkiln_report_free(report);
    }
    return gathered;
}

static void fill_table(file_table *table, const gathering *g)
{
    table->count = g->count;
    table->files = allocate(g->count, sizeof *table->files);
    for (size_t i = 0; i < g->count; i++) {
        table->files[i] = g->files[i];
        clkiln_file *file = &table->files[i].file;
        if (file->same_as)
            file->same_as = follow(g, file->same_as, !file->text)->file.name;
    }
    qsort(table->files, table->count, sizeof *table->files, compare_names);
}

static bool save_table(const arguments *args, const file_table *table, clkiln_error *error)
{
    const char **inputs = allocate(table->count + args->manifests.count, sizeof *inputs);
    size_t input_count = 0;
    for (size_t i = 0; i < table->count; i++)
        if (*table->files[i].path)
            inputs[input_count++] = table->files[i].path;
    for (size_t i = 0; i < args->manifests.count; i++)
        inputs[input_count++] = args->manifests.items[i];

    output_file outputs[3];
    size_t count = 0;
    kiln_text depfile = new_text(), header = new_text(), source = new_text();
    if (args->depfile) {
        append_depfile(&depfile, args->output, inputs, input_count, error);
        outputs[count++] = (output_file){args->depfile, kiln_bytes_of(finish_text(&depfile))};
    }
    if (args->header) {
        append_table_header(&header, table);
        outputs[count++] = (output_file){args->header, kiln_bytes_of(finish_text(&header))};
    }
    append_table_source(&source, table); /* It comes last, because build tools check its date. */
    outputs[count++] = (output_file){args->output, kiln_bytes_of(finish_text(&source))};
    return error->status == CLKILN_OK && save_files(outputs, count, inputs, input_count, error);
}

static bool check_names(const arguments *args, const char *symbol, clkiln_error *error)
{
    if (!args->output)
        return refuse(error, "no output file was named; give -o OUT.c");
    for (const char *at = symbol; *at; at++)
        if (*at != '_' && !(at == symbol ? isalpha : isalnum)((unsigned char)*at))
            return refuse(error, "--name: \"%s\" is not a C identifier; use letters, digits and _",
                          symbol);
    return true;
}

/* Its files have the names of one machine, and its source may have no name at all. */
static bool check_not_recorded(const plan *programs, clkiln_error *error)
{
    for (size_t i = 0; i < programs->count; i++)
        if (programs->programs[i].is_recorded)
            return refuse(error,
                          "%s is a recorded program, which cannot be embedded; name the "
                          "application's own kernel files",
                          programs->programs[i].settings.request.name);
    return true;
}

exit_status run_embed(const arguments *args)
{
    clkiln_error error = {0};
    plan programs;
    gathering g = {.plan = &programs, .indices = json_object(), .printed = json_object()};
    file_table table = {.symbol = args->symbol ? args->symbol : "embedded_kernels"};
    bool ok = plan_make(&programs, args, &error) && check_names(args, table.symbol, &error) &&
              check_not_recorded(&programs, &error) &&
              plan_for_each_handle(&programs, gather, &g, &error);
    if (ok) {
        fill_table(&table, &g);
        ok = save_table(args, &table, &error);
    }
    json_decref(g.printed);
    json_decref(g.indices);
    plan_free(&programs);
    return ok ? EXIT_DONE : report_failure(args, &error);
}
