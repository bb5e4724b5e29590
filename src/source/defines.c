#include "source/defines.h"

#include "source/lexer.h"
#include "source/scan.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

clkiln_define clkiln_define_flag(const char *name)
{
    return (clkiln_define){.name = name, .kind = CLKILN_DEFINE_FLAG};
}

clkiln_define clkiln_define_integer(const char *name, int64_t value)
{
    return (clkiln_define){.name = name, .kind = CLKILN_DEFINE_INTEGER, .integer = value};
}

clkiln_define clkiln_define_float(const char *name, float value)
{
    return (clkiln_define){.name = name, .kind = CLKILN_DEFINE_FLOAT, .real = value};
}

clkiln_define clkiln_define_double(const char *name, double value)
{
    return (clkiln_define){.name = name, .kind = CLKILN_DEFINE_DOUBLE, .real = value};
}

clkiln_define clkiln_define_raw(const char *name, const char *text)
{
    return (clkiln_define){.name = name, .kind = CLKILN_DEFINE_RAW, .text = text};
}

clkiln_define clkiln_define_string(const char *name, const char *text)
{
    return (clkiln_define){.name = name, .kind = CLKILN_DEFINE_STRING, .text = text};
}

clkiln_define clkiln_define_remove(const char *name)
{
    return (clkiln_define){.name = name, .kind = CLKILN_DEFINE_REMOVE};
}

/* `token` follows the opening parenthesis. */
static bool are_parameters(kiln_token token)
{
    for (bool more = *token.start != ')'; more;) {
        const bool is_named = token.kind == KILN_TOKEN_NAME;
        token = is_named ? kiln_lex(token.end) : token;
        const bool is_variadic = kiln_token_is(token, "...");
        token = is_variadic ? kiln_lex(token.end) : token;
        if (!is_named && !is_variadic)
            return false;
        more = !is_variadic && *token.start == ',';
        token = more ? kiln_lex(token.end) : token;
    }
    return *token.start == ')' && !*token.end;
}

/* The length of the name in "NAME" or "NAME(a, b)"; 0 if `head` is neither. */
static size_t name_length(const char *head)
{
    const kiln_token name = kiln_lex(head);
    const bool ok = name.kind == KILN_TOKEN_NAME && name.start == head &&
                    !strpbrk(head, "\\/\n\r") && !kiln_token_is(name, "defined") &&
                    (!*name.end || (*name.end == '(' && are_parameters(kiln_lex(name.end + 1))));
    return ok ? (size_t)(name.end - head) : 0;
}

static const char *integer_text(kiln_arena *arena, int64_t value)
{
    if (value == 0 || value == 1)
        return value ? "1" : "0";
    /* A literal has no sign, and this one's magnitude fits no signed type. */
    return value == INT64_MIN ? "(-9223372036854775807 - 1)"
                              : kiln_format(arena, "%" PRId64, value);
}

/* Each comment and line end becomes a space, so that "//" cannot swallow the lines after it. */
static const char *on_one_line(kiln_arena *arena, const char *at)
{
    kiln_text line = {.arena = arena};
    for (bool space = false;;) {
        const kiln_token token = kiln_lex(at);
        if (!*token.start)
            return kiln_text_bytes(&line).data;
        const bool is_end = token.kind == KILN_TOKEN_END;
        if (!is_end) {
            kiln_text_add(&line, line.size && (space || token.follows_space) ? " " : "");
            kiln_text_add(&line, kiln_unsplice(arena, token.start, token.end));
        }
        space = is_end;
        at = token.end + is_end;
    }
}

static bool ends_in_backslash(const char *text)
{
    size_t size = strlen(text);
    while (size && strchr(" \t\f\v\n", text[size - 1]))
        size--;
    return (size >= 1 && text[size - 1] == '\\') ||
           (size >= 3 && strncmp(text + size - 3, "?\?/", 3) == 0);
}

static bool leaves_comment_open(const char *text)
{
    const char *at = kiln_line_end(text, text, false);
    while (at && *at)
        at = kiln_line_end(text, at + 1, false);
    return !at;
}

/* Returns NULL, or what is wrong with it. */
static const char *read_raw_value(kiln_arena *arena, const char *raw, const char **value)
{
    kiln_text text = {.arena = arena};
    kiln_text_add(&text, raw);
    const char *problem = kiln_decode(&text);
    if (problem)
        return problem;
    const char *decoded = kiln_text_bytes(&text).data;
    *value = strpbrk(decoded, "\n/\\") ? on_one_line(arena, decoded) : decoded;
    if (ends_in_backslash(decoded) || ends_in_backslash(*value))
        return "it ends in a backslash, which would swallow the next line";
    /* Joining lines can pair quotes that were not closed, and so expose the start of a comment. */
    if (leaves_comment_open(decoded) || leaves_comment_open(*value))
        return "it opens a comment and does not close it";
    return NULL;
}

static bool value_text(kiln_arena *arena, const clkiln_define *define, const char **value,
                       clkiln_error *error)
{
    const clkiln_define_kind kind = define->kind;
    const char *problem = NULL;
    if (!define->text && (kind == CLKILN_DEFINE_RAW || kind == CLKILN_DEFINE_STRING))
        return kiln_fail(error, CLKILN_ERROR_INPUT, "the define %s has no text", define->name);
    if (kind == CLKILN_DEFINE_FLAG)
        *value = "1";
    else if (kind == CLKILN_DEFINE_INTEGER)
        *value = integer_text(arena, define->integer);
    else if (kind == CLKILN_DEFINE_FLOAT || kind == CLKILN_DEFINE_DOUBLE)
        *value = kiln_real_literal(arena, define->real, kind == CLKILN_DEFINE_FLOAT);
    else if (kind == CLKILN_DEFINE_STRING)
        *value = kiln_quote(arena, kiln_bytes_of(define->text), KILN_QUOTE_AS_ASCII);
    else if (kind == CLKILN_DEFINE_RAW)
        problem = read_raw_value(arena, define->text, value);
    else if (kind != CLKILN_DEFINE_REMOVE)
        return kiln_fail(error, CLKILN_ERROR_INPUT, "the define %s has the unknown kind %d",
                         define->name, (int)kind);
    return !problem || kiln_fail(error, CLKILN_ERROR_INPUT, "bad value for the define %s: %s",
                                 define->name, problem);
}

bool kiln_defines_add(kiln_arena *arena, kiln_defines *defines, const clkiln_define *define,
                      clkiln_error *error)
{
    const char *head = define->name ? define->name : "";
    const size_t length = name_length(head);
    if (!length)
        return kiln_arena_ok(arena, error) &&
               kiln_fail(
                   error, CLKILN_ERROR_INPUT,
                   "bad define name \"%s\"; use an identifier, with parameters if it has any, "
                   "such as TILE_SIZE or SQUARE(x)",
                   head);
    kiln_define made = {.head = kiln_copy(arena, head)};
    made.name = head[length] ? kiln_copy_bytes(arena, (kiln_bytes){head, length}).data : made.head;
    if (!value_text(arena, define, &made.value, error))
        return false;
    (void)KILN_PUSH(arena, defines, made);
    return true;
}

typedef struct ranked_define {
    const kiln_define *define;
    size_t rank;
} ranked_define;

static int compare_ranked(const void *a, const void *b)
{
    const ranked_define *one = a;
    const ranked_define *other = b;
    const int order = strcmp(one->define->name, other->define->name);
    return order ? order : (one->rank > other->rank) - (one->rank < other->rank);
}

kiln_defines kiln_defines_merge(kiln_arena *arena, const kiln_defines *first,
                                const kiln_defines *second)
{
    kiln_defines merged = {0};
    const size_t count = first->count + second->count;
    ranked_define *all = kiln_new(arena, count, sizeof *all);
    if (!all)
        return merged;
    for (size_t i = 0; i < count; i++)
        all[i] = (ranked_define){
            i < first->count ? &first->items[i] : &second->items[i - first->count], i};
    qsort(all, count, sizeof *all, compare_ranked);
    for (size_t i = 0; i < count; i++)
        if (i + 1 == count || strcmp(all[i].define->name, all[i + 1].define->name) != 0)
            (void)KILN_PUSH(arena, &merged, *all[i].define);
    return merged;
}

void kiln_defines_write(kiln_text *out, const kiln_defines *defines)
{
    for (size_t i = 0; i < defines->count; i++) {
        const kiln_define *define = &defines->items[i];
        kiln_text_format(out, "#undef %s\n", define->name);
        if (define->value)
            kiln_text_format(out, "#define %s %s\n", define->head, define->value);
    }
}
