/* Reads OpenCL C as a preprocessor would, but expands nothing and takes every branch. */
#include "translate/tokens.h"

#include "base/map.h"

#include <string.h>

typedef struct lexer {
    kiln_arena *arena;
    const char *at; /* just after the last token; at the line's end, once that is met */
    unsigned section;
    unsigned ifs;
    const kiln_cl_branch *branch;
    const char *macro; /* whose body is being read */
    kiln_map parameters;
} lexer;

/* Past the next character if it is `wanted`; otherwise `at`. */
static const char *accept(const char *at, char wanted)
{
    const char *next = kiln_skip_splices(at);
    return *next == wanted ? next + 1 : at;
}

/* The scanner's tokens hold one character of an operator. */
static const char *end_of_operator(kiln_token token)
{
    const char first = *token.start;
    if (first == '-' && accept(token.end, '>') != token.end)
        return accept(token.end, '>');
    const char *end = strchr("<>&|+-", first) ? accept(token.end, first) : token.end;
    return strchr("<>&|+-*/%^!=", first) ? accept(end, '=') : end;
}

static const char *text_of(kiln_arena *arena, kiln_token token)
{
    if (token.kind == KILN_TOKEN_HASH || token.kind == KILN_TOKEN_PASTE)
        return token.kind == KILN_TOKEN_HASH ? "#" : "##"; /* also for "%:" */
    return kiln_unsplice(arena, token.start, token.end);
}

static kiln_cl_token end_at(kiln_arena *arena, const char *at)
{
    return (kiln_cl_token){
        .text = "", .source = {at, 0}, .kind = KILN_TOKEN_END, .before.arena = arena};
}

/* Returns a KILN_TOKEN_END at the end of the line. */
static kiln_cl_token next_in_line(lexer *in)
{
    const char *previous_end = in->at;
    kiln_token token = kiln_lex(in->at);
    if (token.kind == KILN_TOKEN_OTHER)
        token.end = end_of_operator(token);
    in->at = token.end;
    if (token.kind == KILN_TOKEN_END)
        return end_at(in->arena, previous_end);
    return (kiln_cl_token){.text = text_of(in->arena, token),
                           .source = {token.start, (size_t)(token.end - token.start)},
                           .kind = token.kind,
                           .section = in->section,
                           .ifs = in->ifs,
                           .branch = in->branch,
                           .before.arena = in->arena,
                           .after.arena = in->arena};
}

/* Adds `token` and the rest of its line, and returns the token that ends it. */
static kiln_cl_token add_line(lexer *in, kiln_cl_token token, kiln_cl_tokens *list, bool in_macro)
{
    for (; token.kind != KILN_TOKEN_END; token = next_in_line(in)) {
        token.in_macro = in_macro;
        token.macro = in_macro ? in->macro : NULL;
        token.is_parameter = in_macro && kiln_map_get(&in->parameters, kiln_bytes_of(token.text));
        if (list)
            (void)KILN_PUSH(in->arena, list, token);
    }
    return token;
}

static void read_macro_head(lexer *in, kiln_cl_token define, kiln_cl_tokens *heads)
{
    const kiln_cl_token name = next_in_line(in);
    in->macro = name.text;
    (void)KILN_PUSH(in->arena, heads, define);
    (void)KILN_PUSH(in->arena, heads, name);
    if (accept(in->at, '(') != in->at)
        for (kiln_cl_token token = next_in_line(in);
             token.kind != KILN_TOKEN_END && !kiln_cl_is(&token, ")"); token = next_in_line(in)) {
            if (token.kind == KILN_TOKEN_NAME)
                kiln_map_set(in->arena, &in->parameters, kiln_bytes_of(token.text), in);
            token.is_parameter = true;
            (void)KILN_PUSH(in->arena, heads, token);
        }
}

static void follow_condition(lexer *in, const kiln_cl_token *directive)
{
    const bool is_first = kiln_cl_is(directive, "if ifdef ifndef");
    in->ifs += is_first;
    in->section++;
    if (!is_first && in->branch)
        in->branch = in->branch->outer;
    kiln_cl_branch *branch =
        kiln_cl_is(directive, "endif") ? NULL : kiln_new(in->arena, 1, sizeof *branch);
    if (branch) {
        *branch = (kiln_cl_branch){in->branch, is_first};
        in->branch = branch;
    }
}

static void read_directive(lexer *in, kiln_cl_token hash, kiln_cl_source *source)
{
    kiln_cl_token first = next_in_line(in);
    in->macro = NULL;
    in->parameters = (kiln_map){0};
    if (kiln_cl_is(&first, "define")) {
        read_macro_head(in, first, &source->heads);
        first = next_in_line(in);
    } else if (kiln_cl_is(&first, "pragma")) {
        (void)KILN_PUSH(in->arena, &source->directives, hash);
    } else {
        const bool is_condition = kiln_cl_is(&first, "if ifdef ifndef elif else endif");
        if (is_condition)
            follow_condition(in, &first);
        kiln_cl_tokens *list = is_condition || kiln_cl_is(&first, "undef") ? &source->heads : NULL;
        const kiln_cl_token end = add_line(in, first, list, false);
        (void)KILN_PUSH(in->arena, &source->heads, end);
        return;
    }
    kiln_cl_token end = add_line(in, first, &source->directives, true);
    end.macro = in->macro;
    (void)KILN_PUSH(in->arena, &source->directives, end);
}

static bool closes(const kiln_cl_token *token, const kiln_cl_token *open)
{
    return kiln_cl_is(token, kiln_cl_is(open, "(") ? ")" : kiln_cl_is(open, "[") ? "]" : "}");
}

/* Branches of #if may leave brackets unbalanced; those get no partner. */
static void match_brackets(kiln_cl_tokens *list)
{
    kiln_cl_token *open = NULL;
    for (kiln_cl_token *token = list->items; token < list->items + list->count; token++) {
        if (token->kind == KILN_TOKEN_END)
            open = NULL;
        if (open && closes(token, open)) {
            token->partner = open;
            open->partner = token;
            open = open->parent;
        }
        token->parent = open;
        if (kiln_cl_is(token, "( [ {"))
            open = token;
    }
}

static void find_runs(kiln_cl_tokens *list)
{
    for (kiln_cl_token *token = list->items + list->count - 1; token > list->items; token--) {
        bool is_group = kiln_cl_is_group(token);
        if (is_group || token->kind == KILN_TOKEN_NAME || token->kind == KILN_TOKEN_NUMBER ||
            kiln_cl_is(token, "##")) {
            kiln_cl_token *last = is_group ? token->partner : token;
            token->run_end = last[1].run_end ? last[1].run_end : last;
        }
    }
}

bool kiln_cl_read(kiln_arena *arena, kiln_bytes text, kiln_cl_source *source)
{
    lexer in = {.arena = arena, .at = text.data};
    *source = (kiln_cl_source){0};
    (void)KILN_PUSH(arena, &source->code, end_at(arena, text.data));
    (void)KILN_PUSH(arena, &source->directives, end_at(arena, text.data));
    (void)KILN_PUSH(arena, &source->heads, end_at(arena, text.data));
    for (; *in.at; in.at += *in.at == '\n') {
        kiln_cl_token first = next_in_line(&in);
        if (kiln_cl_is(&first, "#"))
            read_directive(&in, first, source);
        else
            add_line(&in, first, &source->code, false);
    }
    (void)KILN_PUSH(arena, &source->heads, end_at(arena, in.at));
    (void)KILN_PUSH(arena, &source->code, end_at(arena, in.at));
    if (arena->failed)
        return false;
    match_brackets(&source->code);
    match_brackets(&source->directives);
    match_brackets(&source->heads);
    find_runs(&source->code);
    find_runs(&source->directives);
    return true;
}
