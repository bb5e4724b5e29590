#include "source/log.h"

#include "base/files.h"
#include "source/stage.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef struct unstager {
    const kiln_rendering *rendering;
    const kiln_snapshot *snapshot;
    bool ignores_line_directives;
    kiln_text out;
    size_t copied_from; /* `out` is the log's own text from here on */
} unstager;

static void take_back_stage(unstager *state)
{
    kiln_text *out = &state->out;
    while (out->size > state->copied_from && kiln_is_stage_character(out->data[out->size - 1]))
        out->data[--out->size] = '\0';
}

/* Reads `mark`, an index below `count`, and `suffix`, and returns what follows them, or NULL.
 * The staging directory before the mark has been copied already, so it is taken back. */
static const char *take_mark(unstager *state, const char *at, const char *mark, size_t count,
                             const char *suffix, size_t *index)
{
    const char *digits = kiln_after(at, mark);
    if (!digits || !isdigit((unsigned char)*digits))
        return NULL;
    char *end = NULL;
    *index = strtoul(digits, &end, 10);
    if (*index >= count || !kiln_starts_with(end, suffix))
        return NULL;
    take_back_stage(state);
    return end + strlen(suffix);
}

/* Each of these returns how far it has read, or NULL if its kind of name is not at `at`. */

static const char *take_staged_file(unstager *state, const char *at)
{
    size_t index = 0;
    at = take_mark(state, at, KILN_FILE_MARK, state->snapshot->nodes.count, ".h", &index);
    if (!at)
        return NULL;
    const kiln_node *node = state->snapshot->nodes.items[index];
    kiln_text_add(&state->out, node->file->name);
    const char *number = kiln_log_find_line_number(at);
    if (!number)
        return at;
    char *end = NULL;
    const size_t line = strtoul(number, &end, 10);
    kiln_text_format(&state->out, "%.*s%zu", (int)(number - at), at,
                     line > kiln_lines_above(node) ? line - kiln_lines_above(node) : 1);
    return end;
}

static const char *take_link(unstager *state, const char *at)
{
    size_t index = 0;
    at = take_mark(state, at, KILN_LINK_MARK, state->rendering->links.count, "/", &index);
    if (!at)
        return NULL;
    const char *directory = state->rendering->links.items[index];
    kiln_text_add(&state->out, directory);
    /* The slash after the link is copied only if it is needed. */
    return !*directory || kiln_ends_with(directory, "/") ? at : at - 1;
}

/* Past `folder` and the separator after it, however the compiler spells those; else NULL. */
static const char *after_folder(const char *at, const char *folder)
{
    for (; *folder; at++, folder++)
        if (*at != *folder && !(*folder == '/' && kiln_is_separator(*at)))
            return NULL;
    return folder[-1] == '/' ? at : kiln_is_separator(*at) ? at + 1 : NULL;
}

/* The staging directory may lie within a folder of the user's. */
static bool leads_into_stage(const char *path)
{
    for (; kiln_is_stage_character(*path); path++)
        if (kiln_starts_with(path, "clkiln-stage-"))
            return true;
    return false;
}

/* A target within the staging directory is relative, and any other starts a word. One may lie
 * within another, so the longest counts. */
static const char *take_link_target(unstager *state, const char *at, bool is_in_stage)
{
    const kiln_strings *targets = &state->rendering->link_targets;
    const char *end = at, *shown = NULL;
    for (size_t i = 0; i < targets->count; i++) {
        const char *target = targets->items[i];
        const bool fits = *target && kiln_path_is_absolute(target) != is_in_stage;
        const char *after = fits ? after_folder(at, target) : NULL;
        if (after && after > end) {
            end = after;
            shown = state->rendering->links.items[i];
        }
    }
    if (!shown || leads_into_stage(end))
        return NULL;
    if (is_in_stage)
        take_back_stage(state);
    kiln_text_format(&state->out, "%s%s", shown, !*shown || kiln_ends_with(shown, "/") ? "" : "/");
    return end;
}

/* A user's file may have that name too. */
static const char *after_source_name(const unstager *state, const char *at)
{
    const char *end = kiln_log_after_source_name(at);
    for (size_t n = 0; end && !state->ignores_line_directives && n < state->snapshot->nodes.count;
         n++)
        if (kiln_bytes_equal((kiln_bytes){at, (size_t)(end - at)},
                             state->snapshot->nodes.items[n]->file->name))
            return NULL;
    return end;
}

static const char *take_source_name(unstager *state, const char *at)
{
    at = after_source_name(state, at);
    const char *number = at ? kiln_log_find_line_number(at) : NULL;
    if (!number)
        return NULL;
    char *end = NULL;
    const size_t line = strtoul(number, &end, 10);
    kiln_segment segment = {1, KILN_OWN_NAME, 1};
    for (size_t i = 0; i < state->rendering->segments.count; i++)
        if (state->rendering->segments.items[i].first_line <= line)
            segment = state->rendering->segments.items[i];
    kiln_text_format(&state->out, "%s%.*s%zu", segment.name, (int)(number - at), at,
                     line + segment.named_line - segment.first_line);
    return end;
}

static const char *take_first_part(unstager *state, const char *at)
{
    const char *end = take_source_name(state, at);
    return end ? end : take_link_target(state, at, false);
}

static const char *take_later_part(unstager *state, const char *at)
{
    const char *end = take_staged_file(state, at);
    end = end ? end : take_link(state, at);
    return end ? end : take_link_target(state, at, true);
}

static void unstage_line(unstager *state, const char *start, const char *end)
{
    state->copied_from = state->out.size;
    for (const char *at = start; at < end;) {
        const char *after = NULL;
        if (at == start || at[-1] == ' ' || at[-1] == '=' || at[-1] == '"')
            after = take_first_part(state, at);
        else if (kiln_is_separator(at[-1]))
            after = take_later_part(state, at);
        if (after)
            state->copied_from = state->out.size;
        else
            kiln_text_append(&state->out, at, 1);
        at = after ? after : at + 1;
    }
}

/* Include steps through clkiln's own source and forwarding files mean nothing to the user. */
static bool is_own_include_step(const char *line)
{
    const char *includer = kiln_after(line, KILN_LOG_INCLUDED_FROM);
    const char *stage = includer ? strstr(includer, "clkiln-stage-") : NULL;
    return includer &&
           (kiln_starts_with(includer, KILN_OWN_NAME) || (stage && kiln_is_separator(stage[-1])));
}

kiln_bytes kiln_log_unstage(kiln_arena *arena, const char *log, const kiln_rendering *rendering,
                            const kiln_snapshot *snapshot, bool driver_ignores_line_directives)
{
    unstager state = {rendering, snapshot, driver_ignores_line_directives, {.arena = arena}, 0};
    if (!log[strspn(log, " \t\r\n")])
        return kiln_bytes_of("");
    while (*log) {
        const char *line = kiln_take_line(&log).data;
        const size_t line_start = state.out.size;
        unstage_line(&state, line, log);
        if (state.out.data && is_own_include_step(state.out.data + line_start)) {
            state.out.size = line_start;
            state.out.data[line_start] = '\0';
        }
    }
    return kiln_text_bytes(&state.out);
}
