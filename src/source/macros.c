#include "source/macros.h"

#include "source/expand.h"
#include "source/lexer.h"

#include <string.h>

/* Past these limits, the file that an include names counts as unknown. */
enum { MOST_DEFINITIONS = 256, MOST_STEPS = 200000 };

static kiln_macro *macro_named(kiln_macros *macros, const char *name)
{
    kiln_macro *macro = kiln_map_get(&macros->by_name, kiln_bytes_of(name));
    if (!macro && (macro = kiln_new(macros->arena, 1, sizeof *macro)))
        kiln_map_set_copy(macros->arena, &macros->by_name, kiln_bytes_of(name), macro);
    return macro;
}

/* Whether both are the same single line. Others may be equal too, which only costs time. */
static bool is_same_line(const char *a, const char *b)
{
    const size_t size = strcspn(a, "\n\\/");
    return strncmp(a, b, size + 1) == 0 && a[size] != '\\' && a[size] != '/';
}

kiln_macro *kiln_macros_define(kiln_macros *macros, const char *definition)
{
    const kiln_token name = kiln_lex(definition);
    kiln_macro *macro =
        name.kind == KILN_TOKEN_NAME
            ? macro_named(macros, kiln_unsplice(macros->arena, name.start, name.end))
            : NULL;
    if (!macro || macro->definitions.count > MOST_DEFINITIONS)
        return NULL;
    for (size_t i = 0; i < macro->definitions.count; i++)
        if (is_same_line(macro->definitions.items[i], name.end))
            return NULL;
    kiln_strings_add(macros->arena, &macro->definitions, name.end);
    return macro;
}

/* At any one moment a macro has one definition, or none: the index past its last. */
typedef struct choice {
    const kiln_macro *macro;
    size_t index;
} choice;

typedef struct search {
    kiln_macros *macros;
    void *reader;
    kiln_expander expander;
    KILN_LIST(choice) choices; /* in the order in which the expansion met the macros */
} search;

/* Searching a list is far cheaper than a step of expansion, but must not go on for ever. */
static void charge(search *state, size_t comparisons)
{
    state->expander.budget -= KILN_MIN(comparisons / 16, state->expander.budget);
}

static const char *look_up(void *user, const char *name, bool *is_known)
{
    search *state = user;
    kiln_macro *macro = macro_named(state->macros, name);
    const size_t readers = macro ? macro->readers.count : 0;
    if (macro && (!readers || macro->readers.items[readers - 1] != state->reader))
        (void)KILN_PUSH(state->macros->arena, &macro->readers, state->reader);
    *is_known = macro && macro->definitions.count;
    if (!*is_known)
        return NULL;
    state->expander.is_unknown |= macro->definitions.count > MOST_DEFINITIONS;
    size_t at = 0;
    while (at < state->choices.count && state->choices.items[at].macro != macro)
        at++;
    charge(state, at);
    if (at == state->choices.count &&
        !KILN_PUSH(state->expander.arena, &state->choices, (choice){macro, 0}))
        return NULL;
    const size_t index = state->choices.items[at].index;
    return index < macro->definitions.count ? macro->definitions.items[index] : NULL;
}

static bool is_undefined(const choice *made)
{
    return made->index == made->macro->definitions.count;
}

/* Advances the choices like an odometer. Returns false once every combination has been tried. */
static bool next_combination(search *state)
{
    while (state->choices.count && is_undefined(&state->choices.items[state->choices.count - 1]))
        state->choices.count--;
    if (state->choices.count)
        state->choices.items[state->choices.count - 1].index++;
    return state->choices.count > 0;
}

static void add_spelling(search *state, const char *text, kiln_spellings *spellings)
{
    bool is_far_fetched = false;
    charge(state, state->choices.count + spellings->count);
    for (size_t i = 0; i < state->choices.count; i++)
        is_far_fetched |= is_undefined(&state->choices.items[i]);
    for (size_t i = 0; i < spellings->count; i++)
        if (strcmp(spellings->items[i].text, text) == 0) {
            spellings->items[i].is_far_fetched &= is_far_fetched;
            return;
        }
    kiln_arena *arena = state->macros->arena;
    (void)KILN_PUSH(arena, spellings, (kiln_spelling){kiln_copy(arena, text), is_far_fetched});
}

bool kiln_macros_expand(kiln_macros *macros, const char *start, const char *end, void *reader,
                        kiln_spellings *spellings)
{
    kiln_arena scratch = {0};
    search state = {.macros = macros, .reader = reader};
    state.expander = (kiln_expander){&scratch, look_up, &state, MOST_STEPS, false};
    do {
        const char *text = kiln_expand_header_name(&state.expander, start, end);
        if (text)
            add_spelling(&state, text, spellings);
    } while (!state.expander.is_unknown && next_combination(&state));
    macros->arena->failed |= scratch.failed;
    kiln_arena_free(&scratch);
    return !state.expander.is_unknown;
}
