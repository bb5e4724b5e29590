#include "source/log.h"

#include "source/stage.h"

#include <stdlib.h>
#include <string.h>

typedef struct unstager {
    const kiln_rendering *rendering;
    const kiln_snapshot *snapshot;
    bool ignores_line_directives;
    kiln_text out;
    size_t copied_from; /* `out` is the log's own text from here on */
} unstager;

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

/* Where the line number starts, if one follows a file name here; else NULL. */
static const char *line_number_at(const char *at)
{
    static const char *const separators[] = {":", "(", "\", line "};
    for (size_t i = 0; i < KILN_COUNT(separators); i++)
        if (kiln_starts_with(at, separators[i]) && is_digit(at[strlen(separators[i])]))
            return at + strlen(separators[i]);
    return NULL;
}

/* A mark is met at a path's last part; what precedes it has been copied already. */
static void drop_staging_directory(unstager *state)
{
    kiln_text *out = &state->out;
    while (out->size > state->copied_from && kiln_is_stage_character(out->data[out->size - 1]))
        out->data[--out->size] = '\0';
}

/* Each of these three returns how far it has read, or NULL if its kind of name is not at `at`. */

static const char *take_staged_file(unstager *state, const char *at)
{
    if (!kiln_starts_with(at, KILN_FILE_MARK) || !is_digit(at[strlen(KILN_FILE_MARK)]))
        return NULL;
    char *end = NULL;
    const size_t index = strtoul(at + strlen(KILN_FILE_MARK), &end, 10);
    if (index >= state->snapshot->nodes.count || !kiln_starts_with(end, ".h"))
        return NULL;
    const kiln_node *node = state->snapshot->nodes.items[index];
    drop_staging_directory(state);
    kiln_text_add(&state->out, node->file->name);
    at = end + strlen(".h");
    const char *number = line_number_at(at);
    if (!number)
        return at;
    const size_t line = strtoul(number, &end, 10);
    kiln_text_append(&state->out, at, (size_t)(number - at));
    kiln_text_format(&state->out, "%zu",
                     line > kiln_lines_above(node) ? line - kiln_lines_above(node) : 1);
    return end;
}

static const char *take_link(unstager *state, const char *at)
{
    if (!kiln_starts_with(at, KILN_LINK_MARK) || !is_digit(at[strlen(KILN_LINK_MARK)]))
        return NULL;
    char *end = NULL;
    const size_t index = strtoul(at + strlen(KILN_LINK_MARK), &end, 10);
    if (index >= state->rendering->links.count || *end != '/')
        return NULL;
    const char *directory = state->rendering->links.items[index];
    drop_staging_directory(state);
    kiln_text_add(&state->out, directory);
    return !*directory || kiln_ends_with(directory, "/") ? end + 1 : end;
}

/* What drivers call the source string. A user's file may have such a name too. */
static size_t source_name_length(const unstager *state, const char *at)
{
    static const char *const names[] = {"<kernel>",         "input.cl",    "<source>",
                                        "<program source>", "BC-src-code", "<stdin>"};
    for (size_t i = 0; i < KILN_COUNT(names); i++) {
        if (!kiln_starts_with(at, names[i]))
            continue;
        for (size_t n = 0; !state->ignores_line_directives && n < state->snapshot->nodes.count; n++)
            if (strcmp(state->snapshot->nodes.items[n]->file->name, names[i]) == 0)
                return 0;
        return strlen(names[i]);
    }
    return 0;
}

static const char *take_source_name(unstager *state, const char *at)
{
    const size_t length = source_name_length(state, at);
    const char *number = length ? line_number_at(at + length) : NULL;
    if (!number)
        return NULL;
    char *end = NULL;
    const size_t line = strtoul(number, &end, 10);
    kiln_segment segment = {1, KILN_OWN_NAME, 1};
    for (size_t i = 0; i < state->rendering->segments.count; i++)
        if (state->rendering->segments.items[i].first_line <= line)
            segment = state->rendering->segments.items[i];
    kiln_text_add(&state->out, segment.name);
    kiln_text_append(&state->out, at + length, (size_t)(number - at) - length);
    kiln_text_format(&state->out, "%zu", line + segment.named_line - segment.first_line);
    return end;
}

static void unstage_line(unstager *state, const char *start, const char *end)
{
    state->copied_from = state->out.size;
    for (const char *at = start; at < end;) {
        const char *after = NULL;
        if (at == start || at[-1] == ' ' || at[-1] == '=' || at[-1] == '"')
            after = take_source_name(state, at);
        else if (at[-1] == '/' && !(after = take_staged_file(state, at)))
            after = take_link(state, at);
        if (after)
            state->copied_from = state->out.size;
        else
            kiln_text_append(&state->out, at, 1);
        at = after ? after : at + 1;
    }
}

/* Steps through clkiln's own source and forwarding files say nothing to the user. */
static bool is_own_include_step(const char *line)
{
    static const char lead[] = "In file included from ";
    return kiln_starts_with(line, lead) &&
           (kiln_starts_with(line + strlen(lead), KILN_OWN_NAME) || strstr(line, "/clkiln-stage-"));
}

kiln_bytes kiln_log_unstage(kiln_arena *arena, const char *log, const kiln_rendering *rendering,
                            const kiln_snapshot *snapshot, bool driver_ignores_line_directives)
{
    unstager state = {rendering, snapshot, driver_ignores_line_directives, {.arena = arena}, 0};
    if (!log[strspn(log, " \t\r\n")])
        return kiln_bytes_of("");
    while (*log) {
        const char *end = kiln_find_or_end(log, '\n');
        end += *end != '\0';
        const size_t line_start = state.out.size;
        unstage_line(&state, log, end);
        if (state.out.data && is_own_include_step(state.out.data + line_start)) {
            state.out.size = line_start;
            state.out.data[line_start] = '\0';
        }
        log = end;
    }
    return kiln_text_bytes(&state.out);
}
