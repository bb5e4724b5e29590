#include "source/lead_in.h"

#include "source/lexer.h"

#include <string.h>

/* How far the includes of one node have been followed. */
typedef struct cursor {
    size_t site, resolution;
} cursor;

static size_t site_count(const kiln_node *node)
{
    return node->file->content->scan.directives.count;
}

/* Returns NULL once the node has no more. */
static const kiln_node *next_included(const kiln_node *node, cursor *at)
{
    for (; at->site < site_count(node); *at = (cursor){at->site + 1, 0}) {
        const kiln_site *site = &node->sites[at->site];
        while (site->directive->kind == KILN_DIRECTIVE_INCLUDE &&
               at->resolution < site->resolutions.count) {
            const kiln_resolution *resolution = &site->resolutions.items[at->resolution++];
            if (resolution->outcome == KILN_FOUND)
                return resolution->node;
        }
    }
    return NULL;
}

/* This is a loop, since includes may nest more deeply than the stack allows. */
static void follow(const kiln_node *node, const kiln_node *main, const kiln_site **first,
                   cursor *cursors)
{
    while (node) {
        cursor *at = &cursors[node->index];
        const kiln_node *next = next_included(node, at);
        if (!next) {
            node = first[node->index] ? first[node->index]->node : NULL;
        } else if (next != main && !first[next->index]) {
            first[next->index] = &node->sites[at->site];
            node = next;
        }
    }
}

const kiln_site **kiln_first_includes(const kiln_snapshot *snapshot, kiln_arena *arena)
{
    const kiln_site **first = kiln_new(arena, snapshot->nodes.count, sizeof(const kiln_site *));
    cursor *cursors = kiln_new(arena, snapshot->nodes.count, sizeof *cursors);
    if (!first || !cursors)
        return NULL;
    for (size_t part = 0; part < KILN_PART_COUNT; part++)
        follow(snapshot->parts[part], snapshot->parts[KILN_PART_MAIN], first, cursors);
    return first;
}

typedef struct span {
    const char *start, *end;
} span;

typedef KILN_LIST(span) spans;

/* Each of `open` runs from an #if to the start of the branch that the line is in. */
static void track_conditionals(kiln_arena *arena, spans *open, span line)
{
    const kiln_token hash = kiln_lex(line.start);
    if (hash.kind != KILN_TOKEN_HASH)
        return;
    const kiln_token keyword = kiln_lex(hash.end);
    const char *name = kiln_unsplice(arena, keyword.start, keyword.end);
    if (kiln_has_word("if ifdef ifndef", name))
        (void)KILN_PUSH(arena, open, line);
    else if (open->count && kiln_has_word("else elif elifdef elifndef", name))
        open->items[open->count - 1].end = line.end;
    else if (open->count && strcmp(name, "endif") == 0)
        open->count--;
}

/* The last of them starts at the line of `until`. */
static spans spans_to_omit(kiln_arena *arena, const kiln_site *until, bool is_cpp)
{
    const kiln_bytes text = until->node->file->content->text;
    spans omitted = {0};
    const char *start = text.data, *end = NULL;
    for (; (end = kiln_line_end(text.data, start, is_cpp)) && end < until->directive->start;
         start = end + 1)
        track_conditionals(arena, &omitted, (span){start, end + 1});
    (void)KILN_PUSH(arena, &omitted, (span){start, text.data + text.size});
    return omitted;
}

/* Returns NULL if the directive must stay as it is written. */
static const char *included_path(const kiln_site *site)
{
    const kiln_directive *directive = site->directive;
    if (directive->kind != KILN_DIRECTIVE_INCLUDE || !directive->spelling ||
        !site->resolutions.count || site->resolutions.items[0].outcome != KILN_FOUND)
        return NULL;
    const char *path = site->resolutions.items[0].node->file->path;
    return *path && !strpbrk(path, "\"\r\n") ? path : NULL;
}

static void add_span(kiln_text *out, const kiln_node *node, span rest)
{
    for (size_t i = 0; i < site_count(node); i++) {
        const kiln_directive *directive = node->sites[i].directive;
        const char *path = included_path(&node->sites[i]);
        if (!path || directive->start < rest.start || directive->end > rest.end)
            continue;
        kiln_text_append(out, rest.start, (size_t)(directive->start - rest.start));
        kiln_text_format(out, "%s \"%s\"", directive->is_import ? "import" : "include", path);
        rest.start = directive->end;
    }
    kiln_text_append(out, rest.start, (size_t)(rest.end - rest.start));
}

void kiln_add_text_before(kiln_text *out, const kiln_node *node, const kiln_site *until,
                          bool is_cpp)
{
    const kiln_bytes text = node->file->content->text;
    const spans omitted = until ? spans_to_omit(out->arena, until, is_cpp) : (spans){0};
    const char *start = text.data;
    for (size_t i = 0; i < omitted.count; i++) {
        add_span(out, node, (span){start, omitted.items[i].start});
        start = omitted.items[i].end;
    }
    add_span(out, node, (span){start, text.data + text.size});
    /* The empty line absorbs a backslash at the end. */
    kiln_text_add(out, "\n\n");
}
