#include "source/expand.h"

#include "source/lexer.h"

#include <string.h>

/* The macros that a token came out of, and so must not call again. */
typedef struct ancestry {
    const char *name;
    const struct ancestry *rest;
} ancestry;

typedef struct token {
    kiln_token_kind kind;
    const char *text;
    bool follows_space;
    bool may_be_built_in; /* the compiler may define it, as something unknown here */
    const ancestry *made_by;
} token;

typedef KILN_LIST(token) tokens;

typedef struct argument {
    tokens written;
    tokens expanded;
    bool is_expanded;
} argument;

typedef struct call {
    token name;
    const ancestry *made_by;
    tokens body;
    kiln_strings parameters;
    bool is_variadic;
    KILN_LIST(argument) arguments;
    size_t prepared; /* the arguments that this much of the body needs are expanded */
} call;

/* The expansion of the operand, or of one argument. Levels nest in the arena, and not on the stack,
 * which may be a small one of the caller's. */
typedef struct level {
    tokens pending; /* a stack: the next token is the last */
    tokens *result;
    call site;
    bool is_in_call; /* `site` waits for its arguments */
    struct level *outer;
} level;

static bool spend(kiln_expander *run, size_t steps)
{
    run->is_unknown |= run->budget < steps || run->arena->failed;
    run->budget -= run->is_unknown ? 0 : steps;
    return !run->is_unknown;
}

static void push(kiln_expander *run, tokens *list, token item)
{
    if (spend(run, 1))
        (void)KILN_PUSH(run->arena, list, item);
}

static bool is(const token *item, const char *text)
{
    return strcmp(item->text, text) == 0;
}

/* Reads to the end of the line if `end` is NULL. */
static tokens tokenize(kiln_expander *run, const char *at, const char *end)
{
    tokens list = {0};
    for (kiln_token next = kiln_lex(at);
         next.kind != KILN_TOKEN_END && (!end || next.start < end) &&
         spend(run, (size_t)(next.end - next.start) / 16);
         next = kiln_lex(next.end))
        push(run, &list,
             (token){.kind = next.kind,
                     .text = kiln_unsplice(run->arena, next.start, next.end),
                     .follows_space = next.follows_space});
    return list;
}

static bool descends_from(kiln_expander *run, const ancestry *line, const char *name)
{
    while (line && spend(run, 1) && strcmp(line->name, name) != 0)
        line = line->rest;
    return line;
}

static const ancestry *with_ancestor(kiln_expander *run, const ancestry *line, const char *name)
{
    ancestry *longer = spend(run, 1) ? kiln_alloc(run->arena, sizeof *longer) : NULL;
    if (longer)
        *longer = (ancestry){name, line};
    return longer;
}

/* The text of several tokens. Inside a string, their own quotes and backslashes are escaped. */
static const char *spell(kiln_expander *run, const tokens *list, bool as_string)
{
    kiln_text text = {.arena = run->arena};
    kiln_text_add(&text, as_string ? "\"" : "");
    for (size_t i = 0; i < list->count && spend(run, strlen(list->items[i].text)); i++) {
        const token *item = &list->items[i];
        run->is_unknown |= item->may_be_built_in;
        kiln_text_add(&text, i && item->follows_space ? " " : "");
        for (const char *at = item->text; *at; at++) {
            if (as_string && item->kind == KILN_TOKEN_QUOTED && (*at == '"' || *at == '\\'))
                kiln_text_add(&text, "\\");
            kiln_text_append(&text, at, 1);
        }
    }
    kiln_text_add(&text, as_string ? "\"" : "");
    return kiln_text_bytes(&text).data;
}

static void paste(kiln_expander *run, token *left, token right)
{
    /* After a comma this is a GNU extension with other rules. */
    run->is_unknown |= is(left, ",");
    right.follows_space = false;
    token both[] = {*left, right};
    const char *text = spell(run, &(tokens){both, KILN_COUNT(both), 0}, false);
    *left =
        (token){.kind = kiln_lex(text).kind, .text = text, .follows_space = left->follows_space};
}

static argument *argument_for(kiln_expander *run, const call *site, const token *item)
{
    if (item->kind != KILN_TOKEN_NAME || !spend(run, site->parameters.count))
        return NULL;
    for (size_t i = 0; i < site->parameters.count; i++)
        if (is(item, site->parameters.items[i]))
            return &site->arguments.items[i];
    return NULL;
}

/* Whether "#" or "##" takes the body's token at `at` as it is written. */
static bool is_operand(const tokens *body, size_t at)
{
    const kiln_token_kind before = at ? body->items[at - 1].kind : KILN_TOKEN_END;
    return before == KILN_TOKEN_HASH || before == KILN_TOKEN_PASTE ||
           (at + 1 < body->count && body->items[at + 1].kind == KILN_TOKEN_PASTE);
}

/* What replaces the body's token at `*at`. For "#parameter", `*at` advances by one. */
static tokens replacement(kiln_expander *run, const call *site, size_t *at)
{
    const token *item = &site->body.items[*at];
    const argument *given = argument_for(run, site, item);
    if (given)
        return is_operand(&site->body, *at) ? given->written : given->expanded;
    tokens single = {0};
    if (item->kind == KILN_TOKEN_HASH && *at + 1 < site->body.count)
        given = argument_for(run, site, item + 1);
    *at += given != NULL;
    push(run, &single,
         given ? (token){.kind = KILN_TOKEN_QUOTED, .text = spell(run, &given->written, true)}
               : *item);
    return single;
}

static tokens substitute(kiln_expander *run, const call *site)
{
    const tokens *body = &site->body;
    tokens result = {0};
    bool has_left_side = false;
    for (size_t at = 0; at < body->count && !run->is_unknown; at++) {
        const bool is_pasted = body->items[at].kind == KILN_TOKEN_PASTE && at + 1 < body->count;
        at += is_pasted;
        const bool follows_space = body->items[at].follows_space && !is_pasted;
        const tokens made = replacement(run, site, &at);
        for (size_t i = 0; i < made.count; i++) {
            token item = made.items[i];
            item.follows_space = i ? item.follows_space : follows_space;
            if (i == 0 && is_pasted && has_left_side && result.count)
                paste(run, &result.items[result.count - 1], item);
            else
                push(run, &result, item);
        }
        has_left_side = made.count || (is_pasted && has_left_side);
    }
    return result;
}

/* Takes the parameter list off the front of `body`. */
static void take_parameters(kiln_expander *run, tokens *body, call *site)
{
    size_t at = 1;
    for (; at < body->count && !is(&body->items[at], ")"); at++) {
        const token *item = &body->items[at];
        site->is_variadic |= is(item, "...");
        if (item->kind == KILN_TOKEN_NAME)
            kiln_strings_add(run->arena, &site->parameters, item->text);
        else if (is(item, "...") && item[-1].kind != KILN_TOKEN_NAME)
            kiln_strings_add(run->arena, &site->parameters, "__VA_ARGS__");
    }
    at += at < body->count;
    *body = (tokens){body->items + at, body->count - at, 0};
}

/* Takes a call's arguments off `pending`, whose top is its "(". Returns its ")", or NULL if the
 * call is malformed. */
static const token *take_arguments(kiln_expander *run, tokens *pending, call *site)
{
    argument given = {0};
    size_t depth = 0;
    for (pending->count--; pending->count && spend(run, 1);) {
        const token *item = &pending->items[--pending->count];
        const bool takes_the_rest =
            site->is_variadic && site->arguments.count + 1 >= site->parameters.count;
        if (depth || !(is(item, ")") || (is(item, ",") && !takes_the_rest))) {
            depth = depth + is(item, "(") - is(item, ")");
            push(run, &given.written, *item);
            continue;
        }
        if (given.written.count || site->parameters.count || is(item, ","))
            (void)KILN_PUSH(run->arena, &site->arguments, given);
        given = (argument){0};
        if (is(item, ","))
            continue;
        if (site->is_variadic && site->arguments.count + 1 == site->parameters.count)
            (void)KILN_PUSH(run->arena, &site->arguments, given);
        return site->arguments.count == site->parameters.count ? item : NULL;
    }
    return NULL;
}

/* A call descends only from the macros that made both its name and its ")". */
static const ancestry *shared_ancestry(kiln_expander *run, const token *name, const token *closing)
{
    const ancestry *shared = NULL;
    for (const ancestry *line = name->made_by; line; line = line->rest)
        if (descends_from(run, closing->made_by, line->name))
            shared = with_ancestor(run, shared, line->name);
    return shared;
}

static void push_for_rescan(kiln_expander *run, tokens *pending, const tokens *made,
                            const token *name, const ancestry *made_by)
{
    for (size_t i = made->count; i-- > 0;) {
        token item = made->items[i];
        item.follows_space = i ? item.follows_space : name->follows_space;
        const ancestry *own = item.made_by;
        for (item.made_by = made_by; own; own = own->rest)
            item.made_by = with_ancestor(run, item.made_by, own->name);
        push(run, pending, item);
    }
}

/* Returns false if `name` is a function-like macro without a valid list of arguments. */
static bool begin_call(kiln_expander *run, level *here, const token *name, const char *definition)
{
    tokens *pending = &here->pending;
    const bool is_function = *kiln_skip_splices(definition) == '(';
    if (is_function && (!pending->count || !is(&pending->items[pending->count - 1], "(")))
        return false;
    call *site = &here->site;
    *site =
        (call){.name = *name, .made_by = name->made_by, .body = tokenize(run, definition, NULL)};
    if (is_function && site->body.count) {
        take_parameters(run, &site->body, site);
        const token *closing = take_arguments(run, pending, site);
        if (!closing)
            return false;
        site->made_by = shared_ancestry(run, name, closing);
    }
    here->is_in_call = true;
    return true;
}

/* Returns NULL if memory runs out, which makes the result unknown. */
static level *open_level(kiln_expander *run, level *outer, const tokens *input, tokens *result)
{
    level *inner = kiln_alloc(run->arena, sizeof *inner);
    run->is_unknown |= !inner;
    if (!inner)
        return NULL;
    *inner = (level){.result = result, .outer = outer};
    for (size_t i = input->count; i-- > 0;)
        push(run, &inner->pending, input->items[i]);
    return inner;
}

/* Returns the level to go on with: that of the next argument, or `here` once the call is made. */
static level *continue_call(kiln_expander *run, level *here)
{
    call *site = &here->site;
    for (; site->parameters.count && site->prepared < site->body.count; site->prepared++) {
        argument *given = argument_for(run, site, &site->body.items[site->prepared]);
        if (given && !given->is_expanded && !is_operand(&site->body, site->prepared)) {
            given->is_expanded = true;
            return open_level(run, here, &given->written, &given->expanded);
        }
    }
    const tokens made = substitute(run, site);
    push_for_rescan(run, &here->pending, &made, &site->name,
                    with_ancestor(run, site->made_by, site->name.text));
    here->is_in_call = false;
    return here;
}

static void note_undefined(kiln_expander *run, token *name)
{
    static const char *const strings[] = {"__FILE_", "__BASE_FILE__", "__VA_OPT__", NULL};
    static const char *const numbers[] = {"__", "CL_VERSION_", "cl_khr_", NULL};
    run->is_unknown |= kiln_starts_with_any(name->text, strings);
    name->may_be_built_in = kiln_starts_with_any(name->text, numbers);
}

static void take_token(kiln_expander *run, level *here)
{
    token item = here->pending.items[--here->pending.count];
    const char *definition = NULL;
    bool is_known = true;
    if (item.kind == KILN_TOKEN_NAME && !descends_from(run, item.made_by, item.text))
        definition = run->look_up(run->user, item.text, &is_known);
    if (!is_known)
        note_undefined(run, &item);
    if (!definition || !begin_call(run, here, &item, definition))
        push(run, here->result, item);
}

static tokens expand(kiln_expander *run, const tokens *input)
{
    tokens result = {0};
    for (level *here = open_level(run, NULL, input, &result); here && !run->is_unknown;) {
        if (here->is_in_call)
            here = continue_call(run, here);
        else if (here->pending.count)
            take_token(run, here);
        else
            here = here->outer;
    }
    return result;
}

const char *kiln_expand_header_name(kiln_expander *expander, const char *start, const char *end)
{
    const tokens operand = tokenize(expander, start, end);
    tokens result = expand(expander, &operand);
    if (!result.count)
        return NULL;
    const char *first = result.items[0].text;
    if (*first == '"')
        return first[1] && kiln_ends_with(first, "\"") ? first : NULL;
    for (size_t i = 1; *first == '<' && i < result.count; i++)
        if (is(&result.items[i], ">")) {
            result.count = i + 1;
            return spell(expander, &result, false);
        }
    return NULL;
}
