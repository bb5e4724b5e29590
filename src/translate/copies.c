/* C copies a volatile struct like any other, and C++ does not. So each operand that may be one goes
 * through a macro, which leaves every other type as it is. */
#include "translate/passes.h"

typedef kiln_cl_token token;

typedef struct survey {
    kiln_arena *arena;
    kiln_map names;    /* that a declaration with `volatile` gives to something */
    const token *last; /* the end of the latest such declaration */
    const token *first;
    bool has_packed;
} survey;

static bool is_volatile(const survey *found, const token *word)
{
    return word->kind == KILN_TOKEN_NAME &&
           (kiln_cl_is(word, "volatile") || kiln_map_get(&found->names, kiln_bytes_of(word->text)));
}

/* A declarator's name, up to the end of a declaration or a parameter. */
static const token *note_declarators(survey *found, const token *at)
{
    const bool is_parameter = at->parent && kiln_cl_is(at->parent, "(");
    for (; at->kind != KILN_TOKEN_END && !kiln_cl_is(at, is_parameter ? "; ) ," : "; ) }"); at++) {
        if (at->kind == KILN_TOKEN_NAME && kiln_cl_is(at + 1, "; ) , = ["))
            kiln_map_set(found->arena, &found->names, kiln_bytes_of(at->text), found);
        if (at->partner > at)
            at = at->partner;
    }
    return at;
}

static void note_names(void *context, token *at)
{
    survey *found = context;
    found->has_packed |= kiln_cl_is(at, "packed __packed__");
    const bool was_read =
        found->last && at > found->first && at < found->last && at->parent == found->first->parent;
    if (is_volatile(found, at) && at->macro && !kiln_cl_is(at + 1, "( [ -> ."))
        kiln_map_set(found->arena, &found->names, kiln_bytes_of(at->macro), found);
    if (!was_read && is_volatile(found, at) &&
        (at[1].kind == KILN_TOKEN_NAME || kiln_cl_is(at + 1, "*"))) {
        found->first = at;
        found->last = note_declarators(found, at);
    }
}

/* Stars, casts, a name, then subscripts and members. Returns the token after them. */
static token *skip_operand(token *at, bool *has_member)
{
    while (kiln_cl_is(at, "*") || kiln_cl_is_group(at))
        at = kiln_cl_skip_group(at);
    at += kiln_cl_is_name(at);
    for (;;) {
        if (kiln_cl_is(at, "[") && at->partner) {
            at = at->partner + 1;
        } else if (kiln_cl_is(at, ". ->") && kiln_cl_is_name(at + 1)) {
            *has_member = true;
            at += 2;
        } else {
            return at;
        }
    }
}

/* The names that decide an operand's type come early in it. */
static bool may_be_volatile(const survey *found, const token *first, const token *end)
{
    enum { MOST_TOKENS = 64 };
    for (const token *at = first; at < end && at - first < MOST_TOKENS; at++) {
        if (is_volatile(found, at))
            return true;
        if (kiln_cl_is(at, "[") && at->partner)
            at = at->partner;
    }
    return false;
}

static bool is_argument(const token *first)
{
    const token *open = first->parent;
    return kiln_cl_is(first - 1, "( ,") && open && kiln_cl_is(open, "(") &&
           kiln_cl_is_name(open - 1) && (open->parent || open->macro);
}

static bool is_initializer(const token *first)
{
    const token *open = first->parent;
    return kiln_cl_is(first - 1, "{ ,") && open && kiln_cl_is(open, "{") &&
           kiln_cl_is(open - 1, "= ,");
}

static void respell_operand(void *context, token *first)
{
    const survey *found = context;
    if (first->kind == KILN_TOKEN_END)
        return;
    const bool is_value =
        kiln_cl_is(first - 1, "= return ? :") || is_argument(first) || is_initializer(first);
    const bool starts_statement = first[-1].kind == KILN_TOKEN_END ||
                                  kiln_cl_is(first - 1, "; { } ( else do") ||
                                  (kiln_cl_is(first - 1, ")") && first[-1].partner &&
                                   kiln_cl_is(first[-1].partner - 1, "if for while"));
    bool has_member = false;
    token *end = is_value || starts_statement ? skip_operand(first, &has_member) : first;
    /* A member of a packed struct must not be taken for an aligned one. */
    if (!may_be_volatile(found, first, end) || (has_member && found->has_packed))
        return;
    if (kiln_cl_is(end, "=") && !kiln_cl_is(end + 1, "{"))
        kiln_cl_wrap("__KILN_COPY_TO", first, end - 1);
    else if (is_value && (kiln_cl_is(end, "; , ) } :") || end->kind == KILN_TOKEN_END))
        kiln_cl_wrap("__KILN_COPY_FROM", first, end - 1);
}

void kiln_cl_respell_copies(kiln_cl_program *program)
{
    survey found = {.arena = program->arena};
    if (!(program->lessons->needs & KILN_CL_VOLATILE_COPIES))
        return;
    /* Twice, since a typedef or a macro may be in a later text than its use. */
    kiln_cl_visit(program, note_names, &found);
    kiln_cl_visit(program, note_names, &found);
    kiln_cl_visit(program, respell_operand, &found);
}
