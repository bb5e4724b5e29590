#include "source/lexer.h"

#include <string.h>

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

bool kiln_is_name_character(char c)
{
    const int lower = c | 0x20;
    return (lower >= 'a' && lower <= 'z') || is_digit(c) || c == '_' || c == '$' || (c & 0x80);
}

static bool is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\f' || c == '\v';
}

/* Clang and GCC both allow blanks between the backslash and the line end. */
const char *kiln_skip_splices(const char *at)
{
    while (*at == '\\') {
        const char *after = at + 1;
        while (is_blank(*after))
            after++;
        if (*after != '\n')
            break;
        at = after + 1;
    }
    return at;
}

static const char *next(const char *at)
{
    return at[1] == '\\' ? kiln_skip_splices(at + 1) : at + 1;
}

/* The backslash that joins this newline's line to the next, or NULL. */
static const char *splice_before(const char *limit, const char *newline)
{
    while (newline > limit && is_blank(newline[-1]))
        newline--;
    return newline > limit && newline[-1] == '\\' ? newline - 1 : NULL;
}

const char *kiln_line_start(const char *limit, const char *at)
{
    for (;;) {
        const char *newline = kiln_find_last(limit, at, '\n');
        if (!newline)
            return limit;
        at = splice_before(limit, newline);
        if (!at)
            return newline + 1;
    }
}

static const char *end_of_line_comment(const char *at)
{
    const char *newline = kiln_find_or_end(at, '\n');
    while (*newline && splice_before(at, newline))
        newline = kiln_find_or_end(newline + 1, '\n');
    return newline;
}

/* `body` follows the opening star. Slashes are rarer than stars in comments. */
static const char *end_of_block_comment(const char *body)
{
    for (const char *slash = strchr(body, '/'); slash; slash = strchr(slash + 1, '/')) {
        const char *before = slash;
        while (before && before > body && before[-1] == '\n')
            before = splice_before(body, before - 1);
        if (before && before > body && before[-1] == '*')
            return slash + 1;
    }
    return NULL;
}

/* Past the comment that starts at `slash`; `slash` itself if none does; NULL if it stays open. */
static const char *skip_comment(const char *slash)
{
    const char *second = next(slash);
    if (*second == '*')
        return end_of_block_comment(second + 1);
    return *second == '/' ? end_of_line_comment(second) : slash;
}

/* A quote that is never closed takes the rest of its line. */
static const char *skip_quoted(const char *quote)
{
    const char *at = next(quote);
    for (; *at && *at != '\n' && *at != *quote; at = next(at))
        if (*at == '\\' && *next(at) && *next(at) != '\n')
            at = next(at);
    return *at == *quote ? at + 1 : at;
}

static const char *skip_raw_string(const char *quote)
{
    enum { LONGEST_DELIMITER = 16 };
    size_t size = 0;
    while (size <= LONGEST_DELIMITER && !strchr("() \\\t\n", quote[1 + size]))
        size++;
    if (size > LONGEST_DELIMITER || quote[1 + size] != '(')
        return skip_quoted(quote);
    char closing[LONGEST_DELIMITER + 3];
    snprintf(closing, sizeof closing, ")%.*s\"", (int)size, quote + 1);
    const char *end = strstr(quote + size + 2, closing);
    return end ? end + size + 2 : NULL;
}

const char *kiln_skip_cpp_quote(const char *text, const char *quote)
{
    enum { LONGEST_NUMBER = 128 };
    static const char *const raw_prefixes[] = {"R\"", "LR\"", "uR\"", "UR\"", "u8R\"", NULL};
    const char *word = quote;
    while (word > text && quote - word < LONGEST_NUMBER &&
           (kiln_is_name_character(word[-1]) || word[-1] == '.' || word[-1] == '\''))
        word--;
    if (*quote == '\'' && is_digit(word[*word == '.']) && kiln_is_name_character(quote[1]))
        return quote + 1;
    return kiln_starts_with_any(word, raw_prefixes) ? skip_raw_string(quote) : skip_quoted(quote);
}

const char *kiln_line_end(const char *text, const char *at, bool is_cpp)
{
    while (at) {
        at += strcspn(at, "\n/\"'\\");
        if (!*at || *at == '\n')
            break;
        const char *after = *at == '/'    ? skip_comment(at)
                            : *at == '\\' ? kiln_skip_splices(at)
                            : is_cpp      ? kiln_skip_cpp_quote(text, at)
                                          : skip_quoted(at);
        at = after == at ? at + 1 : after;
    }
    return at;
}

static const char *skip_space(const char *at, bool *saw_space)
{
    for (;; *saw_space = true) {
        at = kiln_skip_splices(at);
        const char *after = is_blank(*at) ? at + 1 : *at == '/' ? skip_comment(at) : at;
        if (after == at)
            return at;
        at = after ? after : strchr(at, '\0');
    }
}

static const char *end_of_word(const char *at, bool is_number)
{
    for (;; at = next(at)) {
        while (kiln_is_name_character(at[1]))
            at++;
        const char c = *next(at);
        const bool is_exponent = (c == '+' || c == '-') && strchr("eEpP", *at);
        if (!kiln_is_name_character(c) && !(is_number && (c == '.' || is_exponent)))
            return at + 1;
    }
}

/* Past "#" or its digraph "%:"; NULL if neither is there. */
static const char *end_of_hash(const char *at)
{
    return *at == '#' ? at + 1 : *at == '%' && *next(at) == ':' ? next(at) + 1 : NULL;
}

kiln_token kiln_lex(const char *at)
{
    bool space = false;
    at = skip_space(at, &space);
    if (!*at || *at == '\n')
        return (kiln_token){KILN_TOKEN_END, space, at, at};
    if (is_digit(*at) || (*at == '.' && is_digit(*next(at))))
        return (kiln_token){KILN_TOKEN_NUMBER, space, at, end_of_word(at, true)};
    if (kiln_is_name_character(*at))
        return (kiln_token){KILN_TOKEN_NAME, space, at, end_of_word(at, false)};
    if (*at == '"' || *at == '\'')
        return (kiln_token){KILN_TOKEN_QUOTED, space, at, skip_quoted(at)};
    const char *hash = end_of_hash(at);
    if (hash) {
        const char *second = end_of_hash(kiln_skip_splices(hash));
        return second ? (kiln_token){KILN_TOKEN_PASTE, space, at, second}
                      : (kiln_token){KILN_TOKEN_HASH, space, at, hash};
    }
    const bool is_ellipsis = *at == '.' && *next(at) == '.' && *next(next(at)) == '.';
    return (kiln_token){KILN_TOKEN_OTHER, space, at, (is_ellipsis ? next(next(at)) : at) + 1};
}

bool kiln_token_is(kiln_token token, const char *spelling)
{
    const char *at = token.start;
    for (; at < token.end && *spelling && *at == *spelling; spelling++)
        at = next(at);
    return at >= token.end && !*spelling;
}

const char *kiln_unsplice(kiln_arena *arena, const char *start, const char *end)
{
    char *joined = kiln_alloc(arena, (size_t)(end - start) + 1);
    if (!joined)
        return "";
    char *out = joined;
    for (const char *at = kiln_skip_splices(start); at < end; at = next(at))
        *out++ = *at;
    *out = '\0';
    return joined;
}
