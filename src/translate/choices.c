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

static void respell_as_either(const choice *found, token *end)
{
    token *start = condition_start(found->question);
    if (!start || end->kind == KILN_TOKEN_END) {
        kiln_cl_refuse(found->question, "a ?: for both vectors and scalars without parentheses");
        return;
    }
    found->question->is_blanked = found->colon->is_blanked = true;
    kiln_text_add(&start->before, " __KILN_EITHER((");
    kiln_text_add(&found->question->after, "), (");
    kiln_text_add(&found->colon->after, "), (");
    kiln_text_add(&end->before, "))");
}

/* After a comma, 0 would no longer be a null pointer. */
static void mark_arm(token *before, token *after)
{
    if (after == before + 2 && kiln_cl_is(before + 1, "0"))
        return;
    kiln_text_add(&before->after, " (__kiln_arm(), ");
    kiln_text_add(&after->before, ")");
}

static void respell_for_halves(const choice *found, token *end)
{
    token *start = condition_start(found->question);
    if (!start || end->kind == KILN_TOKEN_END || start->section != end->section)
        return;
    kiln_text_add(&start->before, " (__kiln_chosen(), ");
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
static void respell(const kiln_cl_program *program, const choice *found, token *end)
{
    const kiln_bytes number = kiln_bytes_of(kiln_format(program->arena, "%zu", found->number));
    if (!found->colon)
        return;
    if (kiln_map_get(&program->lessons->mixed_choices, number))
        respell_as_either(found, end);
    else if (kiln_map_get(&program->lessons->vector_choices, number))
        respell_as_vector(found, end);
    else
        respell_as_scalar(program->lessons->needs, found, end);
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
        respell(state->program, &state->open.items[--state->open.count], at);
    choice *innermost = state->open.count ? &state->open.items[state->open.count - 1] : NULL;
    if (kiln_cl_is(at, "?"))
        (void)KILN_PUSH(state->program->arena, &state->open, (choice){at, NULL, state->count++});
    else if (kiln_cl_is(at, ":") && innermost && innermost->question->parent == at->parent)
        innermost->colon = at;
}

void kiln_cl_respell_choices(kiln_cl_program *program)
{
    finder state = {.program = program};
    if (program->lessons->needs & (KILN_CL_VECTOR_CHOICES | KILN_CL_HALF_CHOICES))
        kiln_cl_visit(program, follow, &state);
}
