#include "base/files.h"
#include "source/log.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

typedef struct known_file {
    const char *path;
    KILN_LIST(kiln_bytes) lines; /* filled on first use */
    const char *unread;          /* the text that is not in `lines` yet */
} known_file;

typedef struct parser {
    kiln_arena *arena;
    kiln_map files;             /* by name and by path */
    known_file *unnamed_source; /* that of a verbatim build, which no #line names */
    kiln_map seen_lines;
    kiln_text text;
    kiln_parsed_log result;
} parser;

typedef struct location {
    kiln_bytes name;
    int line;
    int column;
    const char *end;
} location;

/* Past the number at `at`, which may be NULL; NULL if there is none. */
static const char *take_number(const char *at, int *number)
{
    if (!at || !isdigit((unsigned char)*at))
        return NULL;
    char *end = NULL;
    const long value = strtol(at, &end, 10);
    *number = value < INT_MAX ? (int)value : INT_MAX;
    return end;
}

const char *kiln_log_find_line_number(const char *at)
{
    const char *number = *at == ':' || *at == '(' ? at + 1 : kiln_after(at, "\", line ");
    return number && isdigit((unsigned char)*number) ? number : NULL;
}

/* Past ":7:3", ":7", "(7)" or "\", line 7" at `at`; else NULL. */
static const char *take_position(const char *at, location *place)
{
    const char *end = take_number(kiln_log_find_line_number(at), &place->line);
    if (!end || (*at == '(' && *end != ')'))
        return NULL;
    end += *at == '(';
    const char *column_end = *at == ':' ? take_number(kiln_after(end, ":"), &place->column) : NULL;
    end = column_end ? column_end : end;
    return *end == ':' || *end == '>' || kiln_starts_with(end, " <") ? end : NULL;
}

/* A compiler may join a path with the system's own separator. */
static known_file *known_as(const parser *state, kiln_bytes name)
{
    known_file *known = kiln_map_get(&state->files, name);
    if (known || !kiln_path_separators[1])
        return known;
    const char *path =
        kiln_path_with_slashes(state->arena, kiln_copy_bytes(state->arena, name).data);
    return kiln_map_get(&state->files, kiln_bytes_of(path));
}

/* A name may hold what looks like a position, so a file that we know is preferred. */
static bool take_location(const parser *state, const char *start, location *place)
{
    start += *start == '"';
    for (const char *at = start; *at && at - start <= KILN_LONGEST_PATH; at++) {
        location candidate = {.name = {start, (size_t)(at - start)}};
        candidate.end = at > start ? take_position(at, &candidate) : NULL;
        const bool is_known = candidate.end && known_as(state, candidate.name);
        if (is_known || (candidate.end && !place->end))
            *place = candidate;
        if (is_known)
            break;
    }
    return place->end;
}

/* Past "error: ", "warning #177-D: ", "error   : " and their like; else NULL. */
static const char *take_severity(const char *at, clkiln_severity *severity)
{
    static const struct {
        const char *word;
        clkiln_severity severity;
    } words[] = {{"error", CLKILN_SEVERITY_ERROR},
                 {"fatal error", CLKILN_SEVERITY_ERROR},
                 {"catastrophic error", CLKILN_SEVERITY_ERROR},
                 {"ptxas error", CLKILN_SEVERITY_ERROR},
                 {"ptxas fatal", CLKILN_SEVERITY_ERROR},
                 {"warning", CLKILN_SEVERITY_WARNING},
                 {"ptxas warning", CLKILN_SEVERITY_WARNING},
                 {"note", CLKILN_SEVERITY_NOTE},
                 {"remark", CLKILN_SEVERITY_NOTE}};
    for (size_t i = 0; i < KILN_COUNT(words); i++) {
        const char *end = kiln_after(at, words[i].word);
        if (!end)
            continue;
        end += strspn(end, " #0123456789-D");
        *severity = words[i].severity;
        return *end == ':' ? end + 1 + strspn(end + 1, " ") : NULL;
    }
    return NULL;
}

static const char *source_line(parser *state, known_file *known, int line)
{
    while (*known->unread && !state->arena->failed)
        (void)KILN_PUSH(state->arena, &known->lines, kiln_take_line(&known->unread));
    if (line < 1 || (size_t)line > known->lines.count)
        return "";
    /* Cut short, as generated code may be one huge line with many warnings. */
    enum { LONGEST_LINE = 2000 };
    const kiln_bytes whole = known->lines.items[line - 1];
    return kiln_format(state->arena, "%.*s", (int)KILN_MIN(whole.size, LONGEST_LINE), whole.data);
}

const char *kiln_log_after_source_name(const char *at)
{
    static const char *const names[] = {"<kernel>",         "input.cl",    "<source>",
                                        "<program source>", "BC-src-code", "<stdin>"};
    const char *end = NULL;
    for (size_t i = 0; !end && i < KILN_COUNT(names); i++)
        end = kiln_after(at, names[i]);
    return end;
}

/* PoCL and ROCm put the source into a temporary file, and Intel's drivers number it. */
static bool names_the_source(const char *name)
{
    const char *base = kiln_path_base(name);
    return kiln_log_after_source_name(name) || kiln_starts_with(base, "tempfile_") ||
           kiln_starts_with(base, "CompileSource") || (*name && !name[strspn(name, "0123456789")]);
}

static known_file *find_file(const parser *state, kiln_bytes name)
{
    known_file *known = known_as(state, name);
    if (known || !state->unnamed_source)
        return known;
    const char *tidy = kiln_path_tidy(state->arena, kiln_copy_bytes(state->arena, name).data, NULL);
    known = kiln_map_get(&state->files, kiln_bytes_of(tidy));
    return !known && names_the_source(tidy) ? state->unnamed_source : known;
}

static const char *shown_name(const parser *state, kiln_bytes name)
{
    const known_file *known = find_file(state, name);
    if (known && *known->path)
        return known->path;
    const char *given = kiln_copy_bytes(state->arena, name).data;
    return known ? kiln_path_with_slashes(state->arena, given) : given;
}

static void add_diagnostic(parser *state, const location *place, clkiln_severity severity,
                           const char *message)
{
    known_file *known = find_file(state, place->name);
    (void)KILN_PUSH(state->arena, &state->result.diagnostics,
                    (clkiln_diagnostic){shown_name(state, place->name), place->line, place->column,
                                        severity, message,
                                        known ? source_line(state, known, place->line) : ""});
}

/* Copies the line from `*done` to the end of the place's name, with the user's path for it. */
static void show_place(parser *state, const char **done, const location *place)
{
    kiln_text_append(&state->text, *done, (size_t)(place->name.data - *done));
    kiln_text_add(&state->text, shown_name(state, place->name));
    *done = place->name.data + place->name.size;
}

/* PoCL repeats warnings. */
static bool is_new(parser *state, const char *line, clkiln_severity severity)
{
    const bool was_seen = kiln_map_get(&state->seen_lines, kiln_bytes_of(line));
    kiln_map_set(state->arena, &state->seen_lines, kiln_bytes_of(line), state);
    return !was_seen || severity == CLKILN_SEVERITY_NOTE;
}

/* PoCL writes "error: file:7:3 <Spelling=file:1:9>: message"; the others "file:7:3: error: ...". */
static void parse_line(parser *state, const char *line)
{
    clkiln_severity severity = CLKILN_SEVERITY_NOTE;
    const char *message = take_severity(line, &severity);
    const char *start = message ? message : kiln_after(line, KILN_LOG_INCLUDED_FROM);
    const char *done = line;
    location place = {.name = {"", 0}};
    location macro = {0};
    if (take_location(state, start ? start : line, &place)) {
        show_place(state, &done, &place);
        const char *spelling = kiln_after(place.end, " <Spelling=");
        if (spelling && take_location(state, spelling, &macro))
            show_place(state, &done, &macro);
        const char *rest = macro.end ? macro.end : place.end;
        rest += strspn(rest, ">: ");
        message = message ? rest : take_severity(rest, &severity);
    }
    kiln_text_add(&state->text, done);
    /* Intel's CPU runtime counts the instructions of every kernel in a remark without a location.
     */
    const bool is_chatter =
        severity == CLKILN_SEVERITY_NOTE && kiln_bytes_equal(place.name, "<unknown>");
    if (!message || is_chatter || !is_new(state, line, severity))
        return;
    add_diagnostic(state, &place, severity, message);
    if (macro.end && find_file(state, macro.name))
        add_diagnostic(state, &macro, CLKILN_SEVERITY_NOTE, "expanded from here");
}

const char *kiln_log_find_caret(const char *at)
{
    const size_t size = strspn(at, " \t~^|");
    return !at[size] || at[size] == '\n' || at[size] == '\r' ? memchr(at, '^', size) : NULL;
}

/* NVRTC gives no column, but quotes the line, indented, with a caret below. */
static void take_column(parser *state, const char *excerpt, size_t caret)
{
    if (!state->result.diagnostics.count)
        return;
    clkiln_diagnostic *last = &state->result.diagnostics.items[state->result.diagnostics.count - 1];
    const size_t indent = strspn(excerpt, " \t");
    const size_t own_indent = strspn(last->source_line, " \t");
    if (!last->column && caret >= indent && caret < strlen(excerpt) &&
        strncmp(excerpt + indent, last->source_line + own_indent, caret - indent + 1) == 0)
        last->column = (int)(own_indent + caret - indent) + 1;
}

/* NVRTC follows an error in a template with `instantiation of "f<int>" at line 7 of file`. */
static void take_instantiation(parser *state, const char *line)
{
    static const char at_line[] = "\" at line ";
    const char *message = strstr(line, "instantiation of ");
    const char *end = message ? strstr(message, at_line) : NULL;
    location place = {0};
    const char *name = kiln_after(take_number(kiln_after(end, at_line), &place.line), " of ");
    place.name = kiln_bytes_of(name);
    if (name && known_as(state, place.name))
        add_diagnostic(state, &place, CLKILN_SEVERITY_NOTE,
                       kiln_format(state->arena, "%.*s", (int)(end + 1 - message), message));
}

static void index_files(parser *state, const kiln_snapshot *snapshot)
{
    known_file *known = kiln_new(state->arena, snapshot->nodes.count, sizeof *known);
    for (size_t i = snapshot->nodes.count; known && i-- > 0;) {
        const kiln_file *file = snapshot->nodes.items[i]->file;
        known[i] = (known_file){.path = file->path, .unread = file->content->text.data};
        kiln_map_set(state->arena, &state->files, kiln_bytes_of(file->name), &known[i]);
        if (*file->path)
            kiln_map_set(state->arena, &state->files, kiln_bytes_of(file->path), &known[i]);
    }
    if (known && snapshot->verbatim && snapshot->parts[KILN_PART_MAIN]) {
        state->unnamed_source = &known[snapshot->parts[KILN_PART_MAIN]->index];
        state->unnamed_source->path = snapshot->parts[KILN_PART_MAIN]->file->name;
    }
}

kiln_parsed_log kiln_log_parse(kiln_arena *arena, const char *log, const kiln_snapshot *snapshot)
{
    parser state = {.arena = arena, .text = {.arena = arena}};
    if (*log)
        index_files(&state, snapshot);
    while (*log) {
        kiln_bytes bytes = kiln_take_line(&log);
        bytes.size -= bytes.size && bytes.data[bytes.size - 1] == '\r';
        const char *line = kiln_copy_bytes(arena, bytes).data;
        /* Quoted source may look like anything, a diagnostic too. */
        const char *caret = kiln_log_find_caret(log);
        if (caret) {
            take_column(&state, line, (size_t)(caret - log));
            kiln_text_add(&state.text, line);
        } else {
            parse_line(&state, line);
            take_instantiation(&state, line);
        }
        kiln_text_add(&state.text, "\n");
    }
    state.result.text = kiln_text_bytes(&state.text).data;
    return state.result;
}
