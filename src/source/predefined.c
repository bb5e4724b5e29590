/* Finds out which of the compiler's predefined macros a program uses. */
#include "source/scan.h"

#include "source/lexer.h"

#include <string.h>

/* In the order of their bits. */
static const char *const names[] = {"__DATE__", "__TIME__", "__TIMESTAMP__", "__INCLUDE_LEVEL__",
                                    "__BASE_FILE__"};

enum { LONGEST_NAME = sizeof "__INCLUDE_LEVEL__" - 1 };

static bool starts_a_name(const char *word, size_t size)
{
    for (size_t i = 0; i < KILN_COUNT(names); i++)
        if (strncmp(names[i], word, size) == 0)
            return true;
    return false;
}

/* A quick test that spares most texts from lexing, since this runs on every cache hit. */
static bool is_suspect(const char *text)
{
    for (const char *at = text; (at = strchr(at, '_'));) {
        const char *word = at++;
        if (*at == '\\')
            return true;
        if (*at != '_')
            continue;
        while (kiln_is_name_character(*at))
            at++;
        if (starts_a_name(word, (size_t)(at - word)))
            return true;
    }
    return false;
}

/* The pieces of a name that occur as words: bit `j` of `ends[i]` stands for characters i to j - 1.
 */
typedef struct pieces {
    uint32_t ends[LONGEST_NAME];
} pieces;

static void note_word(pieces *seen, const char *word)
{
    const size_t size = strlen(word);
    for (size_t i = 0; size > 1 && i < KILN_COUNT(names); i++)
        for (const char *at = names[i]; (at = strstr(at, word)); at++)
            seen[i].ends[at - names[i]] |= UINT32_C(1) << ((size_t)(at - names[i]) + size);
}

static void note_words(kiln_arena *arena, pieces *seen, const char *text, bool is_cpp)
{
    for (kiln_token token = kiln_lex(text); *token.start;) {
        const char *end = token.end + (token.kind == KILN_TOKEN_END);
        if (token.kind == KILN_TOKEN_NAME && *token.start < 'a')
            note_word(seen, kiln_unsplice(arena, token.start, token.end));
        else if (token.kind == KILN_TOKEN_QUOTED && is_cpp)
            end = kiln_skip_cpp_quote(text, token.start);
        token = kiln_lex(end ? end : "");
    }
}

static bool make_up(const pieces *seen, size_t length)
{
    uint32_t reached = 1;
    for (size_t at = 0; at < length; at++)
        reached |= reached >> at & 1 ? seen->ends[at] : 0;
    return reached >> length & 1;
}

unsigned kiln_predefined_uses(kiln_arena *arena, const kiln_strings *texts, bool is_cpp)
{
    size_t first = 0;
    while (first < texts->count && !is_suspect(texts->items[first]))
        first++;
    if (first == texts->count)
        return 0;
    pieces seen[KILN_COUNT(names)] = {0};
    kiln_arena scratch = {0};
    for (size_t i = 0; i < texts->count; i++)
        note_words(&scratch, seen, texts->items[i], is_cpp);
    arena->failed |= scratch.failed;
    kiln_arena_free(&scratch);
    unsigned uses = 0;
    for (size_t i = 0; i < KILN_COUNT(names); i++)
        uses |= make_up(&seen[i], strlen(names[i])) ? 1U << i : 0;
    return uses;
}
