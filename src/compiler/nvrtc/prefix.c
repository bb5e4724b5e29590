/* The walk follows the preprocessor, line by line, for as long as it can be sure of it. Each line
 * goes into the prefix or is postponed, and keeps its file's name and its number. */
#include "compiler/nvrtc/prefix.h"

#include "compiler/nvrtc/pch_names.h"
#include "os/path.h"
#include "source/lexer.h"
#include "source/rendering.h"
#include "source/scan.h"

#include <stdlib.h>
#include <string.h>

#define PREFIX_NAME KILN_NOWHERE "prefix"
#define OPENCL_NAMESPACE "namespace __kiln_opencl::__kiln_program"
#define OPENING "#include \"" PREFIX_NAME "\"\n#pragma nv_hdrstop\n"

enum { DEEPEST_INCLUDE = 32, MOST_STEPS = 20000, MOST_WALKS = 8 };

typedef struct open_file {
    const char **text; /* its place in the split program */
    const char *start;
    const char *at;
    const char *name; /* quoted, as #line last gave it */
    size_t line;
    size_t open_groups;  /* the conditionals that the walk has decided and is inside */
    size_t outer_groups; /* the undecided ones that were open at its #include */
} open_file;

typedef struct output {
    kiln_text text;
    const char *continues_at; /* the line that could follow without a #line */
} output;

typedef struct walk {
    kiln_arena *arena;
    bool is_opencl;
    kiln_map *pinned;
    kiln_nvrtc_texts texts;
    open_file files[DEEPEST_INCLUDE];
    open_file *file;
    output prefix;
    output late;
    kiln_strings postponed;
    kiln_map macros;         /* for each postponed name: `defined` or `undefined` */
    size_t undecided_groups; /* conditionals that go into the prefix whole */
    bool has_new_header;
    size_t steps;
    size_t steps_to_last_header;
} walk;

typedef struct line {
    const char *end; /* past its newline */
    kiln_token first;
    const char *directive; /* "" if it is none */
    kiln_token operand;
} line;

static char defined, undefined;

static const char *spelling(const walk *state, kiln_token token)
{
    return kiln_unsplice(state->arena, token.start, token.end);
}

/* Fails at the end of the file, and at a comment that is never closed. */
static bool read_line(const walk *state, const char *at, line *read)
{
    const char *end = *at ? kiln_line_end(state->file->start, at, true) : NULL;
    if (!end || !*end)
        return false;
    const kiln_token first = kiln_lex(at);
    *read = (line){.end = end + 1, .first = first, .directive = "", .operand = first};
    if (read->first.kind == KILN_TOKEN_HASH) {
        const kiln_token keyword = kiln_lex(read->first.end);
        read->directive = keyword.kind == KILN_TOKEN_NAME ? spelling(state, keyword) : "#";
        read->operand = kiln_lex(keyword.end);
    }
    return true;
}

static bool is(const line *current, const char *directives)
{
    return *current->directive && kiln_has_word(directives, current->directive);
}

static void skip_to(walk *state, const char *end)
{
    for (open_file *file = state->file; file->at < end; file->at++)
        file->line += *file->at == '\n';
}

static void add_location(kiln_text *text, const open_file *file)
{
    kiln_text_format(text, "#line %zu %s\n", file->line, file->name);
}

static bool move_to(walk *state, output *out, const char *end)
{
    const open_file *file = state->file;
    if (out->continues_at != file->at)
        add_location(&out->text, file);
    kiln_text_append(&out->text, file->at, (size_t)(end - file->at));
    out->continues_at = end;
    skip_to(state, end);
    return true;
}

/* The prefix is about to use the names in this line. Before the first header that pins them, and
 * after it the prefix had better end. This only saves the caller from finding out. */
static bool may_use_names(walk *state, const line *current)
{
    for (kiln_token token = current->first; token.kind != KILN_TOKEN_END;
         token = kiln_lex(token.end)) {
        const kiln_bytes name = {token.start, (size_t)(token.end - token.start)};
        if (token.kind != KILN_TOKEN_NAME || !kiln_map_get(&state->macros, name))
            continue;
        if (state->steps_to_last_header)
            return false;
        kiln_map_set(state->arena, state->pinned, name, state->pinned);
    }
    return true;
}

static bool keep_in_prefix(walk *state, const line *current)
{
    return may_use_names(state, current) && move_to(state, &state->prefix, current->end);
}

static bool is_pinned(const walk *state, kiln_token name)
{
    return name.kind != KILN_TOKEN_NAME ||
           kiln_map_get(state->pinned, kiln_bytes_of(spelling(state, name)));
}

/* A guess, which spares a precompiled header that would turn out to be of no use. */
static bool is_likely_used(const walk *state, kiln_token name)
{
    static const char *const starts[] = {"_",       "NDEBUG", "CCCL_",       "CUB_", "CUDA_",
                                         "THRUST_", "NV_",    "LIBCUDACXX_", NULL};
    return state->is_opencl || name.end - name.start == 1 ||
           kiln_starts_with_any(name.start, starts);
}

/* `value` is NULL for a name that is only tested. Returns what it was before. */
static const char *postpone_name(walk *state, kiln_token token, char *value)
{
    const char *name = spelling(state, token);
    char *before = kiln_map_get(&state->macros, kiln_bytes_of(name));
    if (!before)
        kiln_strings_add(state->arena, &state->postponed, name);
    before = before ? before : &undefined;
    kiln_map_set(state->arena, &state->macros, kiln_bytes_of(name), value ? value : before);
    return before;
}

static bool may_postpone(const walk *state, kiln_token name)
{
    return !is_pinned(state, name) &&
           (!is_likely_used(state, name) ||
            kiln_map_get(&state->macros, kiln_bytes_of(spelling(state, name))));
}

static bool take_macro(walk *state, const line *current)
{
    if (state->undecided_groups || !may_postpone(state, current->operand))
        return keep_in_prefix(state, current);
    postpone_name(state, current->operand, is(current, "define") ? &defined : &undefined);
    return move_to(state, &state->late, current->end);
}

/* Postpones a branch that is not taken, with the directives at both its ends. */
static bool skip_branch(walk *state, line current, const char *until)
{
    for (size_t depth = 0; read_line(state, current.end, &current);) {
        if (depth == 0 && is(&current, until)) {
            state->file->open_groups -= is(&current, "endif");
            return is(&current, "else endif") && move_to(state, &state->late, current.end);
        }
        depth += is(&current, "if ifdef ifndef");
        depth -= is(&current, "endif");
    }
    return false;
}

static bool is_guard(const walk *state, const line *test)
{
    line next;
    return is(test, "ifndef") && !is_pinned(state, test->operand) &&
           read_line(state, test->end, &next) && is(&next, "define") &&
           kiln_token_is(next.operand, spelling(state, test->operand));
}

/* Only postponed lines can have defined a postponed name, so the walk knows the answer. */
static bool open_group(walk *state, const line *current)
{
    if (state->undecided_groups || is(current, "if") ||
        !(may_postpone(state, current->operand) || is_guard(state, current))) {
        state->undecided_groups++;
        return keep_in_prefix(state, current);
    }
    state->file->open_groups++;
    const bool is_defined = postpone_name(state, current->operand, NULL) == &defined;
    return is_defined == is(current, "ifdef")
               ? move_to(state, &state->late, current->end)
               : skip_branch(state, *current, "else endif elif elifdef elifndef");
}

static bool continue_group(walk *state, const line *current)
{
    if (state->undecided_groups > state->file->outer_groups) {
        state->undecided_groups -= is(current, "endif");
        const bool is_kept = keep_in_prefix(state, current);
        /* A #line in the branch that ends here may have been skipped. */
        state->prefix.continues_at = NULL;
        return is_kept;
    }
    if (!state->file->open_groups)
        return false;
    if (!is(current, "endif"))
        return skip_branch(state, *current, "endif");
    state->file->open_groups--;
    return move_to(state, &state->late, current->end);
}

static bool enter(walk *state, const char **text, const char *name)
{
    if (state->file == &state->files[DEEPEST_INCLUDE - 1] || strstr(*text, "system_header"))
        return false;
    *++state->file =
        (open_file){text, *text, *text, name, .line = 1, .outer_groups = state->undecided_groups};
    return true;
}

static bool leave(walk *state)
{
    if (*state->file->at || state->file == state->files || state->file->open_groups ||
        state->undecided_groups > state->file->outer_groups)
        return false;
    state->file--;
    return true;
}

static bool take_include(walk *state, const line *current)
{
    const char *start = current->operand.start;
    const char *end = *start == '<' ? strpbrk(start, ">\n") : current->operand.end - 1;
    if (!strchr("<\"", *start) || end <= start || kiln_lex(end + 1).kind != KILN_TOKEN_END)
        return false;
    const char *name = kiln_unsplice(state->arena, start + 1, end);
    skip_to(state, current->end);
    if (!kiln_path_is_absolute(name)) {
        /* It has no location, so that other files can share the prefix. */
        kiln_text_format(&state->prefix.text, "#include %c%s%c\n", *start, name, *end);
        state->prefix.continues_at = NULL;
        return state->has_new_header = true;
    }
    for (size_t i = 0; i < state->texts.headers.names.count; i++)
        if (strcmp(state->texts.headers.names.items[i], name) == 0)
            return enter(state, &state->texts.headers.texts.items[i],
                         kiln_format(state->arena, "\"%s\"", name));
    return false;
}

static bool take_location(walk *state, const line *current)
{
    const kiln_token name = kiln_lex(current->operand.end);
    char *after_number;
    const size_t number = strtoul(current->operand.start, &after_number, 10);
    if (state->undecided_groups > state->file->outer_groups || number == 0 || number > INT32_MAX ||
        after_number != current->operand.end || *name.start != '"' || *name.end != '\n')
        return false;
    state->file->at = current->end;
    state->file->name = spelling(state, name);
    state->file->line = number;
    return true;
}

static bool take_pragma(walk *state, const line *current)
{
    if (!kiln_token_is(current->operand, "once"))
        return !kiln_token_is(current->operand, "nv_hdrstop") && keep_in_prefix(state, current);
    if (state->undecided_groups || state->file == state->files)
        return false;
    *state->file->text = "\n";
    skip_to(state, current->end);
    return true;
}

static bool take_code(walk *state, const line *current)
{
    if (state->steps == 0 && kiln_starts_with(current->first.start, KILN_KEY_TYPEDEF))
        return move_to(state, &state->late, current->end);
    /* A precompiled header cannot end inside a namespace. */
    if (state->is_opencl && kiln_starts_with(current->first.start, OPENCL_NAMESPACE)) {
        state->steps_to_last_header = state->undecided_groups ? 0 : state->steps;
        return false;
    }
    return keep_in_prefix(state, current);
}

static bool take_blank(walk *state, const line *current)
{
    if (state->prefix.continues_at == state->file->at || state->undecided_groups)
        return move_to(state, &state->prefix, current->end);
    skip_to(state, current->end);
    return true;
}

/* After it has returned false, the walk is good only for its count of steps. */
static bool step(walk *state)
{
    line current;
    if (!read_line(state, state->file->at, &current))
        return leave(state);
    if (!*current.directive)
        return (current.first.kind == KILN_TOKEN_END ? take_blank : take_code)(state, &current);
    if (is(&current, "define undef"))
        return take_macro(state, &current);
    if (is(&current, "if ifdef ifndef"))
        return open_group(state, &current);
    if (is(&current, "else endif elif elifdef elifndef"))
        return continue_group(state, &current);
    if (is(&current, "include"))
        return take_include(state, &current);
    if (is(&current, "line"))
        return take_location(state, &current);
    if (is(&current, "pragma"))
        return take_pragma(state, &current);
    return is(&current, "error") && keep_in_prefix(state, &current);
}

static kiln_nvrtc_texts copy_texts(const kiln_nvrtc_texts *texts, kiln_arena *arena)
{
    kiln_nvrtc_texts copy = {texts->source, .instances = texts->instances};
    kiln_strings_add_all(arena, &copy.headers.names, &texts->headers.names);
    kiln_strings_add_all(arena, &copy.headers.texts, &texts->headers.texts);
    return copy;
}

static void add_header(kiln_arena *arena, kiln_nvrtc_texts *texts, const char *name,
                       const char *text)
{
    kiln_strings_add(arena, &texts->headers.names, name);
    kiln_strings_add(arena, &texts->headers.texts, text);
}

static void walk_from_start(walk *state, const kiln_nvrtc_texts *whole, size_t most_steps)
{
    kiln_arena *arena = state->arena;
    *state = (walk){arena,
                    state->is_opencl,
                    state->pinned,
                    copy_texts(whole, arena),
                    .file = state->files,
                    .prefix.text.arena = arena,
                    .late.text.arena = arena};
    *state->file = (open_file){&state->texts.source, whole->source, whole->source,
                               "\"" KILN_NVRTC_PROGRAM "\"", .line = 1};
    while (!arena->failed && state->steps < most_steps && step(state)) {
        state->steps++;
        if (state->has_new_header && !state->undecided_groups) {
            state->steps_to_last_header = state->steps;
            state->has_new_header = false;
        }
    }
}

static void repeat(kiln_text *text, const char *directive, size_t count)
{
    for (; count > 0; count--)
        kiln_text_add(text, directive);
}

static void add_remainder(kiln_text *text, const open_file *file)
{
    repeat(text, "#if 1\n", file->open_groups);
    add_location(text, file);
    kiln_text_add(text, file->at);
}

/* What is left of an included file stays one, as some warnings are only for the main file. */
static void finish_source(walk *state)
{
    kiln_text source = {.arena = state->arena};
    kiln_text_format(&source, OPENING "%s", kiln_text_bytes(&state->late.text).data);
    for (const open_file *file = state->files; file <= state->file; file++)
        repeat(&source, "#endif\n", file->open_groups);
    for (const open_file *file = state->file; file > state->files; file--) {
        const char *name = kiln_format(state->arena, KILN_NOWHERE "rest-%td", file - state->files);
        kiln_text remainder = {.arena = state->arena};
        add_remainder(&remainder, file);
        add_header(state->arena, &state->texts, name, kiln_text_bytes(&remainder).data);
        kiln_text_format(&source, "#include \"%s\"\n", name);
    }
    add_remainder(&source, state->files);
    state->texts.source = kiln_text_bytes(&source).data;
}

/* Splitting changes how deeply a line is included, and the prefix would keep its time. */
static bool uses_predefined(const kiln_nvrtc_texts *whole, kiln_arena *arena)
{
    kiln_strings all = copy_texts(whole, arena).headers.texts;
    kiln_strings_add(arena, &all, whole->source);
    return kiln_predefined_uses(arena, &all, true) != 0;
}

bool kiln_split_program(const kiln_nvrtc_texts *whole, bool is_opencl, kiln_map *pinned,
                        kiln_arena *arena, kiln_split *split)
{
    walk state = {arena, is_opencl, .pinned = pinned};
    for (size_t walks = 0, known = SIZE_MAX; known != pinned->count; walks++) {
        known = pinned->count;
        walk_from_start(&state, whole, MOST_STEPS);
        if (walks == MOST_WALKS || !state.steps_to_last_header)
            return false;
    }
    walk_from_start(&state, whole, state.steps_to_last_header);
    const char *prefix = kiln_format(arena, KILN_FIRST_WITNESS "%s" KILN_LAST_WITNESS,
                                     kiln_text_bytes(&state.prefix.text).data);
    finish_source(&state);
    add_header(arena, &state.texts, PREFIX_NAME, prefix);
    *split = (kiln_split){prefix, state.postponed, state.texts};
    return !uses_predefined(whole, arena) && !arena->failed;
}

kiln_nvrtc_texts kiln_prefix_program(const kiln_nvrtc_texts *whole, const char *prefix,
                                     kiln_arena *arena)
{
    kiln_nvrtc_texts texts = copy_texts(whole, arena);
    add_header(arena, &texts, PREFIX_NAME, prefix);
    return (kiln_nvrtc_texts){OPENING, .headers = texts.headers};
}
