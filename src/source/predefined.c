/* Finds out which of the compiler's predefined macros a program uses. */
#include "source/scan.h"

#include "source/lexer.h"

#include <string.h>

enum { LONGEST_NAME = sizeof "__INCLUDE_LEVEL__" - 1 };

/* The pieces of a name that occur as words: bit j of element i is for characters i to j - 1. */
typedef uint32_t pieces[LONGEST_NAME];

static void note_word(pieces *seen, const char *word)
{
    const size_t size = strlen(word);
    for (size_t i = 0; size > 1 && i < KILN_COUNT(kiln_predefined); i++)
        for (const char *at = kiln_predefined[i]; (at = strstr(at, word)); at++)
            seen[i][at - kiln_predefined[i]] |= UINT32_C(1)
                                                << ((size_t)(at - kiln_predefined[i]) + size);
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

static bool make_up(const pieces seen, size_t length)
{
    uint32_t reached = 1;
    for (size_t at = 0; at < length; at++)
        reached |= reached >> at & 1 ? seen[at] : 0;
    return reached >> length & 1;
}

unsigned kiln_predefined_uses(kiln_arena *arena, const kiln_strings *texts, bool is_cpp)
{
    pieces seen[KILN_COUNT(kiln_predefined)] = {0};
    kiln_arena scratch = {0};
    for (size_t i = 0; i < texts->count; i++)
        note_words(&scratch, seen, texts->items[i], is_cpp);
    arena->failed |= scratch.failed;
    kiln_arena_free(&scratch);
    unsigned uses = 0;
    for (size_t i = 0; i < KILN_COUNT(kiln_predefined); i++)
        uses |= make_up(seen[i], strlen(kiln_predefined[i])) ? 1U << i : 0;
    return uses;
}
