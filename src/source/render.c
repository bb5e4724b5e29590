#include "source/render.h"

#include "base/files.h"
#include "source/decode.h"
#include "source/includes.h"
#include "source/missing.h"

#include <string.h>

typedef struct renderer {
    kiln_rendering *out;
    const kiln_snapshot *snapshot;
    kiln_arena *arena;
    const char **staged_names; /* by node; NULL when everything is pasted into the source */
    kiln_text source;
    size_t counted_bytes; /* of `source`, and the lines in them */
    size_t counted_lines;
} renderer;

static size_t count_lines(const char *start, const char *end)
{
    size_t lines = 0;
    for (; start < end && (start = memchr(start, '\n', (size_t)(end - start))); start++)
        lines++;
    return lines;
}

static size_t site_count(const kiln_node *node)
{
    return node->file->content->scan.directives.count;
}

static void add_line_directive(kiln_text *text, size_t line, const char *name)
{
    kiln_text_format(text, "#line %zu ", line);
    kiln_text_quote(text, name, true);
    kiln_text_add(text, "\n");
}

static const char *staged_path(const renderer *state, const kiln_node *node)
{
    return kiln_format(state->arena, "%s/%s", state->out->unit.stage,
                       state->staged_names[node->index]);
}

/* A directive, without its "#", that does what the resolution says. */
static void add_include(const renderer *state, kiln_text *text, const kiln_resolution *resolution,
                        bool is_import)
{
    if (resolution->outcome == KILN_FOUND) {
        kiln_text_format(text, "%s \"%s\"", is_import ? "import" : "include",
                         staged_path(state, resolution->node));
    } else {
        kiln_text_add(text, "error ");
        kiln_text_quote(text, resolution->is_missing ? KILN_MISSING_FILE_MARK : resolution->refusal,
                        true);
    }
}

/* The staged copies of one file share a guard, which stands in for "#pragma once". */
static bool is_guarded(const kiln_node *node)
{
    return node->file->content->has_several_nodes;
}

size_t kiln_lines_above(const kiln_node *node)
{
    return is_guarded(node) ? 2 : 1;
}

static bool is_for_compiler(const kiln_snapshot *snapshot, const kiln_resolution *resolution)
{
    return resolution->outcome == KILN_LEFT_TO_COMPILER &&
           (!resolution->is_missing || snapshot->admits_missing);
}

static bool is_rewritten(const renderer *state, const kiln_site *site)
{
    if (site->directive->kind == KILN_DIRECTIVE_PRAGMA_ONCE)
        return is_guarded(site->node);
    if (kiln_tests_only_missing_files(site))
        return !state->snapshot->admits_missing;
    if (site->leads_to_copies)
        return true;
    return !site->is_forwarded && site->resolutions.count &&
           !is_for_compiler(state->snapshot, &site->resolutions.items[0]);
}

static const char *answer_to_file_test(const kiln_resolution *resolution)
{
    /* No #error fits into an expression, but a call of what is no macro fails there too. */
    if (resolution->outcome == KILN_UNANSWERABLE)
        return "this_file_or_its_folder_cannot_be_opened()";
    return resolution->outcome == KILN_FOUND || resolution->outcome == KILN_UNREADABLE ? "(1)"
                                                                                       : "(0)";
}

static const char *copy_prefix(const renderer *state, const kiln_site *site)
{
    return kiln_format(state->arena, "%zu-%td", site->node->index, site - site->node->sites);
}

static void add_rewritten(const renderer *state, kiln_text *text, const kiln_site *site)
{
    const kiln_directive *directive = site->directive;
    size_t lines = count_lines(directive->start, directive->end);
    if (site->leads_to_copies) {
        kiln_text_format(text, "include CLKILN_COPY(%s, %.*s)", copy_prefix(state, site),
                         (int)(directive->operand_end - directive->operand), directive->operand);
        lines -= count_lines(directive->operand, directive->operand_end);
    } else if (directive->kind == KILN_DIRECTIVE_PRAGMA_ONCE)
        kiln_text_format(text, "define CLKILN_ONCE_%zu",
                         site->node->file->content->first_node->index);
    else if (directive->kind == KILN_DIRECTIVE_HAS_INCLUDE)
        kiln_text_add(text, answer_to_file_test(&site->resolutions.items[0]));
    else
        add_include(state, text, &site->resolutions.items[0], directive->is_import);
    for (; lines > 0; lines--)
        kiln_text_add(text, " \\\n");
}

/* Every line keeps its number. */
static void add_body(const renderer *state, kiln_text *text, const kiln_node *node)
{
    enum { ROOM_FOR_A_PATH = 96 };
    const kiln_bytes body = node->file->content->text;
    kiln_text_reserve(text, body.size + (site_count(node) + 1) * ROOM_FOR_A_PATH);
    const char *done = body.data;
    for (size_t i = 0; !state->snapshot->uncacheable && i < site_count(node); i++) {
        const kiln_site *site = &node->sites[i];
        if (!is_rewritten(state, site))
            continue;
        kiln_text_append(text, done, (size_t)(site->directive->start - done));
        add_rewritten(state, text, site);
        done = site->directive->end;
    }
    kiln_text_append(text, done, (size_t)(body.data + body.size - done));
    if (body.size && body.data[body.size - 1] != '\n')
        kiln_text_add(text, "\n");
}

static void add_file(const renderer *state, const char *name, const kiln_text *text)
{
    (void)KILN_PUSH(state->arena, &state->out->unit.files,
                    (kiln_unit_file){name, kiln_text_bytes(text), ""});
}

static void add_forwarders(const renderer *state, const kiln_site *site, size_t line,
                           kiln_map *written)
{
    const char *folder =
        state->snapshot->headers_in_memory
            ? ""
            : kiln_path_directory(state->arena, state->staged_names[site->node->index]);
    for (size_t i = 0; i < site->resolutions.count; i++) {
        kiln_resolution *resolution = &site->resolutions.items[i];
        const char *name = kiln_path_join(state->arena, folder,
                                          kiln_spelled_name(state->arena, resolution->spelling));
        if (!kiln_needs_forwarder(site, resolution) || kiln_map_get(written, kiln_bytes_of(name)))
            continue;
        kiln_map_set(state->arena, written, kiln_bytes_of(name), resolution);
        kiln_text text = {.arena = state->arena};
        /* An #error in it then points at the include. */
        if (resolution->outcome == KILN_FOUND)
            add_line_directive(&text, 1, KILN_OWN_NAME);
        else
            add_line_directive(&text, line, site->node->file->name);
        kiln_text_add(&text, "#");
        add_include(state, &text, resolution, site->directive->is_import);
        kiln_text_add(&text, "\n");
        add_file(state, name, &text);
    }
}

static kiln_text staged_text(const renderer *state, const kiln_node *node)
{
    kiln_text text = {.arena = state->arena};
    if (is_guarded(node))
        kiln_text_format(&text, "#ifndef CLKILN_ONCE_%zu\n",
                         node->file->content->first_node->index);
    add_line_directive(&text, 1, node->file->name);
    add_body(state, &text, node);
    kiln_text_add(&text, is_guarded(node) ? "\n#endif\n" : "");
    return text;
}

/* The macro puts a spelling, quotes and all, into a path. The # operator keeps the user's macros
 * out of the staging directory's name, but NVRTC would end the path at the first escaped quote. */
static void define_path_of_copy(renderer *state)
{
    const char *path =
        kiln_format(state->arena, "%s/clkiln-CLKILN_AT-CLKILN_NAME", state->out->unit.stage);
    kiln_text_add(&state->source,
                  "#define CLKILN_QUOTE(path) #path\n#define CLKILN_COPY(CLKILN_AT, CLKILN_NAME) ");
    kiln_text_format(&state->source,
                     state->snapshot->headers_in_memory ? "<%s>\n" : "CLKILN_QUOTE(%s)\n", path);
}

static void add_copies(const renderer *state, const kiln_site *site, size_t line)
{
    const kiln_snapshot *snapshot = state->snapshot;
    for (size_t i = 0; i < site->resolutions.count; i++) {
        const kiln_resolution *resolution = &site->resolutions.items[i];
        kiln_text text = {.arena = state->arena};
        if (resolution->outcome == KILN_FOUND) {
            text = staged_text(state, resolution->node);
        } else {
            add_line_directive(&text, line, site->node->file->name);
            kiln_text_add(&text, "#");
            if (is_for_compiler(snapshot, resolution))
                kiln_text_format(&text, "include %s", resolution->spelling);
            else
                add_include(state, &text, resolution, false);
            kiln_text_add(&text, "\n");
        }
        const char *name = kiln_spelled_name(state->arena, resolution->spelling);
        const char *prefix = copy_prefix(state, site);
        add_file(state,
                 snapshot->headers_in_memory
                     ? kiln_format(state->arena, "%s/clkiln-%s-\"%s\"", state->out->unit.stage,
                                   prefix, name)
                     : kiln_format(state->arena, "clkiln-%s-\\\"%s\\\"", prefix, name),
                 &text);
    }
}

static void add_forwarders_of(const renderer *state, const kiln_node *node, kiln_map *written)
{
    const char *counted = node->file->content->text.data;
    size_t line = 1;
    for (size_t i = 0; i < site_count(node); i++) {
        const kiln_site *site = &node->sites[i];
        if (!site->is_forwarded && !site->leads_to_copies)
            continue;
        line += count_lines(counted, site->directive->start);
        counted = site->directive->start;
        if (site->leads_to_copies)
            add_copies(state, site, line);
        else
            add_forwarders(state, site, line, written);
    }
}

static void add_staged_node(const renderer *state, const kiln_node *node)
{
    const kiln_text text = staged_text(state, node);
    add_file(state,
             state->snapshot->headers_in_memory ? staged_path(state, node)
                                                : state->staged_names[node->index],
             &text);
}

/* A file with forwarders has a folder to itself, so deep that their ".." stays inside it. Others
 * need none: no include can spell a neighbour's name by chance. */
static const char *staged_name(const renderer *state, const kiln_node *node)
{
    size_t depth = 0;
    for (size_t i = 0; i < site_count(node); i++) {
        const kiln_site *site = &node->sites[i];
        for (size_t r = 0; r < site->resolutions.count; r++) {
            const kiln_resolution *resolution = &site->resolutions.items[r];
            const size_t needed =
                kiln_needs_forwarder(site, resolution)
                    ? 1 + kiln_path_climbs(kiln_spelled_name(state->arena, resolution->spelling))
                    : 0;
            depth = needed > depth ? needed : depth;
        }
    }
    kiln_text name = {.arena = state->arena};
    for (; depth > 0; depth--)
        kiln_text_format(&name, "clkiln-%zu/", node->index);
    kiln_text_format(&name, KILN_FILE_MARK "%zu.h", node->index);
    return kiln_text_bytes(&name).data;
}

static void stage_nodes(renderer *state)
{
    const kiln_snapshot *snapshot = state->snapshot;
    state->staged_names = kiln_new(state->arena, snapshot->nodes.count, sizeof(const char *));
    for (size_t i = 0; state->staged_names && i < snapshot->nodes.count; i++)
        state->staged_names[i] = staged_name(state, snapshot->nodes.items[i]);
    for (size_t i = 0; state->staged_names && i < snapshot->nodes.count; i++)
        add_staged_node(state, snapshot->nodes.items[i]);
    kiln_map written = {0};
    for (size_t i = 0; state->staged_names && i < snapshot->nodes.count; i++)
        add_forwarders_of(state, snapshot->nodes.items[i], &written);
}

/* Says what the next lines are twice: to drivers that honour #line, and to our own table. */
static void start_segment(renderer *state, size_t line, const char *name)
{
    add_line_directive(&state->source, line, name);
    const kiln_bytes source = kiln_text_bytes(&state->source);
    state->counted_lines +=
        count_lines(source.data + state->counted_bytes, source.data + source.size);
    state->counted_bytes = source.size;
    (void)KILN_PUSH(state->arena, &state->out->segments,
                    (kiln_segment){state->counted_lines + 1, name, line});
}

static void add_defines(renderer *state, const kiln_defines *defines)
{
    if (defines->count)
        start_segment(state, 1, "<defines>");
    for (size_t i = 0; i < defines->count; i++) {
        const kiln_define *define = &defines->items[i];
        kiln_text_format(&state->source, "#undef %s\n", define->name);
        if (define->value)
            kiln_text_format(&state->source, "#define %s %s\n", define->head, define->value);
    }
}

/* Returns whether there is one. */
static bool add_missing_file_check(renderer *state)
{
    const char *check = kiln_missing_file_check(state->snapshot, state->arena);
    if (!*check)
        return false;
    kiln_text_add(&state->source, "\n");
    start_segment(state, 1, KILN_OWN_NAME);
    kiln_text_add(&state->source, check);
    return true;
}

/* `path` is how to include the part; when NULL, it is its staged copy or is pasted in. */
static void add_part(renderer *state, kiln_part part, const char *path)
{
    const kiln_node *node = state->snapshot->parts[part];
    if (!node)
        return;
    const unsigned uses = state->snapshot->uses;
    if (!path && (!state->staged_names || uses & KILN_USES_INCLUDE_LEVEL)) {
        start_segment(state, 1, node->file->name);
        add_body(state, &state->source, node);
        /* A last backslash then joins nothing. */
        kiln_text_add(&state->source, part == KILN_PART_MAIN ? "" : "\n");
        return;
    }
    /* Clang takes __BASE_FILE__ from the outermost #include. */
    start_segment(state, 1,
                  uses & KILN_USES_BASE_FILE ? state->snapshot->parts[KILN_PART_MAIN]->file->name
                                             : KILN_OWN_NAME);
    kiln_text_format(&state->source, "#include \"%s\"\n", path ? path : staged_path(state, node));
}

/* A missing brace is reported where the source ends, which should be the main file's end. */
static void end_at_last_line(renderer *state)
{
    const kiln_file *file = state->snapshot->parts[KILN_PART_MAIN]->file;
    const kiln_bytes body = file->content->text;
    start_segment(state, 1 + count_lines(body.data, body.data + body.size - (body.size > 0)),
                  file->name);
    kiln_text_add(&state->source, "\n");
}

void kiln_render(kiln_rendering *out, const kiln_snapshot *snapshot, const kiln_defines *early,
                 const kiln_defines *late, kiln_hash key, kiln_arena *arena)
{
    renderer state = {.out = out, .snapshot = snapshot, .arena = arena, .source = {.arena = arena}};
    const kiln_hex token = kiln_hash_hex(key);
    out->unit.stage = kiln_format(arena, "/clkiln-%s", token.text);
    out->unit.directory = snapshot->working_directory;
    out->unit.flags |= snapshot->uncacheable ? KILN_UNIT_UNCACHEABLE : 0;
    const char *main_path =
        snapshot->uncacheable ? kiln_render_search_path(out, snapshot, arena) : NULL;
    if (!snapshot->uncacheable && kiln_snapshot_needs_staging(snapshot))
        stage_nodes(&state);
    out->unit.source = kiln_bytes_of("");
    if (arena->failed)
        return;

    /* A comment would not do: PoCL keys its own cache on the preprocessed text. */
    kiln_text_format(&state.source, "typedef int clkiln_key_%s;\n", token.text);
    if (state.staged_names && snapshot->uses & KILN_USES_INCLUDE_LEVEL)
        define_path_of_copy(&state);
    if (snapshot->uncacheable && snapshot->shadowed_include) {
        kiln_text_add(&state.source, "#error ");
        kiln_text_quote(&state.source, snapshot->shadowed_include, true);
        kiln_text_add(&state.source, "\n");
    }
    add_part(&state, KILN_PART_PROLOGUE, NULL);
    add_defines(&state, early);
    add_part(&state, KILN_PART_PREAMBLE, NULL);
    add_defines(&state, late);
    add_part(&state, KILN_PART_FORCED, NULL);
    add_part(&state, KILN_PART_MAIN, main_path);
    const bool is_main_included =
        main_path || (state.staged_names && !(snapshot->uses & KILN_USES_INCLUDE_LEVEL));
    if (add_missing_file_check(&state) || is_main_included)
        end_at_last_line(&state);
    out->unit.source = kiln_text_bytes(&state.source);
}

const char *kiln_unit_listing(kiln_arena *arena, const kiln_unit *unit)
{
    kiln_text text = {.arena = arena};
    kiln_text_append(&text, unit->source.data, unit->source.size);
    for (size_t i = 0; i < unit->files.count; i++) {
        const kiln_unit_file *file = &unit->files.items[i];
        kiln_text_format(&text, "\n// ---- %s%s%s\n", file->name, *file->link ? " -> " : "",
                         file->link);
        kiln_text_append(&text, file->text.data, file->text.size);
    }
    return kiln_text_bytes(&text).data;
}
