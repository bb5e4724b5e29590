/* Reads OpenCL C as a preprocessor would, but expands nothing and takes every branch. */
#include "backend/cuda/opencl_tokens.h"

#include <string.h>

typedef struct lexer {
    kiln_arena *arena;
    const char *at; /* never at the backslash of a continued line */
    const char *end;
    const char *taken_end; /* just after the last character taken */
    unsigned section;
    unsigned ifs;
} lexer;

static bool is_newline(char c)
{
    return c == '\n' || c == '\r';
}

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool is_word_character(char c)
{
    return is_digit(c) || ((c | ' ') >= 'a' && (c | ' ') <= 'z') || c == '_' || c == '$' ||
           (unsigned char)c >= 0x80;
}

static const char *skip_continuations(const char *at, const char *end)
{
    while (end - at >= 2 && at[0] == '\\' && is_newline(at[1]))
        at += end - at >= 3 && at[1] == '\r' && at[2] == '\n' ? 3 : 2;
    return at;
}

/* The end of the text reads as a newline. */
static char peek(const lexer *in)
{
    return (char)(in->at < in->end ? *in->at : '\n');
}

static char take(lexer *in)
{
    char c = peek(in);
    if (in->at < in->end) {
        in->taken_end = in->at + 1;
        in->at = skip_continuations(in->taken_end, in->end);
    }
    return c;
}

static bool accept(lexer *in, const char *spelling)
{
    lexer ahead = *in;
    for (; *spelling; spelling++)
        if (take(&ahead) != *spelling)
            return false;
    *in = ahead;
    return true;
}

/* Stops at a token or a newline. */
static void skip_space(lexer *in)
{
    for (;;) {
        if (accept(in, "/*")) {
            while (in->at < in->end && !accept(in, "*/"))
                take(in);
        } else if (accept(in, "//")) {
            while (!is_newline(peek(in)))
                take(in);
        } else if ((unsigned char)peek(in) <= ' ' && !is_newline(peek(in))) {
            take(in);
        } else if (!accept(in, "\xEF\xBB\xBF")) {
            return;
        }
    }
}

/* An apostrophe in a dead branch's prose opens no constant. */
static kiln_cl_kind take_quoted(lexer *in, char quote)
{
    while (!is_newline(peek(in))) {
        char c = take(in);
        if (c == quote)
            return quote == '"' ? KILN_CL_STRING : KILN_CL_CHARACTER;
        if (c == '\\' && !is_newline(peek(in)))
            take(in);
    }
    return KILN_CL_STRING;
}

static void take_number(lexer *in)
{
    for (char last = 0;; last = (char)(take(in) | ' ')) {
        char c = peek(in);
        bool is_exponent_sign = (c == '+' || c == '-') && (last == 'e' || last == 'p');
        if (!is_word_character(c) && c != '.' && !is_exponent_sign)
            return;
    }
}

static kiln_cl_kind take_token(lexer *in)
{
    char first = take(in);
    if (first == '"' || first == '\'')
        return take_quoted(in, first);
    if (is_digit(first) || (first == '.' && is_digit(peek(in)))) {
        take_number(in);
        return KILN_CL_NUMBER;
    }
    if (is_word_character(first)) {
        while (is_word_character(peek(in)))
            take(in);
        return KILN_CL_WORD;
    }
    if (first == '-' && accept(in, ">"))
        return KILN_CL_SIGN;
    if (strchr("<>#&|+-", first) && peek(in) == first)
        take(in);
    if (strchr("<>&|+-*/%^!=", first))
        accept(in, "=");
    return KILN_CL_SIGN;
}

static kiln_bytes join_lines(kiln_arena *arena, kiln_bytes source)
{
    if (!memchr(source.data, '\\', source.size))
        return source;
    kiln_text joined = {.arena = arena};
    const char *end = source.data + source.size;
    for (const char *at = source.data; at < end; at = skip_continuations(at + 1, end))
        kiln_text_append(&joined, at, 1);
    return kiln_text_bytes(&joined);
}

static kiln_cl_token edge_at(const char *at)
{
    return (kiln_cl_token){.text = {at, 0}, .source = {at, 0}};
}

/* An edge at the end of the line. */
static kiln_cl_token next_in_line(lexer *in)
{
    const char *previous_end = in->taken_end;
    skip_space(in);
    if (is_newline(peek(in)))
        return edge_at(previous_end);
    const char *start = in->at;
    kiln_cl_token token = {.kind = take_token(in), .section = in->section, .ifs = in->ifs};
    token.source = (kiln_bytes){start, (size_t)(in->taken_end - start)};
    token.text = join_lines(in->arena, token.source);
    return token;
}

/* Adds `token` and the rest of its line, and returns the edge that ends it. */
static kiln_cl_token add_line(lexer *in, kiln_cl_token token, kiln_cl_tokens *list, bool in_macro)
{
    for (; token.kind != KILN_CL_EDGE; token = next_in_line(in)) {
        token.in_macro = in_macro;
        if (list)
            (void)KILN_PUSH(in->arena, list, token);
    }
    return token;
}

static void skip_macro_head(lexer *in)
{
    next_in_line(in);
    if (peek(in) != '(')
        return;
    kiln_cl_token token;
    do
        token = next_in_line(in);
    while (token.kind != KILN_CL_EDGE && !kiln_cl_is(&token, ")"));
}

static void read_directive(lexer *in, kiln_cl_token hash, kiln_cl_tokens *list)
{
    kiln_cl_token first = next_in_line(in);
    if (kiln_cl_is(&first, "define")) {
        skip_macro_head(in);
        first = next_in_line(in);
    } else if (kiln_cl_is(&first, "pragma")) {
        (void)KILN_PUSH(in->arena, list, hash);
    } else {
        in->ifs += kiln_cl_is(&first, "if ifdef ifndef");
        in->section += kiln_cl_is(&first, "if ifdef ifndef elif else endif");
        add_line(in, first, NULL, false);
        return;
    }
    kiln_cl_token edge = add_line(in, first, list, true);
    (void)KILN_PUSH(in->arena, list, edge);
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
        if (token->kind == KILN_CL_EDGE)
            open = NULL;
        if (open && closes(token, open)) {
            token->partner = open;
            open->partner = token;
            open = open->parent;
        }
        token->parent = open;
        if (token->kind == KILN_CL_SIGN && kiln_cl_is(token, "( [ {"))
            open = token;
    }
}

static void find_runs(kiln_cl_tokens *list)
{
    for (kiln_cl_token *token = list->items + list->count - 1; token > list->items; token--) {
        bool is_group = kiln_cl_is_group(token);
        if (is_group || token->kind == KILN_CL_WORD || token->kind == KILN_CL_NUMBER ||
            kiln_cl_is(token, "##")) {
            kiln_cl_token *last = is_group ? token->partner : token;
            token->run_end = last[1].run_end ? last[1].run_end : last;
        }
    }
}

bool kiln_cl_read(kiln_arena *arena, kiln_bytes text, kiln_cl_source *source)
{
    const char *end = text.data + text.size;
    lexer in = {arena, skip_continuations(text.data, end), end, text.data, 0, 0};
    *source = (kiln_cl_source){.text = text};
    (void)KILN_PUSH(arena, &source->code, edge_at(text.data));
    (void)KILN_PUSH(arena, &source->directives, edge_at(text.data));
    for (; in.at < end; take(&in)) {
        kiln_cl_token first = next_in_line(&in);
        if (kiln_cl_is(&first, "#"))
            read_directive(&in, first, &source->directives);
        else
            add_line(&in, first, &source->code, false);
    }
    (void)KILN_PUSH(arena, &source->code, edge_at(end));
    if (arena->failed)
        return false;
    match_brackets(&source->code);
    match_brackets(&source->directives);
    find_runs(&source->code);
    find_runs(&source->directives);
    return true;
}
