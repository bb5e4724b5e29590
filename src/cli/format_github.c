/* Results for GitHub Actions: the text for people, and a workflow command for each diagnostic. */
#include "escape.h"
#include "results.h"
#include "terminal.h"

#include <stdlib.h>
#include <string.h>

/* The runner obeys a line that starts with "::" after any white space, or that holds "##[". */
static void print_inert(const char *text)
{
    for (const char *at = text; *at; at++) {
        if (at == text || at[-1] == '\n')
            fputs("| ", stdout);
        if (*at == '[' && at - text >= 2 && strncmp(at - 2, "##", 2) == 0)
            fputs("\\x5b", stdout);
        else
            putchar(*at);
    }
}

/* GitHub places an annotation by its path in the repository. */
static void write_repository_path(FILE *out, const char *file)
{
    const char *workspace = getenv("GITHUB_WORKSPACE");
    char *top = realpath(workspace && *workspace ? workspace : ".", NULL);
    char *real = realpath(file, NULL);
    const size_t length = top ? strlen(top) : 0;
    const bool inside = top && real && strncmp(real, top, length) == 0 && real[length] == '/';
    write_escaped(out, inside ? real + length + 1 : file, ESCAPE_GITHUB_PROPERTY);
    free(real);
    free(top);
}

/* Up to its title, which is left out so that programs with the same diagnostic share one. */
static const char *command_start(const clkiln_diagnostic *found, bool warnings_fail)
{
    capture start;
    FILE *out = capture_open(&start);
    const bool is_error = found->severity == CLKILN_SEVERITY_ERROR || warnings_fail;
    fputs(is_error ? "::error " : "::warning ", out);
    if (*found->file && *found->file != '<') {
        fputs("file=", out);
        write_repository_path(out, found->file);
        if (found->line > 0)
            fprintf(out, ",line=%d", found->line);
        if (found->line > 0 && found->column > 0)
            fprintf(out, ",col=%d", found->column);
        fputc(',', out);
    }
    return own(capture_close(&start));
}

static void print_command(const char *start, const char *title, const char *message)
{
    printf("%stitle=", start);
    write_escaped(stdout, title, ESCAPE_GITHUB_PROPERTY);
    fputs("::", stdout);
    write_escaped(stdout, message, ESCAPE_GITHUB_MESSAGE);
    putchar('\n');
}

void print_github_error(const char *title, const char *message)
{
    print_command("::error ", title, message);
}

/* Notes get no annotation, since GitHub shows only ten of a kind for a step. */
void print_github_program(results *all, const clkiln_report *report)
{
    capture text;
    write_text_program(capture_open(&text), palette_for(stdout), all, report);
    print_inert(capture_close(&text));
    free(text.text);

    const bool warnings_fail = all->args->settings.request.flags & CLKILN_WARNINGS_AS_ERRORS;
    for (size_t i = 0; i < report->diagnostic_count; i++) {
        const clkiln_diagnostic *found = &report->diagnostics[i];
        if (found->severity == CLKILN_SEVERITY_NOTE)
            continue;
        const char *start = command_start(found, warnings_fail);
        if (first_time(all->said, format_text("%s%s", start, found->message)))
            print_command(start, report->name, found->message);
    }
    if (report->error.status != CLKILN_OK && !diagnostics_explain(report) &&
        !failed_by_warnings(report))
        print_github_error(report->name, format_text("%s%s%s", report->error.message,
                                                     *report->log ? "\n" : "", report->log));
}
