/* `clkiln embed`: gathers the files that the programs could include. */
#include "embed.h"

#include "commands.h"
#include "plan.h"
#include "results.h"
#include "session.h"
#include "terminal.h"

#include <ctype.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

typedef struct gathering {
    void *by_name; /* a tsearch() tree of clkiln_source_file */
    file_table table;
    json_t *said; /* the notes shown so far, as keys */
} gathering;

static int compare_names(const void *one, const void *other)
{
    return strcmp(((const clkiln_source_file *)one)->file.name,
                  ((const clkiln_source_file *)other)->file.name);
}

static clkiln_source_file *find_file(const gathering *g, const char *name)
{
    clkiln_source_file **found =
        tfind(&(clkiln_source_file){.file.name = name}, &g->by_name, compare_names);
    return found ? *found : NULL;
}

static const char *copy_text(const char *text, size_t size)
{
    return text ? memcpy(allocate(size + 1, 1), text, size) : NULL;
}

static const char *copy_name(const char *name)
{
    return name ? own(strdup(name)) : NULL;
}

static bool same_text(const clkiln_file *one, const clkiln_file *other)
{
    return !one->text || !other->text ||
           (one->length == other->length && memcmp(one->text, other->text, one->length) == 0);
}

/* Follows links to the entry that stands for them all, or only as far as one with its own text, and
 * so its own folder. */
static clkiln_source_file *follow(const gathering *g, const char *name, bool stop_at_text)
{
    clkiln_source_file *file = find_file(g, name);
    while (file && file->file.same_as && !(stop_at_text && file->file.text))
        file = find_file(g, file->file.same_as);
    return file;
}

/* Programs may meet the names of one file in any order, so links are joined in a second pass. */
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
    clkiln_source_file *copy = allocate(1, sizeof *copy);
    copy->path = copy_name(found->path);
    copy->file =
        (clkiln_file){copy_name(found->file.name), copy_text(found->file.text, found->file.length),
                      found->file.length, found->file.text ? NULL : copy_name(found->file.same_as)};
    g->table.count++;
    return tsearch(copy, &g->by_name, compare_names) || refuse(error, "out of memory");
}

/* Such an include may sit in a dead branch, or the application may supply its file. */
static void show_gaps(const gathering *g, const clkiln_report *report)
{
    for (size_t i = 0; i < report->note_count; i++)
        if (first_time(g->said, report->notes[i]))
            print_message(
                "warning: ",
                format_text("%s; if the table needs that file, give -I or -D", report->notes[i]));
}

static bool add_files(gathering *g, const clkiln_report *report, clkiln_error *error)
{
    if (report->error.status != CLKILN_OK) {
        *error = report->error;
        return false;
    }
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

static bool gather(gathering *g, const plan *programs, clkiln_conventions conventions,
                   clkiln_error *error)
{
    clkiln *kiln = open_handle(programs->args, conventions, error);
    bool gathered = kiln != NULL;
    for (size_t i = 0; gathered && i < programs->count; i++) {
        if (programs->programs[i].settings.conventions != conventions)
            continue;
        const clkiln_request request = plan_request(programs, i, kiln);
        clkiln_report *report = NULL;
        clkiln_inspect(kiln, NULL, &request, &report);
        gathered = report ? add_files(g, report, error) : refuse(error, "out of memory");
        clkiln_report_free(report);
    }
    clkiln_close(kiln);
    return gathered;
}

static void list_in_order(const void *node, VISIT visit, void *user)
{
    if (visit != postorder && visit != leaf)
        return;
    gathering *g = user;
    clkiln_source_file file = **(clkiln_source_file *const *)node;
    if (file.file.same_as)
        file.file.same_as = follow(g, file.file.same_as, !file.file.text)->file.name;
    g->table.files[g->table.count++] = file;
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
    capture text;
    if (args->depfile) {
        write_depfile(capture_open(&text), args->output, inputs, input_count, error);
        outputs[count++] = (output_file){args->depfile, own(capture_close(&text))};
    }
    if (args->header) {
        write_table_header(capture_open(&text), table);
        outputs[count++] = (output_file){args->header, own(capture_close(&text))};
    }
    write_table_source(capture_open(&text), table); /* last, since a build tool goes by its date */
    outputs[count++] = (output_file){args->output, own(capture_close(&text))};
    return error->status == CLKILN_OK && save_files(outputs, count, inputs, input_count, error);
}

static bool check_names(const arguments *args, const char *symbol, clkiln_error *error)
{
    if (!args->output)
        return refuse(error, "no output file; give -o OUT.c");
    for (const char *at = symbol; *at; at++)
        if (*at != '_' && !(at == symbol ? isalpha : isalnum)((unsigned char)*at))
            return refuse(error, "--name: \"%s\" is no C name; use letters, digits and _", symbol);
    return true;
}

static void keep_node(void *file)
{
    (void)file;
}

exit_status run_embed(const arguments *args)
{
    clkiln_error error = {0};
    gathering g = {.table.symbol = args->symbol ? args->symbol : "embedded_kernels",
                   .said = json_object()};
    plan programs;
    bool going = plan_make(&programs, args, &error) && check_names(args, g.table.symbol, &error);
    for (clkiln_conventions each = 0; going && each <= CLKILN_CONVENTIONS_CLBLAST; each++)
        if (plan_uses(&programs, each))
            going = gather(&g, &programs, each, &error);
    if (going) {
        g.table.files = allocate(g.table.count, sizeof *g.table.files);
        g.table.count = 0;
        twalk_r(g.by_name, list_in_order, &g);
        going = save_table(args, &g.table, &error);
    }
    json_decref(g.said);
    tdestroy(g.by_name, keep_node);
    plan_free(&programs);
    return going ? EXIT_DONE : report_failure(args, &error);
}
