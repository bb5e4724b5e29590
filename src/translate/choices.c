/* The ?: whose condition is a vector, or that chooses between a half and another number. See
 * choices.h and half_choices.h in cl/clkiln/opencl_as_cuda/ for the forms. */
#include "translate/passes.h"

typedef kiln_cl_token token;

typedef struct choice {
    token *question;
    token *colon;
    size_t number;
} choice;

typedef struct finder {
    const kiln_cl_program *program;
    size_t count;
    bool may_use_lambdas;
    KILN_LIST(choice) open; /* the innermost comes last */
} finder;

/* NULL unless the condition has a bound that no use of a macro around it can move. */
static token *condition_start(token *question)
{
    token *at = question - 1;
    while (!kiln_cl_is(at, "( [ { , ; ? : return " KILN_CL_ASSIGNMENTS)) {
        if (at->kind == KILN_TOKEN_END || kiln_cl_is(at, "} if for while switch else do case"))
            return NULL;
        at = (at->partner ? at->partner : at) - 1;
    }
    return at + 1;
}

static void respell_as_vector(const choice *found, token *end)
{
    found->question->is_blanked = found->colon->is_blanked = true;
    kiln_text_format(&found->question->after, "|| __kiln_then<%zu>((", found->number);
    kiln_text_add(&found->colon->after, ")) || __kiln_else(");
    kiln_text_add(&end->before, ") = __kiln_end()");
}

static void respell_as_either(const finder *state, const choice *found, token *start, token *end)
{
    found->question->is_blanked = found->colon->is_blanked = true;
    kiln_text_add(&start->before,
                  state->may_use_lambdas ? " __KILN_EITHER_ONCE((" : " __KILN_EITHER((");
    kiln_text_add(&found->question->after, "), (");
    kiln_text_add(&found->colon->after, "), (");
    kiln_text_add(&end->before, "))");
}

/* After a comma, 0 would no longer be a null pointer. */
static void mark_arm(token *before, token *after)
{
    if (after == before + 2 && kiln_cl_is(before + 1, "0"))
        return;
    kiln_text_add(&before->after, " (__KILN_MARK(arm) ");
    kiln_text_add(&after->before, ")");
}

static void respell_for_halves(const choice *found, token *end)
{
    token *start = condition_start(found->question);
    if (!start || end->kind == KILN_TOKEN_END || start->section != end->section)
        return;
    kiln_text_add(&start->before, " (__KILN_MARK(chosen) ");
    mark_arm(found->question, found->colon);
    mark_arm(found->colon, end);
    kiln_text_add(&end->before, ")");
}

static void respell_as_scalar(unsigned needs, const choice *found, token *end)
{
    if (needs & KILN_CL_VECTOR_CHOICES)
        kiln_text_format(&found->question->before, " || __kiln_ask<%zu> + 1 ", found->number);
    if (needs & KILN_CL_HALF_CHOICES)
        respell_for_halves(found, end);
}

/* `end` follows the last operand. */
static void respell(const finder *state, const choice *found, token *end)
{
    const kiln_cl_program *program = state->program;
    const kiln_bytes number = kiln_bytes_of(kiln_format(program->arena, "%zu", found->number));
    if (!found->colon)
        return;
    const kiln_cl_lessons *lessons = program->lessons;
    if (!kiln_map_get(&lessons->vector_choices, number)) {
        respell_as_scalar(lessons->needs, found, end);
        return;
    }
    const bool is_mixed = kiln_map_get(&lessons->mixed_choices, number);
    const bool may_be_in_if = found->question->macro && (lessons->needs & KILN_CL_CHOICES_IN_IF);
    token *start = end->kind == KILN_TOKEN_END ? NULL : condition_start(found->question);
    if (start && (is_mixed || may_be_in_if))
        respell_as_either(state, found, start, end);
    else if (is_mixed)
        kiln_cl_refuse(found->question, "a ?: for both vectors and scalars without parentheses");
    else
        respell_as_vector(found, end);
}

static bool ends(const choice *open, const token *at)
{
    const token *around = open->question->parent;
    return at->kind == KILN_TOKEN_END || (around && at == around->partner) ||
           (at->parent == around && kiln_cl_is(at, open->colon ? "; , :" : ";"));
}

static void follow(void *context, token *at)
{
    finder *state = context;
    while (state->open.count && ends(&state->open.items[state->open.count - 1], at))
        respell(state, &state->open.items[--state->open.count], at);
    choice *innermost = state->open.count ? &state->open.items[state->open.count - 1] : NULL;
    if (kiln_cl_is(at, "?"))
        (void)KILN_PUSH(state->program->arena, &state->open, (choice){at, NULL, state->count++});
    else if (kiln_cl_is(at, ":") && innermost && innermost->question->parent == at->parent)
        innermost->colon = at;
}

/* In a lambda, a function has another name, and a statement expression may return from it. */
static void check_for_lambdas(void *context, token *at)
{
    finder *state = context;
    if (kiln_cl_is(at, "__func__ __FUNCTION__ __PRETTY_FUNCTION__") ||
        (kiln_cl_is(at, "{") && kiln_cl_is(at - 1, "(")))
        state->may_use_lambdas = false;
}

/* Lets each macro in an #if know where it is. */
static void mark_conditions(const kiln_cl_tokens *heads)
{
    bool is_condition = false;
    for (token *at = heads->items + 1; at < heads->items + heads->count; at++) {
        if (at->kind == KILN_TOKEN_END || kiln_cl_is(at, "if elif")) {
            is_condition = at->kind != KILN_TOKEN_END;
        } else if (kiln_cl_is(at, "defined") && at[1].kind != KILN_TOKEN_END) {
            at = kiln_cl_skip_group(at + 1) - 1;
        } else if (is_condition && at->kind == KILN_TOKEN_NAME) {
            kiln_text_add(&at->before, " __KILN_IN_IF(, ");
            at = kiln_cl_is_group(at + 1) ? at[1].partner : at;
            at->closers++;
        }
    }
}

void kiln_cl_respell_choices(kiln_cl_program *program)
{
    const unsigned needs = program->lessons->needs;
    finder state = {.program = program, .may_use_lambdas = !(needs & KILN_CL_NO_LAMBDAS)};
    if (!(needs & (KILN_CL_VECTOR_CHOICES | KILN_CL_HALF_CHOICES)))
        return;
    kiln_cl_visit(program, check_for_lambdas, &state);
    kiln_cl_visit(program, follow, &state);
    for (size_t i = 0; (needs & KILN_CL_CHOICES_IN_IF) && i < program->sources.count; i++)
        mark_conditions(&program->sources.items[i].heads);
}
