#include "results.h"

#include "escape.h"
#include "resource_limits.h"
#include "resource_table.h"

static void print_json_object(const json_t *object)
{
    json_dumpf(object, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(9));
    putchar('\n');
}

static void print_error(const char *message)
{
    print_message("", message);
}

typedef struct format_parts {
    /* Prints a program for people as soon as it has finished. With NULL there is no such text. */
    void (*print_program)(FILE *out, results *all, const clkiln_report *report);
    /* Prints the text for people that comes after the last program. */
    void (*print_ending)(FILE *out, const results *all, const char *table);
    /* Prints the error that stopped the whole run. */
    void (*print_error)(const char *message);
    /* Prints a document at the end, from the run's JSON. The text then goes to standard error. */
    void (*print_document)(const json_t *run);
} format_parts;

static const format_parts formats[] = {
    [FORMAT_TEXT] = {print_text_program, print_text_ending, print_error, NULL},
    [FORMAT_JSON] = {NULL, NULL, print_error, print_json_object},
    [FORMAT_GITHUB] = {print_github_program, print_github_ending, print_github_error, NULL},
    [FORMAT_JUNIT] = {print_text_program, print_text_ending, print_error, print_junit},
    [FORMAT_COMPILE_COMMANDS] = {NULL, NULL, print_error, NULL},
};

void print_json(json_t *object)
{
    print_json_object(object);
    json_decref(object);
}

void describe_choices(json_t *into, const clkiln_report *report)
{
    json_t *defines = json_object();
    for (size_t i = 0; i < report->define_count; i++) {
        json_t *name = json_text(report->defines[i].name);
        json_object_set_new(defines, json_string_value(name), json_text(report->defines[i].value));
        json_decref(name);
    }
    json_object_set_new(into, "defines", defines);
    json_object_set_new(into, "options", json_text(report->options));
    json_object_set_new(into, "warp_size", json_integer(report->warp_size));
    json_object_set_new(into, "notes", json_texts(report->notes, report->note_count));
    json_object_set_new(into, "overrides", json_texts(report->overrides, report->override_count));
}

static json_t *describe_diagnostics(const clkiln_report *report)
{
    json_t *list = json_array();
    for (size_t i = 0; i < report->diagnostic_count; i++) {
        const clkiln_diagnostic *each = &report->diagnostics[i];
        json_array_append_new(list, json_pack("{so si si ss so}", "file", json_text(each->file),
                                              "line", each->line, "column", each->column,
                                              "severity", clkiln_severity_name(each->severity),
                                              "message", json_text(each->message)));
    }
    return list;
}

static void describe_failure(json_t *into, const clkiln_error *error)
{
    if (error->status == CLKILN_OK)
        return;
    json_object_set_new(into, "error", json_text(error->message));
    json_object_set_new(into, "status", json_text(clkiln_status_name(error->status)));
    if (*error->driver_error)
        json_object_set_new(into, "driver_error", json_text(error->driver_error));
}

json_t *describe_kernels(const clkiln_kernel *kernels, size_t count)
{
    json_t *names = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(names, json_text(kernels[i].name));
    return names;
}

static json_t *describe_resources(const clkiln_report *report)
{
    json_t *list = json_array();
    for (size_t i = 0; i < report->kernel_count; i++) {
        json_t *row = json_pack("{so}", "kernel", json_text(report->kernels[i].name));
        for (int each = 0; each < CLKILN_RESOURCE_COUNT; each++) {
            const int64_t figure =
                report->resources ? report->resources[i].figures[each] : CLKILN_NOT_TOLD;
            json_object_set_new(row, clkiln_resource_name((clkiln_resource)each),
                                figure == CLKILN_NOT_TOLD ? json_null() : json_integer(figure));
        }
        json_array_append_new(list, row);
    }
    return list;
}

const char *program_title(const char *name, const char *arch)
{
    return *arch ? format_text("%s for %s", name, arch) : name;
}

json_t *describe_program(const clkiln_request *request, const clkiln_report *report)
{
    static const char *const origins[] = {[CLKILN_ORIGIN_COMPILED] = "compiled",
                                          [CLKILN_ORIGIN_CACHE] = "cache",
                                          [CLKILN_ORIGIN_DRIVER] = "driver"};
    json_t *kernels = describe_kernels(report->kernels, report->kernel_count);
    json_t *program = json_pack(
        "{so sb ss so so so so so sf ss}", "name", json_text(request->name), "ok",
        report->error.status == CLKILN_OK, "origin", origins[report->origin], "reason",
        json_text(report->reason), "kernels", kernels, "log", json_text(report->log), "diagnostics",
        describe_diagnostics(report), "file", json_text(request->file ? request->file : ""), "ms",
        report->milliseconds, "key", report->key);
    if (request->as_device)
        json_object_set_new(program, "as", json_text(request->as_device));
    json_object_set_new(program, "arch",
                        report->arch && *report->arch ? json_text(report->arch) : json_null());
    json_object_set_new(program, "resources", describe_resources(report));
    json_object_set_new(program, "limits", describe_limits(request));
    if (report->source && *report->source)
        json_object_set_new(program, "source", json_text(report->source));
    describe_failure(program, &report->error);
    describe_choices(program, report);
    return program;
}

/* Returns where the text for people goes, or NULL if there is none. */
static FILE *text_stream(const arguments *args)
{
    const format_parts *format = &formats[args->format];
    return !format->print_program ? NULL : format->print_document ? stderr : stdout;
}

bool results_allow_progress(const arguments *args)
{
    return is_terminal(stderr) && (text_stream(args) != stdout || is_terminal(stdout));
}

void results_start(results *all, const arguments *args, size_t count)
{
    *all = (results){.args = args,
                     .programs = json_array(),
                     .printed = json_object(),
                     .annotations = json_object()};
    for (size_t i = 0; i < count; i++)
        json_array_append_new(all->programs, json_null());
}

static void count_program(results *all, const clkiln_report *report)
{
    const exit_status status = exit_status_of(report->error.status);
    all->status = status > all->status ? status : all->status;
    if (status != EXIT_DONE) {
        all->failed++;
        return;
    }
    all->kernels += report->kernel_count;
    all->cached += report->origin == CLKILN_ORIGIN_CACHE;
    all->compiled += report->origin == CLKILN_ORIGIN_COMPILED;
}

static bool shows_table(const arguments *args)
{
    return args->settings.request.flags & CLKILN_RESOURCES;
}

void results_add(results *all, size_t index, const clkiln_request *request,
                 const clkiln_report *report)
{
    const format_parts *format = &formats[all->args->format];
    count_program(all, report);
    if (format->print_document || shows_table(all->args))
        json_array_set_new(all->programs, index, describe_program(request, report));

    FILE *out = text_stream(all->args);
    if (!out)
        return;
    progress_hide();
    format->print_program(out, all, report);
    fflush(out);
}

static json_t *describe_run(const results *all, const clkiln_error *error)
{
    json_t *finished = json_array();
    for (size_t i = 0; i < json_array_size(all->programs); i++)
        if (json_is_object(json_array_get(all->programs, i)))
            json_array_append(finished, json_array_get(all->programs, i));
    json_t *run = json_pack("{sb sf}", "ok", error->status == CLKILN_OK && !all->failed, "ms",
                            all->milliseconds);
    describe_failure(run, error);
    json_object_set_new(run, "programs", finished);
    return run;
}

exit_status results_finish(results *all, const clkiln_error *error)
{
    const format_parts *format = &formats[all->args->format];
    FILE *out = text_stream(all->args);
    progress_hide();
    json_t *run = describe_run(all, error);
    if (out)
        format->print_ending(
            out, all,
            shows_table(all->args) ? resource_table(json_object_get(run, "programs"), out) : "");
    if (error->status != CLKILN_OK)
        format->print_error(error->message);
    else if (out)
        print_text_summary(out, all);
    if (format->print_document)
        format->print_document(run);
    json_decref(run);
    json_decref(all->programs);
    json_decref(all->printed);
    json_decref(all->annotations);
    const exit_status status = exit_status_of(error->status);
    return status > all->status ? status : all->status;
}

exit_status report_failure(const arguments *args, const clkiln_error *error)
{
    results none;
    results_start(&none, args, 0);
    return results_finish(&none, error);
}
