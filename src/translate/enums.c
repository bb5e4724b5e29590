/* C lets any integer be stored in an enum, and C++ does not. So what is declared as an enum is
 * given the integer type that holds it. */
#include "translate/passes.h"

typedef kiln_cl_token token;

/* Ends the statement after the braces, and starts another for its declarators. */
static void split_definition(kiln_arena *arena, token *keyword, token *open)
{
    const bool is_typedef = kiln_cl_is(keyword - 1, "typedef");
    const token *previous = keyword - 1 - is_typedef;
    const token *name = open->partner + 1;
    if ((previous->kind != KILN_TOKEN_END && !kiln_cl_is(previous, "; { }")) ||
        !kiln_cl_is_name(name) || !kiln_cl_is(name + 1, "; , = ["))
        return;
    const char *tag = kiln_format(arena, "__KILN_TAG(%s)", keyword[1].text);
    if (open == keyword + 1) {
        tag = kiln_format(arena, "__KILN_JOIN(__kiln_enum_, %s)", name->text);
        kiln_text_format(&keyword->after, " %s ", tag);
    }
    keyword[-1].is_blanked |= is_typedef;
    kiln_text_format(&open->partner->after, "; %s __KILN_INTEGER(enum %s) ",
                     is_typedef ? "typedef" : "", tag);
}

static void respell_enum(void *arena, token *keyword)
{
    if (!kiln_cl_is(keyword, "enum"))
        return;
    token *next = keyword + 1 + kiln_cl_is_name(keyword + 1);
    if (kiln_cl_is(next, "{") && next->partner)
        split_definition(arena, keyword, next);
    else if (next > keyword + 1 &&
             (kiln_cl_is(next, "* )") || (kiln_cl_is_name(next) && !kiln_cl_is(next + 1, "{"))))
        kiln_cl_wrap("__KILN_INTEGER", keyword, keyword + 1);
}

void kiln_cl_respell_enums(kiln_cl_program *program)
{
    if (program->lessons->needs & KILN_CL_INTEGER_ENUMS)
        kiln_cl_visit(program, respell_enum, program->arena);
}
