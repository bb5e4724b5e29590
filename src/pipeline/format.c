/* A report's messages as text for people. The formatter allocates nothing, so it cannot fail. */
#include "pipeline/format.h"

#include "os/character.h"
#include "source/log.h"

#include <limits.h>
#include <string.h>

enum { TAB_WIDTH = 4, CONTEXT_BYTES = 100 };

static const char bold[] = "\033[1m", dim[] = "\033[2m", green[] = "\033[1;32m",
                  plain[] = "\033[0m";
static const struct {
    const char *name;
    const char *colour;
} severities[] = {[CLKILN_SEVERITY_ERROR] = {"error", "\033[1;31m"},
                  [CLKILN_SEVERITY_WARNING] = {"warning", "\033[1;33m"},
                  [CLKILN_SEVERITY_NOTE] = {"note", "\033[1;36m"}};

typedef struct writer {
    const clkiln_report *report;
    bool has_colour;
    char *text;
    size_t capacity;
    size_t length; /* it goes on counting once the text is full */
    size_t diagnostics_written;
} writer;

const char *clkiln_severity_name(clkiln_severity severity)
{
    return (size_t)severity < KILN_COUNT(severities) ? severities[severity].name : "unknown";
}

/* Returns how many bytes the text takes. */
KILN_PRINTF(2, 3)
static size_t put(writer *out, const char *format, ...)
{
    const size_t room = out->length < out->capacity ? out->capacity - out->length : 0;
    va_list arguments;
    va_start(arguments, format);
    const int size = vsnprintf(room ? out->text + out->length : NULL, room, format, arguments);
    va_end(arguments);
    out->length += (size_t)size;
    return (size_t)size;
}

static const char *colour(const writer *out, const char *sequence)
{
    return out->has_colour ? sequence : "";
}

/* Writes any bytes as printable text on one line, from `column`. Returns the column after them. */
static size_t put_escaped(writer *out, const char *text, size_t size, size_t column)
{
    for (size_t at = 0; at < size;) {
        const kiln_character next = kiln_character_read(text + at, size - at);
        if (next.code == '\t') {
            column += put(out, "%*s", (int)(TAB_WIDTH - column % TAB_WIDTH), "");
        } else if (*next.escape) {
            column += put(out, "%s", next.escape);
        } else {
            put(out, "%.*s", (int)next.size, text + at);
            column += kiln_character_columns(next.code);
        }
        at += next.size;
    }
    return column;
}

static void put_text(writer *out, const char *text)
{
    put_escaped(out, text, strlen(text), 0);
}

static void put_line(writer *out, kiln_bytes line)
{
    put_escaped(out, line.data, line.size, 0);
    put(out, "\n");
}

static void put_error_message(writer *out)
{
    const char *rest = out->report->error.message;
    do
        put_line(out, kiln_take_line(&rest));
    while (*rest);
}

static void put_severity(writer *out, clkiln_severity severity)
{
    put(out, "%s%s:%s ", colour(out, severities[severity].colour), severities[severity].name,
        colour(out, plain));
}

static void put_place(writer *out, const clkiln_diagnostic *found)
{
    put(out, "%s", colour(out, bold));
    put_text(out, kiln_diagnostic_file(out->report, found));
    if (found->line > 0)
        put(out, ":%d", found->line);
    if (found->line > 0 && found->column > 0)
        put(out, ":%d", found->column);
    put(out, ":%s ", colour(out, plain));
}

static void put_caret(writer *out, size_t margin, size_t column)
{
    put(out, "%s%*s |%s ", colour(out, dim), (int)margin, "", colour(out, plain));
    put(out, "%*s%s^%s\n", (int)column, "", colour(out, green), colour(out, plain));
}

/* Moves `offset` back to where its UTF-8 character starts. */
static size_t character_start(const char *line, size_t offset)
{
    for (int i = 0; i < 3 && offset && ((unsigned char)line[offset] & 0xc0) == 0x80; i++)
        offset--;
    return offset;
}

/* A very long line is cut down to the part around the caret. */
static void put_source_line(writer *out, const clkiln_diagnostic *found)
{
    const char *line = found->source_line;
    const size_t length = strlen(line);
    size_t caret = found->column > 0 ? (size_t)found->column - 1 : 0;
    caret = character_start(line, caret < length ? caret : length);
    const size_t start = caret > CONTEXT_BYTES ? character_start(line, caret - CONTEXT_BYTES) : 0;
    const size_t end =
        length - caret > CONTEXT_BYTES ? character_start(line, caret + CONTEXT_BYTES) : length;
    const char *ellipsis = start ? "..." : "";

    put(out, "%s", colour(out, dim));
    const size_t margin = put(out, "%5d", found->line);
    put(out, " |%s %s", colour(out, plain), ellipsis);
    const size_t column = put_escaped(out, line + start, caret - start, strlen(ellipsis));
    put_escaped(out, line + caret, end - caret, column);
    put(out, end < length ? "...\n" : "\n");
    if (found->column > 0)
        put_caret(out, margin, column);
}

/* Writes those before the index `end` that are not written yet, and the notes that follow them. */
static void put_diagnostics(writer *out, size_t end)
{
    for (; out->diagnostics_written < out->report->diagnostic_count; out->diagnostics_written++) {
        const clkiln_diagnostic *found = &out->report->diagnostics[out->diagnostics_written];
        if (out->diagnostics_written >= end && found->severity != CLKILN_SEVERITY_NOTE)
            return;
        if (*found->file)
            put_place(out, found);
        put_severity(out, found->severity);
        put_line(out, kiln_bytes_of(found->message));
        if (*found->source_line)
            put_source_line(out, found);
    }
}

/* The diagnostic whose message ends this line of the log, or NULL. The search starts with the next
 * one to be written, and goes round, since PoCL repeats its warnings. */
static const clkiln_diagnostic *diagnostic_of(const writer *out, kiln_bytes line)
{
    const size_t count = out->report->diagnostic_count;
    for (size_t i = 0; i < count; i++) {
        const clkiln_diagnostic *each =
            &out->report->diagnostics[(out->diagnostics_written + i) % count];
        const size_t size = strlen(each->message);
        if (size + 2 <= line.size && memcmp(line.data + line.size - size - 2, ": ", 2) == 0 &&
            memcmp(line.data + line.size - size, each->message, size) == 0)
            return each;
    }
    return NULL;
}

/* The log in its own order, with our form of each diagnostic and of the source that it quotes. */
static void put_log(writer *out)
{
    bool has_quoted = false;
    for (const char *rest = out->report->log; *rest;) {
        const kiln_bytes line = kiln_take_line(&rest);
        const bool is_quote = kiln_log_find_caret(rest);
        const clkiln_diagnostic *found = is_quote ? NULL : diagnostic_of(out, line);
        if (found)
            put_diagnostics(out, (size_t)(found - out->report->diagnostics) + 1);
        else if (is_quote && has_quoted)
            kiln_take_line(&rest);
        else if (line.size)
            put_line(out, line);
        has_quoted = found && *found->source_line;
    }
    put_diagnostics(out, SIZE_MAX);
}

static void put_whole(writer *out)
{
    if (out->report->error.status != CLKILN_OK) {
        put_text(out, out->report->name);
        put(out, ": ");
        put_error_message(out);
    }
    put_log(out);
}

static void put_brief(writer *out)
{
    const clkiln_error *error = &out->report->error;
    const bool is_rejected = error->status == CLKILN_ERROR_COMPILE;
    const bool needs_message =
        error->status != CLKILN_OK && !((is_rejected || error->status == CLKILN_ERROR_RESOURCES) &&
                                        kiln_first_diagnostic(out->report, CLKILN_SEVERITY_ERROR));
    /* The compiler succeeded, and then either storing failed or warnings counted as errors. */
    const bool has_compiled = error->status == CLKILN_ERROR_CACHE ||
                              (is_rejected && !error->driver_code && out->report->diagnostic_count);
    if (needs_message && !has_compiled)
        put_log(out);
    put_diagnostics(out, SIZE_MAX);
    if (needs_message) {
        put_severity(out, CLKILN_SEVERITY_ERROR);
        put_error_message(out);
    }
}

size_t clkiln_report_format(const clkiln_report *report, unsigned flags, char *text,
                            size_t capacity)
{
    writer out = {.report = report,
                  .has_colour = flags & CLKILN_FORMAT_COLOR,
                  .text = text,
                  .capacity = text ? KILN_MIN(capacity, INT_MAX) : 0};
    if (out.capacity)
        *text = '\0';
    if (!report)
        put(&out, "there is no report: out of memory\n");
    else if (flags & CLKILN_FORMAT_BRIEF)
        put_brief(&out);
    else
        put_whole(&out);
    return out.length;
}

const clkiln_diagnostic *kiln_first_diagnostic(const clkiln_report *report,
                                               clkiln_severity severity)
{
    for (size_t i = 0; i < report->diagnostic_count; i++)
        if (report->diagnostics[i].severity == severity)
            return &report->diagnostics[i];
    return NULL;
}

const char *kiln_diagnostic_file(const clkiln_report *report, const clkiln_diagnostic *diagnostic)
{
    return strcmp(diagnostic->file, "<string>") == 0 ? report->name : diagnostic->file;
}
