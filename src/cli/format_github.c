/* Results for GitHub Actions: the text for people, and a workflow command for each diagnostic. */
#include "escape.h"
#include "os/environment.h"
#include "os/path.h"
#include "os/text.h"
#include "paths.h"
#include "results.h"

#include <string.h>

/* The runner executes a line that starts with "::" after any white space, or that contains "##[".
 * This prints text so that no line does either. */
static void print_inert(FILE *out, const char *text)
{
    for (const char *at = text; *at; at++) {
        if (at == text || at[-1] == '\n')
            fputs("| ", out);
        if (*at == '[' && at - text >= 2 && strncmp(at - 2, "##", 2) == 0)
            fputs("\\x5b", out);
        else
            fputc(*at, out);
    }
}

/* GitHub places an annotation by its path in the repository. */
static const char *repository_path(const char *file)
{
    const char *workspace = kiln_get_variable("GITHUB_WORKSPACE");
    const char *top = real_directory(workspace && *workspace ? workspace : ".");
    const char *real = real_path(file);
    const char *inside = top && real ? kiln_path_under(real, top) : NULL;
    return inside ? inside : file;
}

/* Returns a command up to its title. */
static const char *command_start(const clkiln_diagnostic *found, bool is_error)
{
    kiln_text start = new_text();
    kiln_text_add(&start, is_error ? "::error " : "::warning ");
    if (*found->file && *found->file != '<') {
        kiln_text_format(&start, "file=%s,",
                         escaped(repository_path(found->file), ESCAPE_GITHUB_PROPERTY));
        if (found->line > 0)
            kiln_text_format(&start, "line=%d,", found->line);
        if (found->line > 0 && found->column > 0)
            kiln_text_format(&start, "col=%d,", found->column);
    }
    return finish_text(&start);
}

static void print_command(FILE *out, const char *start, const char *title, const char *message)
{
    fprintf(out, "%stitle=%s::%s\n", start, escaped(title, ESCAPE_GITHUB_PROPERTY),
            escaped(message, ESCAPE_GITHUB_MESSAGE));
}

void print_github_error(const char *message)
{
    print_command(stdout, "::error ", "clkiln", message);
}

/* Other notes get no annotation, as they would be on every pull request. */
static bool is_unchecked_limit(const char *note)
{
    return kiln_matches_pattern("the limit on * is not checked*", note);
}

/* GitHub shows only ten annotations of each kind for a step, so programs share one. Its title names
 * the first program of each architecture. */
static void annotate(results *all, const clkiln_report *report, const char *start,
                     const char *message)
{
    const char *key = format_text("%s%s", start, message);
    if (!json_object_get(all->annotations, key))
        json_object_set_new_nocheck(all->annotations, key,
                                    json_pack("{so so s{}}", "start", json_string_nocheck(start),
                                              "message", json_string_nocheck(message), "names"));
    json_t *names = json_object_get(json_object_get(all->annotations, key), "names");
    if (!json_object_get(names, report->arch))
        json_object_set_new_nocheck(names, report->arch, json_string_nocheck(report->name));
}

/* Returns whether one of the annotations gives the reason that the program was rejected. */
static bool annotate_diagnostics(results *all, const clkiln_report *report)
{
    const bool warnings_fail = all->args->settings.request.flags & CLKILN_WARNINGS_AS_ERRORS;
    bool gives_reason = false;
    for (size_t i = 0; i < report->diagnostic_count; i++) {
        const clkiln_diagnostic *found = &report->diagnostics[i];
        if (found->severity == CLKILN_SEVERITY_NOTE)
            continue;
        const bool is_error = found->severity == CLKILN_SEVERITY_ERROR;
        annotate(all, report, command_start(found, is_error || warnings_fail), found->message);
        gives_reason |= is_error || !report->error.driver_code;
    }
    return gives_reason && (report->error.status == CLKILN_ERROR_COMPILE ||
                            report->error.status == CLKILN_ERROR_RESOURCES);
}

void print_github_program(FILE *out, results *all, const clkiln_report *report)
{
    kiln_text text = new_text();
    append_text_program(&text, palette_for(out), all, report);
    print_inert(out, finish_text(&text));
    if (!annotate_diagnostics(all, report) && report->error.status != CLKILN_OK)
        print_command(
            out, "::error ", program_title(report->name, report->arch),
            format_text("%s%s%s", report->error.message, *report->log ? "\n" : "", report->log));
    for (size_t i = 0; i < report->note_count; i++)
        if (is_unchecked_limit(report->notes[i]))
            annotate(all, report, "::notice ", report->notes[i]);
}

/* Returns a title such as "md.cl for gfx90a, dg2". `names` has a program for each architecture. */
static const char *shared_title(const json_t *names, const kiln_strings *archs)
{
    kiln_text title = new_text();
    kiln_text_add(&title, text_of(names, ""));
    const char *previous = "";
    for (size_t i = 0; i < archs->count; i++) {
        const char *arch = archs->items[i];
        const char *name = text_of(names, arch);
        if (!*name)
            continue;
        kiln_text_format(&title, "%s%s", title.size ? ", " : "",
                         strcmp(name, previous) == 0 ? arch : program_title(name, arch));
        previous = name;
    }
    return finish_text(&title);
}

void print_github_ending(FILE *out, const results *all, const char *table)
{
    print_inert(out, table);
    const char *key = NULL;
    json_t *each = NULL;
    json_object_foreach (all->annotations, key, each)
        print_command(out, text_of(each, "start"),
                      shared_title(json_object_get(each, "names"), &all->args->archs),
                      text_of(each, "message"));
}
