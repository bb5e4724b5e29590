#include "source/scan.h"

#include "source/lexer.h"

#include <string.h>

const char *const kiln_predefined[] = {"__DATE__", "__TIME__", "__TIMESTAMP__", "__INCLUDE_LEVEL__",
                                       "__BASE_FILE__"};

typedef struct scanner {
    kiln_arena *arena;
    const char *text;
    bool is_cpp;
    const char *unclosed_until; /* a "<" before this has no ">" on its line */
    kiln_scan found;
} scanner;

/* Past the header name that starts at `at`, in which a backslash or a comment is plain text. */
static const char *end_of_header_name(scanner *in, const char *at)
{
    if (*at != '"' && (*at != '<' || at < in->unclosed_until))
        return NULL;
    const char closing = *at == '<' ? '>' : '"';
    do
        at = kiln_skip_splices(at + 1);
    while (*at && *at != '\n' && *at != closing);
    if (closing == '>' && *at != closing)
        in->unclosed_until = at;
    return *at == closing ? at + 1 : NULL;
}

/* Past the last token before the line's end or a ")" that nothing opened. */
static const char *end_of_macro_operand(const char *at)
{
    size_t depth = 0;
    for (kiln_token token = kiln_lex(at); token.kind != KILN_TOKEN_END; token = kiln_lex(at)) {
        depth += *token.start == '(';
        if (*token.start == ')' && depth-- == 0)
            break;
        at = token.end;
    }
    return at;
}

static void read_operand(scanner *in, const char *at, kiln_directive *directive)
{
    directive->operand = kiln_lex(at).start;
    const char *end = end_of_header_name(in, directive->operand);
    if (end)
        directive->spelling = kiln_unsplice(in->arena, directive->operand, end);
    directive->operand_end = end ? end : end_of_macro_operand(directive->operand);
    directive->end = directive->operand_end;
}

static void add_file_directive(scanner *in, const kiln_directive *directive)
{
    in->found.names_files = true;
    in->found.names_next_files |= directive->is_next;
    (void)KILN_PUSH(in->arena, &in->found.directives, *directive);
}

static const char *scan_include(scanner *in, kiln_token keyword)
{
    kiln_directive directive = {.kind = KILN_DIRECTIVE_INCLUDE,
                                .is_next = kiln_token_is(keyword, "include_next"),
                                .is_import = kiln_token_is(keyword, "import"),
                                .start = keyword.start};
    read_operand(in, keyword.end, &directive);
    add_file_directive(in, &directive);
    return directive.end;
}

static const char *scan_has_include(scanner *in, kiln_token keyword, kiln_token opening)
{
    kiln_directive directive = {.kind = KILN_DIRECTIVE_HAS_INCLUDE,
                                .is_next = kiln_token_is(keyword, "__has_include_next"),
                                .start = keyword.start};
    read_operand(in, opening.end, &directive);
    const kiln_token closing = kiln_lex(directive.end);
    directive.end = closing.end;
    if (*closing.start == ')')
        add_file_directive(in, &directive);
    return directive.end;
}

/* CCCL, which projects ship copies of, asks only through this macro for __has_include. */
static bool is_cccl_file_test(const scanner *in, kiln_token token)
{
    return in->is_cpp && kiln_token_is(token, "_CCCL_HAS_INCLUDE");
}

static bool is_file_test(const scanner *in, kiln_token token)
{
    return kiln_token_is(token, "__has_include") || kiln_token_is(token, "__has_include_next") ||
           is_cccl_file_test(in, token);
}

/* Returns a place from which the line's end can be found. */
static const char *scan_file_tests(scanner *in, const char *at, bool is_definition)
{
    const char *resume = at;
    bool is_asked_about = false;
    for (kiln_token token = kiln_lex(at); token.kind != KILN_TOKEN_END; token = kiln_lex(at)) {
        at = token.end;
        if (kiln_token_is(token, "__has_embed") && !is_asked_about)
            in->found.uncacheable = "uses __has_embed";
        else if (is_file_test(in, token) && is_definition && !is_asked_about)
            in->found.uncacheable = "hides __has_include in a macro";
        else if (is_file_test(in, token) && *kiln_lex(at).start == '(')
            resume = at = scan_has_include(in, token, kiln_lex(at));
        is_asked_about = kiln_token_is(token, "defined") || (is_asked_about && *token.start == '(');
    }
    return resume;
}

static const char *line_end(const scanner *in, const char *at)
{
    return kiln_line_end(in->text, at, in->is_cpp);
}

/* Whether the text holds "__h" or "_HAS_I", or could once its continued lines are joined. */
static bool may_test_files(const char *at, const char *end)
{
    for (; (at = memchr(at, '_', (size_t)(end - at))); at++)
        if (at[1] == '\\' || (at[1] == '_' && (at[2] == 'h' || at[2] == '\\')) ||
            (at[1] == 'H' && kiln_starts_with(at, "_HAS_I")))
            return true;
    return false;
}

static const char *scan_expression(scanner *in, const char *at, bool is_definition)
{
    const char *end = line_end(in, at);
    return end && !may_test_files(at, end) ? end
                                           : line_end(in, scan_file_tests(in, at, is_definition));
}

static void scan_pragma(scanner *in, kiln_token keyword)
{
    const kiln_token name = kiln_lex(keyword.end);
    if (kiln_token_is(name, "once"))
        (void)KILN_PUSH(in->arena, &in->found.directives,
                        (kiln_directive){.kind = KILN_DIRECTIVE_PRAGMA_ONCE,
                                         .start = keyword.start,
                                         .end = name.end});
}

/* Clang reads a #warning as plain text in a live branch, and as tokens in a dead one. */
static void check_warning(scanner *in, const char *at)
{
    const char *end = kiln_find_or_end(at, '\n');
    const char *opening = kiln_find_text(at, end, "/*");
    if (opening && !kiln_find_text(opening, end, "*/"))
        in->found.uncacheable = "opens a comment in a #warning";
}

static const char *scan_directive(scanner *in, kiln_token keyword)
{
    if (kiln_token_is(keyword, "define")) {
        const kiln_token name = kiln_lex(keyword.end);
        kiln_strings_add(in->arena, &in->found.definitions, name.start);
        if (is_cccl_file_test(in, name))
            return line_end(in, name.end);
        return scan_expression(in, name.kind == KILN_TOKEN_NAME ? name.end : keyword.end, true);
    }
    if (kiln_token_is(keyword, "if") || kiln_token_is(keyword, "elif"))
        return scan_expression(in, keyword.end, false);
    if (kiln_token_is(keyword, "include") || kiln_token_is(keyword, "include_next") ||
        kiln_token_is(keyword, "import"))
        return line_end(in, scan_include(in, keyword));
    if (kiln_token_is(keyword, "pragma"))
        scan_pragma(in, keyword);
    else if (kiln_token_is(keyword, "embed"))
        in->found.uncacheable = "uses #embed";
    else if (kiln_token_is(keyword, "warning"))
        check_warning(in, keyword.end);
    return line_end(in, keyword.end);
}

/* Whether this could start a directive, comment, literal, trigraph or reserved name, or come before
 * a splice. It has no branches, so that compilers test a whole block with vector instructions. */
static inline unsigned char is_suspect(const char *at)
{
    return (unsigned char)(((unsigned char)(at[0] - '"') <= '%' - '"') |
                           ((at[0] == '/') & (at[1] == '*')) |
                           ((at[0] == at[1]) & ((at[0] == '_') | (at[0] == '?'))) |
                           ((at[0] != ' ') & (at[1] == '\\')));
}

/* Most lines hold no such character, and need no lexing. */
KILN_WIDE_VECTORS static const char *next_suspect(const char *at, const char *end)
{
    for (unsigned char flags[32]; end - at >= (ptrdiff_t)sizeof flags; at += sizeof flags) {
        uint64_t words[4];
        for (size_t i = 0; i < sizeof flags; i++)
            flags[i] = is_suspect(at + i);
        memcpy(words, flags, sizeof words);
        if (words[0] | words[1] | words[2] | words[3])
            return at + ((unsigned char *)memchr(flags, 1, sizeof flags) - flags);
    }
    while (at < end && !is_suspect(at))
        at++;
    return at;
}

/* Returns the end of the name, which may be only a piece of a predefined one. */
static const char *scan_reserved_name(scanner *in, const char *name)
{
    size_t size = 1;
    while (kiln_is_name_character(name[size]))
        size++;
    for (size_t i = 0; (size < 3 || name[2] < 'a') && i < KILN_COUNT(kiln_predefined); i++)
        in->found.may_use_predefined |= strncmp(kiln_predefined[i], name, size) == 0;
    return name + size;
}

/* Returns the start of the next logical line, or NULL if a comment is never closed. */
static const char *scan_line(scanner *in, const char *line)
{
    const kiln_token first = kiln_lex(line);
    const kiln_token keyword = first.kind == KILN_TOKEN_HASH ? kiln_lex(first.end) : first;
    const char *end = first.kind == KILN_TOKEN_HASH && keyword.kind == KILN_TOKEN_NAME
                          ? scan_directive(in, keyword)
                          : line_end(in, *first.start ? first.start : line);
    return end && *end ? end + 1 : end;
}

kiln_scan kiln_scan_text(kiln_arena *arena, kiln_bytes text, bool is_cpp)
{
    const char *unscanned = text.data;
    const char *end = text.data + text.size;
    scanner in = {.arena = arena, .text = text.data, .is_cpp = is_cpp, .unclosed_until = text.data};
    bool has_trigraph = false;
    for (const char *at = text.data; (at = next_suspect(at, end)) < end; at++) {
        if (*at == '_')
            at = scan_reserved_name(&in, at) - 1;
        else if (unscanned && at >= unscanned)
            unscanned = scan_line(&in, kiln_line_start(unscanned, at));
        /* OpenCL C has trigraphs. These three change where directives, lines and literals end. */
        has_trigraph |= *at == '?' && at[1] == '?' && at[2] && strchr("=/'", at[2]);
        /* Keys depend on this rule, which is why it is not that of kiln_skip_splices(). */
        in.found.splits_name |= at[1] == '\\' && at[2] == '\n' && kiln_is_name_character(*at) &&
                                kiln_is_name_character(at[2 + strspn(at + 2, "\n")]);
    }
    in.found.ends_in_comment = !unscanned;
    if (has_trigraph && !is_cpp)
        in.found.uncacheable = "uses trigraphs";
    return in.found;
}
