/* Results for GitHub Actions: the text for people, and a workflow command for each diagnostic. */
#include "escape.h"
#include "os/path.h"
#include "paths.h"
#include "results.h"

#include <stdlib.h>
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
    const char *workspace = getenv("GITHUB_WORKSPACE");
    const char *top = real_directory(workspace && *workspace ? workspace : ".");
    const char *real = real_path(file);
    const char *inside = top && real ? kiln_path_under(real, top) : NULL;
    return inside ? inside : file;
}

/* Returns a command up to its title. Programs with the same diagnostic differ only in the title. */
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

/* Returns whether one of the annotations gives the reason that the source was rejected. Notes get
 * no annotation, because GitHub shows only ten of each kind for a step. */
static bool print_annotations(FILE *out, results *all, const clkiln_report *report)
{
    const bool warnings_fail = all->args->settings.request.flags & CLKILN_WARNINGS_AS_ERRORS;
    bool gives_reason = false;
    for (size_t i = 0; i < report->diagnostic_count; i++) {
        const clkiln_diagnostic *found = &report->diagnostics[i];
        if (found->severity == CLKILN_SEVERITY_NOTE)
            continue;
        const bool is_error = found->severity == CLKILN_SEVERITY_ERROR;
        const char *start = command_start(found, is_error || warnings_fail);
        if (first_time(all->printed, format_text("%s%s", start, found->message)))
            print_command(out, start, report->name, found->message);
        gives_reason |= is_error || !report->error.driver_code;
    }
    return gives_reason && report->error.status == CLKILN_ERROR_COMPILE;
}

void print_github_program(FILE *out, results *all, const clkiln_report *report)
{
    kiln_text text = new_text();
    append_text_program(&text, palette_for(out), all, report);
    print_inert(out, finish_text(&text));
    if (!print_annotations(out, all, report) && report->error.status != CLKILN_OK)
        print_command(
            out, "::error ", report->name,
            format_text("%s%s%s", report->error.message, *report->log ? "\n" : "", report->log));
}
