#include "source/rendering.h"

#include "base/files.h"
#include "os/spelling.h"
#include "source/includes.h"
#include "source/missing.h"
#include "source/specs.h"

#include <string.h>

typedef struct renderer {
    kiln_rendering *out;
    const kiln_snapshot *snapshot;
    kiln_arena *arena;
    const char **staged_names; /* by node; NULL when everything is pasted into the source */
    kiln_map forwarders;       /* the names of those that have been written */
    kiln_text source;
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
    kiln_text_format(text, "#line %zu %s\n", line,
                     kiln_quote(text->arena, kiln_bytes_of(name), KILN_QUOTE_AS_UTF8));
}

static const char *staged_path(const renderer *state, const kiln_node *node)
{
    return kiln_format(state->arena, "%s/%s", state->out->unit.stage,
                       state->staged_names[node->index]);
}

/* A directive, without its "#", that does what the resolution says. */
static const char *directive_for(const renderer *state, const kiln_site *site,
                                 const kiln_resolution *resolution)
{
    if (resolution->outcome == KILN_FOUND)
        return kiln_format(state->arena, "%s \"%s\"",
                           site->directive->is_import ? "import" : "include",
                           staged_path(state, resolution->node));
    const char *refusal = resolution->is_missing ? KILN_MISSING_FILE_MARK : resolution->refusal;
    return kiln_format(state->arena, "error %s",
                       kiln_quote(state->arena, kiln_bytes_of(refusal), KILN_QUOTE_AS_UTF8));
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
    /* An expression cannot hold an #error, but a call of an undefined macro fails too. */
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
        kiln_text_add(text, directive_for(state, site, &site->resolutions.items[0]));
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

static void add_file(const renderer *state, const char *name, kiln_bytes text)
{
    (void)KILN_PUSH(state->arena, &state->out->unit.files, (kiln_unit_file){name, text, ""});
}

/* A file that only does what the resolution says. `line` is that of the site. */
static kiln_bytes forwarding_text(const renderer *state, const kiln_site *site, size_t line,
                                  const kiln_resolution *resolution)
{
    kiln_text text = {.arena = state->arena};
    /* An #error in it then points at the include. */
    if (resolution->outcome == KILN_FOUND)
        add_line_directive(&text, 1, KILN_OWN_NAME);
    else
        add_line_directive(&text, line, site->node->file->name);
    if (is_for_compiler(state->snapshot, resolution))
        kiln_text_format(&text, "#include %s\n", resolution->spelling);
    else
        kiln_text_format(&text, "#%s\n", directive_for(state, site, resolution));
    return kiln_text_bytes(&text);
}

static kiln_bytes staged_text(const renderer *state, const kiln_node *node)
{
    kiln_text text = {.arena = state->arena};
    if (is_guarded(node))
        kiln_text_format(&text, "#ifndef CLKILN_ONCE_%zu\n",
                         node->file->content->first_node->index);
    add_line_directive(&text, 1, node->file->name);
    add_body(state, &text, node);
    kiln_text_add(&text, is_guarded(node) ? "\n#endif\n" : "");
    return kiln_text_bytes(&text);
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

static void add_copy(const renderer *state, const kiln_site *site, size_t line,
                     const kiln_resolution *resolution)
{
    const char *name = kiln_spelled_name(state->arena, resolution->spelling);
    const char *prefix = copy_prefix(state, site);
    add_file(
        state,
        state->snapshot->headers_in_memory
            ? kiln_format(state->arena, "%s/clkiln-%s-\"%s\"", state->out->unit.stage, prefix, name)
            : kiln_format(state->arena, "clkiln-%s-\\\"%s\\\"", prefix, name),
        resolution->outcome == KILN_FOUND ? staged_text(state, resolution->node)
                                          : forwarding_text(state, site, line, resolution));
}

static void add_forwarder(renderer *state, const kiln_site *site, size_t line,
                          const kiln_resolution *resolution)
{
    const char *folder =
        state->snapshot->headers_in_memory
            ? ""
            : kiln_path_directory(state->arena, state->staged_names[site->node->index]);
    const char *name =
        kiln_path_join(state->arena, folder, kiln_spelled_name(state->arena, resolution->spelling));
    const kiln_bytes place = kiln_bytes_of(
        state->snapshot->headers_in_memory || !kiln_file_names_ignore_case
            ? name
            : kiln_path_folded(state->arena, kiln_path_tidy(state->arena, name, NULL)));
    if (kiln_map_get(&state->forwarders, place))
        return;
    kiln_map_set(state->arena, &state->forwarders, place, state);
    add_file(state, name, forwarding_text(state, site, line, resolution));
}

static void add_files_of_macro_includes(renderer *state, const kiln_node *node)
{
    const char *counted = node->file->content->text.data;
    size_t line = 1;
    for (size_t i = 0; i < site_count(node); i++) {
        const kiln_site *site = &node->sites[i];
        line += count_lines(counted, site->directive->start);
        counted = site->directive->start;
        for (size_t r = 0; r < site->resolutions.count; r++)
            if (site->leads_to_copies)
                add_copy(state, site, line, &site->resolutions.items[r]);
            else if (kiln_needs_forwarder(site, &site->resolutions.items[r]))
                add_forwarder(state, site, line, &site->resolutions.items[r]);
    }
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
            if (!kiln_needs_forwarder(site, resolution))
                continue;
            const size_t climbs =
                kiln_path_climbs(kiln_spelled_name(state->arena, resolution->spelling));
            depth = KILN_MAX(depth, climbs + 1);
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
    kiln_node *const *nodes = state->snapshot->nodes.items;
    const size_t count = state->snapshot->nodes.count;
    state->staged_names = kiln_new(state->arena, count, sizeof *state->staged_names);
    if (!state->staged_names)
        return;
    for (size_t i = 0; i < count; i++)
        state->staged_names[i] = staged_name(state, nodes[i]);
    for (size_t i = 0; i < count; i++)
        add_file(state,
                 state->snapshot->headers_in_memory ? staged_path(state, nodes[i])
                                                    : state->staged_names[i],
                 staged_text(state, nodes[i]));
    for (size_t i = 0; i < count; i++)
        add_files_of_macro_includes(state, nodes[i]);
}

/* Records where the next lines come from, in a #line and, for drivers that ignore it, in a table.
 */
static void start_segment(renderer *state, size_t line, const char *name)
{
    add_line_directive(&state->source, line, name);
    const kiln_bytes source = kiln_text_bytes(&state->source);
    const size_t lines = count_lines(source.data, source.data + source.size);
    (void)KILN_PUSH(state->arena, &state->out->segments, (kiln_segment){lines + 1, name, line});
}

static void add_defines(renderer *state, const kiln_defines *defines)
{
    if (defines->count)
        start_segment(state, 1, "<defines>");
    kiln_defines_write(&state->source, defines);
}

static bool pastes_parts(const renderer *state)
{
    return !state->staged_names || state->snapshot->uses & KILN_USES_INCLUDE_LEVEL;
}

/* `path` is how to include the part; when NULL, it is its staged copy or is pasted in. */
static void add_part(renderer *state, kiln_part part, const char *path)
{
    const kiln_node *node = state->snapshot->parts[part];
    if (!node)
        return;
    if (!path && pastes_parts(state)) {
        start_segment(state, 1, node->file->name);
        add_body(state, &state->source, node);
        /* The empty line absorbs a backslash at the end of the part. */
        kiln_text_add(&state->source, part == KILN_PART_MAIN ? "" : "\n");
        return;
    }
    /* Clang takes __BASE_FILE__ from the outermost #include. */
    const char *main_name = state->snapshot->parts[KILN_PART_MAIN]->file->name;
    start_segment(state, 1,
                  state->snapshot->uses & KILN_USES_BASE_FILE ? main_name : KILN_OWN_NAME);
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
    out->unit.directory = kiln_path_absolute(arena, snapshot->working_directory);
    if (kiln_snapshot_spirv(snapshot)) {
        out->unit.source = kiln_spirv_render(kiln_snapshot_spirv(snapshot), key, arena);
        return;
    }
    out->unit.flags |= snapshot->uncacheable ? KILN_UNIT_UNCACHEABLE : 0;
    out->unit.flags |= snapshot->reads_supplied ? KILN_UNIT_HOLDS_TOOLKIT : 0;
    const char *main_path =
        snapshot->uncacheable ? kiln_render_search_path(out, snapshot, arena) : NULL;
    if (!snapshot->uncacheable && kiln_snapshot_needs_staging(snapshot))
        stage_nodes(&state);
    out->unit.source = kiln_bytes_of("");
    if (arena->failed)
        return;

    /* A comment would not do: PoCL keys its own cache on the preprocessed text. */
    kiln_text_format(&state.source, KILN_KEY_TYPEDEF "%s;\n", token.text);
    if (state.staged_names && snapshot->uses & KILN_USES_INCLUDE_LEVEL)
        define_path_of_copy(&state);
    if (snapshot->shadowed_include)
        kiln_text_format(
            &state.source, "#error %s\n",
            kiln_quote(arena, kiln_bytes_of(snapshot->shadowed_include), KILN_QUOTE_AS_UTF8));
    add_part(&state, KILN_PART_PROLOGUE, NULL);
    add_defines(&state, early);
    add_part(&state, KILN_PART_PREAMBLE, NULL);
    add_defines(&state, late);
    add_part(&state, KILN_PART_FORCED, NULL);
    add_part(&state, KILN_PART_MAIN, main_path);
    const char *check = kiln_missing_file_check(snapshot, arena);
    if (*check) {
        kiln_text_add(&state.source, "\n");
        start_segment(&state, 1, KILN_OWN_NAME);
        kiln_text_add(&state.source, check);
    }
    if (*check || main_path || !pastes_parts(&state))
        end_at_last_line(&state);
    out->unit.source = kiln_text_bytes(&state.source);
}

const char *kiln_unit_listing(kiln_arena *arena, const kiln_unit *unit)
{
    if (kiln_unit_is_spirv(unit))
        return kiln_spirv_listing(unit->source, arena);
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
