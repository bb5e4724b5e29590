/* Tells apart the meanings of `local`. */
#include "translate/tokens.h"

#define QUALIFIERS "const volatile restrict __restrict __restrict__"
#define OTHER_SPECIFIERS                                                                           \
    "static inline extern struct union enum signed unsigned void char short int long float "       \
    "double global __global constant __constant private __private kernel __kernel"

typedef kiln_cl_token token;

/* The start of a declaration, or a type in a cast. */
typedef struct declaration {
    kiln_arena *arena;
    token *first;
    token *declarator;    /* just after the specifiers */
    const char *suspects; /* the specifiers that may mean `local`, or "" */
} declaration;

static token *next_specifier(token *word)
{
    return kiln_cl_skip_attributes(kiln_cl_skip_word(word));
}

static token *find_declarator(token *first)
{
    token *last_word = first;
    token *at = first;
    while (kiln_cl_is_name(at)) {
        last_word = at;
        at = next_specifier(at);
    }
    return kiln_cl_starts_pointer(at) ? at : last_word;
}

/* The last specifier is the type, unless it is `local` itself. */
static bool is_suspect(const declaration *found, token *word)
{
    return kiln_cl_is(word, "local __local") ||
           (word + 1 < found->declarator && word[1].kind == KILN_TOKEN_NAME &&
            !kiln_cl_is(word, QUALIFIERS " " OTHER_SPECIFIERS));
}

static declaration read_declaration(kiln_arena *arena, token *first)
{
    declaration found = {arena, first, find_declarator(first), ""};
    kiln_text suspects = {.arena = arena};
    for (token *word = first; word < found.declarator; word = next_specifier(word))
        if (is_suspect(&found, word))
            kiln_text_format(&suspects, " %s", word->text);
    found.suspects = kiln_text_bytes(&suspects).data;
    return found;
}

static void mark(const declaration *found, const char *macro)
{
    for (token *word = found->first; word < found->declarator; word = next_specifier(word))
        if (is_suspect(found, word))
            kiln_cl_wrap(macro, word, word);
}

/* Returns NULL if the declarator has no name. */
static token *declared_name(token *at)
{
    while (kiln_cl_is(at, "* ( " QUALIFIERS))
        at++;
    while (kiln_cl_is_name(at) && kiln_cl_is_name(at + 1) && !kiln_cl_is(at + 1, "__attribute__"))
        at++;
    return kiln_cl_is_name(at) ? at : NULL;
}

static void add_call(kiln_text *place, const declaration *found, const char *macro, token *name)
{
    const char *spelling = kiln_cl_spell(found->arena, name, kiln_cl_word_end(name));
    kiln_text_format(place, " %s(%s,%s)", macro, spelling, found->suspects);
}

/* Returns the comma, semicolon or whatever else ends a declarator and its initializer. */
static token *skip_declarator(token *at, bool *has_initializer)
{
    for (; at->kind != KILN_TOKEN_END && !kiln_cl_is(at, ", ; ) ] }"); at++) {
        *has_initializer |= kiln_cl_is(at, "=");
        if (kiln_cl_is(at, "{") && !*has_initializer)
            break;
        if (at->partner)
            at = at->partner;
    }
    return at;
}

static void mark_variables(const declaration *found, token *end)
{
    bool has_initializer = false;
    if (!kiln_cl_is(end, ";") && !(end->kind == KILN_TOKEN_END && found->first->in_macro))
        return;
    mark(found, "__KILN_VARIABLE");
    for (token *at = found->declarator; at < end; at = skip_declarator(at, &has_initializer) + 1)
        if (kiln_cl_is_name(at))
            add_call(&end->before, found, "__KILN_NO_POINTER", at);
}

/* Returns the end of the statement. `local int *p, x;` is left alone, and so is text that a macro
 * may use as a parameter list.
 */
static token *place_statement(const declaration *found)
{
    bool is_pointer = kiln_cl_starts_pointer(found->declarator);
    bool has_initializer = false;
    token *end = skip_declarator(found->declarator, &has_initializer);
    while (kiln_cl_is(end, ",")) {
        if (kiln_cl_starts_pointer(end + 1) != is_pointer)
            return end;
        end = skip_declarator(end + 1, &has_initializer);
    }
    if (is_pointer && (has_initializer || kiln_cl_is(end, "; {")))
        mark(found, "__KILN_TARGET");
    else if (!is_pointer && !kiln_cl_is_group(kiln_cl_word_end(found->declarator) + 1))
        mark_variables(found, end);
    return end;
}

/* The first token of the function's name, if `open` starts the parameters of one. */
static token *function_name(token *open)
{
    token *name = open - 1;
    if (kiln_cl_is(name, ")") && name->partner)
        name = name->partner - 1;
    while (name->kind != KILN_TOKEN_END && kiln_cl_is(name - 1, "##") &&
           name[-2].kind != KILN_TOKEN_END)
        name -= 2;
    if (!kiln_cl_is_name(name) || kiln_cl_is(name, "__attribute__"))
        return NULL;
    const token *type = name - 1;
    bool is_attribute =
        kiln_cl_is(type, ")") && type->partner && kiln_cl_is_name(type->partner - 1);
    return kiln_cl_is_name(type) || kiln_cl_is(type, "*") || is_attribute ? name : NULL;
}

static void place_kernel_parameter(const declaration *found, token *body)
{
    token *name = declared_name(found->declarator);
    if (!name || name->section != found->first->section || kiln_cl_word_end(name) != name)
        return;
    mark(found, "__KILN_TARGET");
    name->is_blanked = true;
    add_call(&name->before, found, "__KILN_PARAMETER", name);
    add_call(&body->after, found, "__KILN_BIND", name);
}

static void place_parameters(kiln_arena *arena, token *name, token *open)
{
    token *body = kiln_cl_skip_attributes(open->partner + 1);
    bool is_a_kernel = kiln_cl_is(body, "{ ;") && kiln_cl_is_kernel(name);
    kiln_text guards = {.arena = arena};
    for (token *at = open + 1; at < open->partner; at = kiln_cl_skip_group(at)) {
        if (!kiln_cl_is_name(at) || !kiln_cl_is(at - 1, "( ,"))
            continue;
        declaration found = read_declaration(arena, at);
        if (*found.suspects && is_a_kernel && kiln_cl_is(body, "{")) {
            place_kernel_parameter(&found, body);
        } else if (*found.suspects) {
            mark(&found, "__KILN_TARGET");
            kiln_text_format(&guards, "__KILN_GUARD(%s)", found.suspects);
        }
    }
    if (guards.size && !is_a_kernel)
        kiln_text_format(&open->partner->after, " __KILN_NO_KERNEL(%s)", guards.data);
}

static void place_cast(kiln_arena *arena, token *first)
{
    declaration found = read_declaration(arena, first);
    if (kiln_cl_starts_pointer(found.declarator) && !declared_name(found.declarator))
        mark(&found, "__KILN_TARGET");
}

static void place_in_group(kiln_arena *arena, token *open)
{
    /* What follows a name may be a call, but then it holds no declaration. */
    token *name = function_name(open);
    if (name)
        place_parameters(arena, name, open);
    else if (!kiln_cl_is_name(open - 1) && kiln_cl_is_name(open + 1))
        place_cast(arena, open + 1);
}

static bool starts_statement(const token *at)
{
    const token *previous = at - 1;
    return kiln_cl_is_name(at) &&
           (previous->kind == KILN_TOKEN_END || kiln_cl_is(previous, "; { }") ||
            (kiln_cl_is(previous, "(") && kiln_cl_is(previous - 1, "for")));
}

void kiln_cl_place_locals(kiln_arena *arena, kiln_cl_tokens *tokens)
{
    const token *statement_end = tokens->items;
    for (token *at = tokens->items + 1; at < tokens->items + tokens->count; at++) {
        if (kiln_cl_is_group(at)) {
            place_in_group(arena, at);
        } else if (kiln_cl_is(at, "typedef") && kiln_cl_is(at + 1, "local __local")) {
            kiln_text_add(&at->before, "__KILN_LOCAL_TYPEDEF ");
        } else if (at > statement_end && starts_statement(at)) {
            declaration found = read_declaration(arena, at);
            if (*found.suspects)
                statement_end = place_statement(&found);
        }
    }
}
