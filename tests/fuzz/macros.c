/* The first line is the operand of an #include; each other is a #define from the name on. */
#include "fuzz/fuzz.h"

#include "source/macros.h"

#include <string.h>

static bool spell(kiln_arena *arena, const char *operand, const kiln_strings *definitions,
                  kiln_spellings *spellings)
{
    kiln_macros macros = {.arena = arena};
    for (size_t i = 0; i < definitions->count; i++)
        kiln_macros_define(&macros, definitions->items[i]);
    return kiln_macros_expand(&macros, operand, strchrnul(operand, '\n'), &macros, spellings);
}

static size_t occurrences(const kiln_spellings *spellings, const char *text)
{
    size_t count = 0;
    for (size_t i = 0; i < spellings->count; i++)
        count += strcmp(spellings->items[i].text, text) == 0;
    return count;
}

void fuzz_macros(kiln_arena *arena, kiln_bytes input)
{
    const char *text = decoded(arena, input).data;
    if (!text)
        return;
    kiln_strings definitions = {0};
    for (const char *at = strchr(text, '\n'); at; at = strchr(at + 1, '\n'))
        kiln_strings_add(arena, &definitions, at + 1);
    kiln_spellings all = {0};
    if (!spell(arena, text, &definitions, &all))
        return;
    for (size_t i = 0; i < all.count; i++) {
        const char *name = all.items[i].text;
        REQUIRE(strlen(name) >= 2 && !strchr(name, '\n'));
        REQUIRE(*name == '<' ? kiln_ends_with(name, ">")
                             : *name == '"' && kiln_ends_with(name, "\""));
    }

    /* Any definition may sit in a dead branch, and they may come in any order. */
    kiln_strings fewer = {0};
    for (size_t i = definitions.count; i-- > 0;)
        if ((i + input.size) % 3 != 0)
            kiln_strings_add(arena, &fewer, definitions.items[i]);
    kiln_spellings some = {0};
    if (spell(arena, text, &fewer, &some))
        for (size_t i = 0; i < some.count; i++)
            REQUIRE(occurrences(&all, some.items[i].text) == 1);
}
