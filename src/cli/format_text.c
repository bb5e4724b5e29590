/* Results for people: a line for each program, its messages, and a summary. */
#include "escape.h"
#include "results.h"
#include "terminal.h"

#include <stdlib.h>
#include <string.h>

enum { TAB_WIDTH = 4, CONTEXT_BYTES = 100 };

static const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

static void write_time(FILE *out, double milliseconds)
{
    if (milliseconds < 1000)
        fprintf(out, "%.*f ms", milliseconds < 10, milliseconds);
    else
        fprintf(out, "%.2f s", milliseconds / 1000);
}

/* Writes part of a source line that starts at `column`, and returns the column after it. */
static size_t write_source(FILE *out, const char *text, const char *end, size_t column)
{
    while (text < end) {
        const char *tab = memchr(text, '\t', (size_t)(end - text));
        column += write_escaped_bytes(out, text, (size_t)((tab ? tab : end) - text), ESCAPE_LINE);
        if (!tab)
            break;
        const size_t spaces = TAB_WIDTH - column % TAB_WIDTH;
        fprintf(out, "%*s", (int)spaces, "");
        column += spaces;
        text = tab + 1;
    }
    return column;
}

/* Moves `offset` back to where its UTF-8 character starts. */
static size_t character_start(const char *line, size_t offset)
{
    for (int i = 0; i < 3 && offset && ((unsigned char)line[offset] & 0xc0) == 0x80; i++)
        offset--;
    return offset;
}

/* A very long line is cut to what lies round the caret. */
static void write_source_line(FILE *out, const palette *colour, const clkiln_diagnostic *found)
{
    const char *line = found->source_line;
    const size_t length = strlen(line);
    size_t caret = found->column > 0 ? (size_t)found->column - 1 : 0;
    caret = character_start(line, caret < length ? caret : length);
    const size_t start = caret > CONTEXT_BYTES ? character_start(line, caret - CONTEXT_BYTES) : 0;
    const size_t end =
        length - caret > CONTEXT_BYTES ? character_start(line, caret + CONTEXT_BYTES) : length;

    const int margin = snprintf(NULL, 0, "%5d", found->line);
    fprintf(out, "%s%5d |%s %s", colour->dim, found->line, colour->plain, start ? "..." : "");
    const size_t column = write_source(out, line + start, line + caret, start ? strlen("...") : 0);
    write_source(out, line + caret, line + end, column);
    fputs(end < length ? "...\n" : "\n", out);
    if (found->column > 0)
        fprintf(out, "%s%*s |%s %*s%s^%s\n", colour->dim, margin, "", colour->plain, (int)column,
                "", colour->green, colour->plain);
}

static void write_diagnostic(FILE *out, const palette *colour, const clkiln_diagnostic *found)
{
    const char *tint = found->severity == CLKILN_SEVERITY_ERROR     ? colour->red
                       : found->severity == CLKILN_SEVERITY_WARNING ? colour->yellow
                                                                    : colour->cyan;
    if (*found->file) {
        fputs(colour->bold, out);
        write_escaped(out, found->file, ESCAPE_LINE);
        if (found->line > 0)
            fprintf(out, ":%d", found->line);
        if (found->line > 0 && found->column > 0)
            fprintf(out, ":%d", found->column);
        fprintf(out, ":%s ", colour->plain);
    }
    fprintf(out, "%s%s:%s ", tint, severity_name(found->severity), colour->plain);
    write_escaped(out, found->message, ESCAPE_LINE);
    fputc('\n', out);
    if (*found->source_line)
        write_source_line(out, colour, found);
}

static void write_lines(FILE *out, const char *text)
{
    write_escaped(out, text, ESCAPE_LINES);
    if (*text && text[strlen(text) - 1] != '\n')
        fputc('\n', out);
}

static void write_messages(FILE *out, const palette *colour, const clkiln_report *report)
{
    for (size_t i = 0; i < report->diagnostic_count; i++)
        write_diagnostic(out, colour, &report->diagnostics[i]);
    if (report->error.status == CLKILN_OK || diagnostics_explain(report))
        return;
    if (report->error.status != CLKILN_ERROR_CACHE && !failed_by_warnings(report))
        write_lines(out, report->log);
    fprintf(out, "%serror:%s ", colour->red, colour->plain);
    write_lines(out, report->error.message);
}

static void write_status_line(FILE *out, const palette *colour, const clkiln_report *report)
{
    const bool built = report->error.status == CLKILN_OK;
    const bool cached = report->origin == CLKILN_ORIGIN_CACHE;
    const char *state = !built ? "FAILED" : cached ? "cached" : "compiled";
    fprintf(out, "%s%-8s%s  ", built ? colour->green : colour->red, state, colour->plain);
    write_escaped(out, report->name, ESCAPE_LINE);
    if (built) {
        fprintf(out, "  %s%zu kernel%s, ", colour->dim, report->kernel_count,
                plural(report->kernel_count));
        write_time(out, report->milliseconds);
        fputs(*report->reason ? ", " : "", out);
        write_escaped(out, report->reason, ESCAPE_LINE);
        fputs(colour->plain, out);
    }
    fputc('\n', out);
}

static void write_new_notes(FILE *out, const palette *colour, results *all, const char *label,
                            const char *const *notes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (first_time(all->said, notes[i])) {
            fprintf(out, "%snote:%s %s", colour->cyan, colour->plain, label);
            write_lines(out, notes[i]);
        }
}

void write_text_program(FILE *out, const palette *colour, results *all, const clkiln_report *report)
{
    write_new_notes(out, colour, all, "in force: ", report->overrides, report->override_count);
    write_status_line(out, colour, report);
    capture messages;
    write_messages(capture_open(&messages), colour, report);
    if (*capture_close(&messages) && !first_time(all->said, messages.text))
        fprintf(out, "%10s%s(the same messages as an earlier program)%s\n", "", colour->dim,
                colour->plain);
    else
        fputs(messages.text, out);
    free(messages.text);
    write_new_notes(out, colour, all, "", report->notes, report->note_count);
}

void write_text_summary(FILE *out, const palette *colour, const results *all)
{
    const size_t total = all->compiled + all->cached + all->failed;
    fprintf(out, "%s%zu program%s, %zu kernel%s, ", colour->bold, total, plural(total),
            all->kernels, plural(all->kernels));
    write_time(out, all->milliseconds);
    fprintf(out, ":%s %zu compiled, %zu cached", colour->plain, all->compiled, all->cached);
    if (all->failed)
        fprintf(out, ", %s%zu failed%s", colour->red, all->failed, colour->plain);
    fputc('\n', out);
}
