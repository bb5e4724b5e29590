/* Tells apart the meanings of `local`. */
#include "translate/passes.h"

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
    bool is_parameter;
} declaration;

typedef struct placer {
    kiln_arena *arena;
    const kiln_cl_lessons *lessons;
    size_t parameter_count;
    kiln_map types;             /* from the name of each local type to the token that declares it */
    kiln_map macros;            /* their names */
    const token *statement_end; /* until it is passed */
} placer;

static bool is_local_type(const token *word)
{
    return word->meaning == KILN_CL_LOCAL_TYPE || word->meaning == KILN_CL_LOCAL_POINTER_TYPE;
}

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

/* The last specifier is the type, unless it is `local` itself. A variable whose type is a pointer
 * to local memory is not there itself. */
static bool is_suspect(const declaration *found, token *word)
{
    if (is_local_type(word))
        return word->meaning == KILN_CL_LOCAL_TYPE || found->is_parameter;
    return kiln_cl_is(word, "local __local") ||
           (word + 1 < found->declarator && word[1].kind == KILN_TOKEN_NAME &&
            !kiln_cl_is(word, QUALIFIERS " " OTHER_SPECIFIERS));
}

static declaration read_declaration(kiln_arena *arena, token *first, bool is_parameter)
{
    declaration found = {arena, first, find_declarator(first), "", is_parameter};
    kiln_text suspects = {.arena = arena};
    for (token *word = first; word < found.declarator; word = next_specifier(word))
        if (is_suspect(&found, word))
            kiln_text_format(&suspects, " %s", is_local_type(word) ? "__local" : word->text);
    found.suspects = kiln_text_bytes(&suspects).data;
    return found;
}

static void mark(const declaration *found, const char *macro)
{
    for (token *word = found->first; word < found->declarator; word = next_specifier(word)) {
        if (!is_suspect(found, word))
            continue;
        word->is_placed = true;
        if (is_local_type(word))
            kiln_text_format(&word->before, " %s(__local) ", macro);
        else
            kiln_cl_wrap(macro, word, word);
    }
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

/* Returns the comma, semicolon or whatever else ends a declarator and its initializer. */
static token *skip_declarator(token *at, bool *has_initializer)
{
    for (; at->kind != KILN_TOKEN_END && !kiln_cl_is(at, ", ; ) ] } typedef"); at++) {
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
    if (kiln_cl_is(found->declarator, OTHER_SPECIFIERS))
        return; /* a macro for a type */
    mark(found, "__KILN_VARIABLE");
    for (token *at = found->declarator; at < end; at = skip_declarator(at, &has_initializer) + 1)
        if (kiln_cl_is_name(at))
            kiln_text_format(&end->before, " __KILN_NO_POINTER(%s,%s)",
                             kiln_cl_spell(found->arena, at, kiln_cl_word_end(at)),
                             found->suspects);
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

/* A parameter that an #if has taken away must not be bound. */
static void place_kernel_parameter(placer *state, const declaration *found, token *body)
{
    token *name = declared_name(found->declarator);
    if (!name || name->section != found->first->section || kiln_cl_word_end(name) != name)
        return;
    const char *number = kiln_format(state->arena, "%zu", state->parameter_count++);
    mark(found, "__KILN_TARGET");
    name->is_blanked = true;
    kiln_text_format(&name->before, " __KILN_PARAMETER(%s, %s,%s)", number, name->text,
                     found->suspects);
    if (name->branch != body->branch &&
        kiln_map_get(&state->lessons->absent_parameters, kiln_bytes_of(number)))
        kiln_cl_refuse(found->first, "a local argument that is there only at times");
    else
        kiln_text_format(&body->after, " __KILN_BIND(%s, %s,%s)", number, name->text,
                         found->suspects);
}

static void place_parameters(placer *state, token *open)
{
    kiln_arena *arena = state->arena;
    token *body = kiln_cl_skip_attributes(open->partner + 1);
    const bool is_a_kernel = open->opens_kernel_parameters;
    kiln_text guards = {.arena = arena};
    for (token *at = open + 1; at < open->partner; at = kiln_cl_skip_group(at)) {
        if (!kiln_cl_is_name(at) || !kiln_cl_is(at - 1, "( ,"))
            continue;
        declaration found = read_declaration(arena, at, true);
        if (*found.suspects && is_a_kernel && kiln_cl_is(body, "{")) {
            place_kernel_parameter(state, &found, body);
        } else if (*found.suspects) {
            mark(&found, "__KILN_TARGET");
            kiln_text_format(&guards, "__KILN_GUARD(%s)", found.suspects);
        }
    }
    if (guards.size && !is_a_kernel)
        kiln_text_format(&open->partner->after, " __KILN_NO_KERNEL(%s)", guards.data);
}

/* Outside a kernel's parameters, a pointer to local memory is like any other. */
static void accept_pointer_types(token *first)
{
    for (token *word = first; kiln_cl_is_name(word); word = next_specifier(word))
        word->is_placed |= word->meaning == KILN_CL_LOCAL_POINTER_TYPE;
}

static void place_cast(kiln_arena *arena, token *first)
{
    declaration found = read_declaration(arena, first, false);
    const bool is_pointer = kiln_cl_starts_pointer(found.declarator);
    if (is_pointer ? declared_name(found.declarator) != NULL : !is_local_type(found.declarator))
        return;
    accept_pointer_types(first);
    if (is_pointer)
        mark(&found, "__KILN_TARGET");
    else /* no variable is declared, as in sizeof(T) */
        found.declarator->is_placed = true;
}

static void place_in_group(placer *state, token *open)
{
    /* What follows a name may be a call, but then it holds no declaration. */
    if (kiln_cl_function_name(open))
        place_parameters(state, open);
    else if (!kiln_cl_is_name(open - 1) && kiln_cl_is_name(open + 1))
        place_cast(state->arena, open + 1);
}

static bool starts_statement(const token *at)
{
    const token *previous = at - 1;
    return kiln_cl_is_name(at) &&
           (previous->kind == KILN_TOKEN_END || kiln_cl_is(previous, "; { }") ||
            (kiln_cl_is(previous, "(") && kiln_cl_is(previous - 1, "for")));
}

static void note_macro(void *context, token *at)
{
    placer *state = context;
    if (at->macro && at->kind == KILN_TOKEN_END)
        kiln_map_set(state->arena, &state->macros, kiln_bytes_of(at->macro), state);
}

/* Whether another branch of #if may give the name another meaning. */
static bool is_ambiguous(const placer *state, const token *name, kiln_cl_meaning meaning)
{
    const token *twin = kiln_map_get(&state->types, kiln_bytes_of(name->text));
    return (twin && twin->meaning != meaning) ||
           kiln_map_get(&state->macros, kiln_bytes_of(name->text));
}

/* Takes `local` out of a typedef. Each use of the name must then make up for it. */
static void place_typedef(void *context, token *keyword)
{
    placer *state = context;
    if (!kiln_cl_is(keyword, "typedef"))
        return;
    const declaration found = read_declaration(state->arena, keyword + 1, false);
    token *word = found.first;
    while (word < found.declarator && !kiln_cl_is(word, "local __local"))
        word = next_specifier(word);
    if (word >= found.declarator)
        return;
    word->is_blanked = true;
    bool has_initializer = false;
    token *name = declared_name(found.declarator);
    const token *end = skip_declarator(found.declarator, &has_initializer);
    const kiln_cl_meaning meaning =
        kiln_cl_starts_pointer(found.declarator) ? KILN_CL_LOCAL_POINTER_TYPE : KILN_CL_LOCAL_TYPE;
    if (!(state->lessons->needs & KILN_CL_LOCAL_TYPEDEFS) || !name || keyword->macro ||
        !kiln_cl_is(end, ";") || end->section != keyword->section ||
        is_ambiguous(state, name, meaning)) {
        kiln_cl_refuse(keyword, "local in this typedef");
        return;
    }
    name->meaning = meaning;
    name->is_placed = true;
    kiln_map_set(state->arena, &state->types, kiln_bytes_of(name->text), name);
}

static void mark_type(void *context, token *at)
{
    const placer *state = context;
    const token *declared =
        at->kind == KILN_TOKEN_NAME ? kiln_map_get(&state->types, kiln_bytes_of(at->text)) : NULL;
    if (declared && !at->is_parameter && !kiln_cl_is(at - 1, ". -> struct union enum"))
        at->meaning = declared->meaning;
}

static void place(void *context, token *at)
{
    placer *state = context;
    if (kiln_cl_is_group(at)) {
        place_in_group(state, at);
    } else if (!state->statement_end && starts_statement(at)) {
        const declaration found = read_declaration(state->arena, at, false);
        /* A macro that starts so may be a list of parameters. */
        if (!at->macro || at[-1].kind != KILN_TOKEN_END)
            accept_pointer_types(at);
        if (*found.suspects)
            state->statement_end = place_statement(&found);
    }
    if (at == state->statement_end)
        state->statement_end = NULL;
}

static void refuse_unplaced(void *unused, token *at)
{
    (void)unused;
    if (is_local_type(at) && !at->is_placed)
        kiln_cl_refuse(at, "this use of a typedef that holds local");
}

void kiln_cl_place_locals(kiln_cl_program *program)
{
    placer state = {.arena = program->arena, .lessons = program->lessons};
    kiln_cl_visit(program, note_macro, &state);
    kiln_cl_visit(program, place_typedef, &state);
    kiln_cl_visit(program, mark_type, &state);
    kiln_cl_visit(program, place, &state);
    kiln_cl_visit(program, refuse_unplaced, NULL);
}
