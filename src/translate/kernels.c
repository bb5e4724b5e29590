/* Rewrites the specifiers and attributes before a kernel's name. */
#include "translate/tokens.h"

enum { MOST_SPECIFIERS = 16 };

typedef kiln_cl_token token;

bool kiln_cl_is_kernel(token *name)
{
    int voids = 0;
    for (token *at = kiln_cl_previous_word(name);
         kiln_cl_is_name(at) && at->section == name->section; at = kiln_cl_previous_word(at)) {
        if (kiln_cl_is(at, "kernel __kernel") && !at->is_parameter)
            return voids <= 1;
        voids += kiln_cl_is(at, "void");
        if (!voids && !kiln_cl_is(at, "__attribute__"))
            break;
    }
    return false;
}

/* The name after `void`, if a function's specifiers go on from `at`. */
static token *void_function_name(token *at)
{
    for (int words = 0; words < MOST_SPECIFIERS && kiln_cl_is_name(at); words++) {
        if (kiln_cl_is(at, "void"))
            return kiln_cl_skip_attributes(at + 1);
        at = kiln_cl_is_group(at + 1) ? at[1].partner + 1 : at + 1;
    }
    return NULL;
}

/* The last token of a name, which a macro may make, if parameters and a body follow it. */
static token *defined_name_end(token *name)
{
    token *end = kiln_cl_word_end(name);
    if (kiln_cl_is_group(end + 1) && kiln_cl_is_group(end[1].partner + 1))
        end = end[1].partner;
    return kiln_cl_is_group(end + 1) && kiln_cl_is(end[1].partner + 1, "{ ;") ? end : NULL;
}

/* Goes back no further than the last #if or #else. */
static token *first_specifier(token *at)
{
    for (int words = 0; words < MOST_SPECIFIERS; words++) {
        token *previous = kiln_cl_previous_word(at);
        if (!kiln_cl_is_name(previous) || previous->section != at->section)
            break;
        at = previous;
    }
    return at;
}

/* Declares the size before its kernel. If it cannot, the attribute fails to compile. */
static void place_group_size(kiln_arena *arena, token *attribute)
{
    token *list = attribute->parent;
    if (!list || !kiln_cl_is(list - 1, "(") || !kiln_cl_is(list - 2, "__attribute__"))
        return;
    token *name = void_function_name(list - 2);
    token *name_end = name && kiln_cl_is_name(name) ? defined_name_end(name) : NULL;
    if (!name_end || name_end->ifs != attribute->ifs)
        return;
    const char *size = kiln_cl_spell(arena, attribute + 2, attribute[1].partner - 1);
    kiln_text_format(&first_specifier(list - 2)->before, "__KILN_GROUP_SIZE(%s,%s) ",
                     kiln_cl_spell(arena, name, name_end), size);
    kiln_text_add(&attribute->before, "__kiln_");
}

/* The word expands to extern "C", before which C++ allows nothing. */
static void move_kernel_first(token *kernel)
{
    token *first = kernel;
    while (kiln_cl_is(kiln_cl_previous_word(first), "__attribute__ void") &&
           kiln_cl_previous_word(first)->section == kernel->section)
        first = kiln_cl_previous_word(first);
    if (first != kernel) {
        kernel->is_blanked = true;
        kiln_text_add(&first->before, "__kernel ");
    }
}

void kiln_cl_respell_kernels(kiln_arena *arena, kiln_cl_tokens *tokens)
{
    const token *end = tokens->items + tokens->count;
    for (token *at = tokens->items + 1; at < end; at++)
        if (kiln_cl_is(at, "reqd_work_group_size") && kiln_cl_is_group(at + 1))
            place_group_size(arena, at);
    /* Second, so that the word lands after the size's declaration. */
    for (token *at = tokens->items + 1; at < end; at++)
        if (kiln_cl_is(at, "kernel __kernel") && !at->is_parameter)
            move_kernel_first(at);
}
