/* In C, other parts see a program's `constant` variable. In C++, only if it is declared extern. */
#include "translate/passes.h"

typedef kiln_cl_token token;

static bool defines_visible_variable(const token *first)
{
    const token *at = first;
    while (at->kind != KILN_TOKEN_END && !kiln_cl_is(at, "; { = static extern typedef"))
        at = (at->partner > at ? at->partner : at) + 1;
    return kiln_cl_is(at, "=") && at->section == first->section;
}

/* Any other word before it could be a macro for `static`. */
static void export_constant(void *context, token *word)
{
    (void)context;
    if (word->parent || word->in_macro || !kiln_cl_is(word, "constant __constant"))
        return;
    token *first = word - kiln_cl_is(word - 1, "const");
    if ((first[-1].kind == KILN_TOKEN_END || kiln_cl_is(first - 1, "; }")) &&
        defines_visible_variable(first))
        kiln_text_add(&first->before, " __KILN_VISIBLE ");
}

void kiln_cl_export_constants(kiln_cl_program *program)
{
    kiln_cl_visit(program, export_constant, NULL);
}
