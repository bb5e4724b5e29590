/* A declaration starts a line, and looks like one of these:
 *
 *     .extern .func (.param .b32 result) scale(.param .align 4 .b8 scale_param_0[12]);
 *     .visible .entry step(.param .u64 step_param_0) .maxntid 96, 1, 1 {
 *     .weak .global .attribute(.managed) .align 4 .b8 table[16] = {1};
 */
#include "compiler/nvrtc/ptx.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define SPACES " \t\r\n"

/* Moves past the one of `words` that comes next, and returns its index; or else `count`. */
static size_t take_one_of(const char **at, const char *const *words, size_t count)
{
    *at += strspn(*at, " \t");
    size_t index = 0;
    while (index < count && !kiln_starts_with(*at, words[index]))
        index++;
    *at += index < count ? strlen(words[index]) : 0;
    return index;
}

/* 4 for ".b32", and 0 for a word that is no type. */
static unsigned long long size_of_type(const char *word)
{
    return word[0] == '.' && word[1] && strchr("bsuf", word[1]) && isdigit((unsigned char)word[2])
               ? strtoull(word + 2, NULL, 10) / 8
               : 0;
}

/* `at` follows the name. */
static unsigned long long count_of_elements(const char *at)
{
    return *at == '[' ? strtoull(at + 1, NULL, 10) : 1;
}

/* Reads up to `end`. The symbol's name is the first one outside parentheses. */
static void read_name_and_shape(kiln_arena *arena, const char *at, const char *end,
                                kiln_ptx_symbol *symbol)
{
    kiln_text shape = {.arena = arena};
    unsigned long long size = 0;
    for (int depth = 0; at < end;) {
        const size_t length = strcspn(at, SPACES "(),[];{=");
        const bool is_name = length && *at != '.' && !isdigit((unsigned char)*at);
        depth += (*at == '(') - (*at == ')');
        if (is_name && size)
            kiln_text_format(&shape, "%llu%s", size * count_of_elements(at + length),
                             symbol->name ? "," : ":");
        if (is_name && !depth && !symbol->name)
            symbol->name = kiln_copy_bytes(arena, (kiln_bytes){at, length}).data;
        size = is_name ? 0 : KILN_MAX(size, size_of_type(at));
        at += KILN_MAX(length, 1);
    }
    symbol->shape =
        kiln_bytes_equal(kiln_text_bytes(&shape), "0:") ? NULL : kiln_text_bytes(&shape).data;
}

/* Returns where to go on reading. */
static const char *read_declaration(kiln_arena *arena, const char *at, kiln_ptx_symbols *symbols)
{
    static const char *const linkages[KILN_PTX_LOCAL] = {".visible ", ".weak ", ".extern "};
    static const char *const kinds[KILN_PTX_KIND_COUNT] = {".entry ", ".func ", ".global ",
                                                           ".const "};
    kiln_ptx_symbol symbol = {0};
    symbol.linkage = (kiln_ptx_linkage)take_one_of(&at, linkages, KILN_COUNT(linkages));
    symbol.kind = (kiln_ptx_kind)take_one_of(&at, kinds, KILN_COUNT(kinds));
    if (symbol.kind == KILN_PTX_KIND_COUNT)
        return at;
    const char *end = at + strcspn(at, ";{=");
    if (symbol.kind <= KILN_PTX_FUNCTION && symbol.linkage != KILN_PTX_EXTERN && *end != '{')
        return end;
    read_name_and_shape(arena, at, end, &symbol);
    if (symbol.name)
        (void)KILN_PUSH(arena, symbols, symbol);
    return end;
}

kiln_ptx_symbols kiln_ptx_read_symbols(kiln_arena *arena, const char *ptx)
{
    kiln_ptx_symbols symbols = {0};
    while (*ptx) {
        ptx = read_declaration(arena, ptx, &symbols);
        kiln_take_line(&ptx);
    }
    return symbols;
}
