/* Rewrites the specifiers and attributes before a kernel's name. */
#include "translate/passes.h"

enum { MOST_SPECIFIERS = 16, MOST_SPLIT_WORDS = 128 };

typedef kiln_cl_token token;

static bool means_kernel(const token *word)
{
    return !word->is_parameter &&
           (kiln_cl_is(word, "kernel __kernel") || word->meaning == KILN_CL_KERNEL);
}

/* Whether the function so named has the word `kernel`, where no #if can take it away. */
static bool is_kernel(token *name)
{
    int voids = 0;
    for (token *at = kiln_cl_previous_word(name);
         kiln_cl_is_name(at) && at->section == name->section; at = kiln_cl_previous_word(at)) {
        if (means_kernel(at))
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

static const char *size_in(kiln_arena *arena, const token *attribute)
{
    return kiln_cl_spell(arena, attribute + 2, attribute[1].partner - 1);
}

static void declare_size(kiln_arena *arena, token *before, const token *name, const token *name_end,
                         const token *attribute)
{
    kiln_text_format(&before->before, "__KILN_GROUP_SIZE(%s,%s) ",
                     kiln_cl_spell(arena, name, name_end), size_in(arena, attribute));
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
    declare_size(arena, first_specifier(list - 2), name, name_end, attribute);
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

/* A kernel's head may come in branches of #if, between attributes and parameters that all share:
 *
 *     ATTRIBUTES  #if A  kernel void a  #else  kernel void NAME(b)  #endif  (PARAMETERS) {
 *
 * Returns the last token of the name, or NULL if `at` starts no such head. */
static token *head_end(token *at, const token *parameters)
{
    token *name = kiln_cl_skip_attributes(at + 1);
    if (!means_kernel(at) || !kiln_cl_is(name, "void") || !kiln_cl_is_name(++name))
        return NULL;
    token *end = kiln_cl_word_end(name);
    if (end + 1 != parameters && kiln_cl_is_group(end + 1))
        end = end[1].partner;
    return end->section == at->section ? end : NULL;
}

/* The first token of a declaration that has only such attributes and heads, or NULL. */
static token *split_declaration(token *parameters)
{
    token *first = parameters;
    for (int words = 0; words < MOST_SPLIT_WORDS && kiln_cl_is_name(kiln_cl_previous_word(first));
         words++)
        first = kiln_cl_previous_word(first);
    if (first == parameters || (first[-1].kind != KILN_TOKEN_END && !kiln_cl_is(first - 1, "; }")))
        return NULL;
    /* Otherwise an earlier branch may hold another head. */
    for (const kiln_cl_branch *branch = first->branch; branch != parameters->branch;
         branch = branch->outer)
        if (!branch || !branch->is_first)
            return NULL;
    for (token *at = first; at < parameters; at++)
        if (!(at = head_end(kiln_cl_skip_attributes(at), parameters)))
            return NULL;
    return first;
}

/* Gives each head a copy of the attribute list that starts with `word`, and drops the original. */
static void share_attributes(kiln_arena *arena, token *word, const token *parameters)
{
    token *size = word + 3;
    const bool has_size = kiln_cl_is(size, "reqd_work_group_size") && kiln_cl_is_group(size + 1);
    for (token *at = word; at < parameters; at++) {
        token *kernel = kiln_cl_skip_attributes(at);
        at = head_end(kernel, parameters);
        if (has_size)
            declare_size(arena, kernel, kiln_cl_skip_attributes(kernel + 1) + 1, at, size);
        kiln_text_format(&kernel->after, " __attribute__((%s%s))", has_size ? "__kiln_" : "",
                         kiln_cl_spell(arena, size, word[1].partner - 2) + 1);
    }
    for (token *at = word; at <= word[1].partner; at++)
        at->is_dropped = true;
}

static void respell_split_kernel(kiln_arena *arena, token *first, token *parameters)
{
    parameters->opens_kernel_parameters = true;
    const token *kernel = kiln_cl_skip_attributes(first);
    for (token *word = first; word < kernel; word = word[1].partner + 1)
        if (word->branch == parameters->branch && word->section != kernel->section &&
            word[1].partner > word + 4)
            share_attributes(arena, word, parameters);
}

/* Lets a kernel pass its const pointers to what takes others, which C compilers only warn of. */
static void drop_const(token *parameters)
{
    token *qualifier = NULL;
    for (token *at = parameters + 1; at < parameters->partner; at = kiln_cl_skip_group(at)) {
        if (kiln_cl_is(at, "*") && qualifier && qualifier->section == at->section)
            qualifier->is_blanked = true;
        if (kiln_cl_is(at, "const , *"))
            qualifier = kiln_cl_is(at, "const") ? at : NULL;
    }
}

static void mark_parameters(void *context, token *open)
{
    const kiln_cl_program *program = context;
    if (!kiln_cl_is_group(open) || !kiln_cl_is(kiln_cl_skip_attributes(open->partner + 1), "{ ;"))
        return;
    token *name = kiln_cl_function_name(open);
    token *first = name && !open->parent ? split_declaration(open) : NULL;
    if (first)
        respell_split_kernel(program->arena, first, open);
    else
        open->opens_kernel_parameters = name && name->section == open->section && is_kernel(name);
    if (open->opens_kernel_parameters && (program->lessons->needs & KILN_CL_WRITABLE_ARGUMENTS))
        drop_const(open);
}

static void place_size(void *arena, token *at)
{
    if (kiln_cl_is(at, "reqd_work_group_size") && kiln_cl_is_group(at + 1) && !at->is_dropped)
        place_group_size(arena, at);
}

static void place_keyword(void *unused, token *at)
{
    (void)unused;
    if (means_kernel(at))
        move_kernel_first(at);
}

/* The macros whose every definition is that word alone. */
typedef struct kernel_macros {
    kiln_arena *arena;
    kiln_map plain;
    kiln_map others;
} kernel_macros;

static void note_macro(void *context, token *at)
{
    kernel_macros *macros = context;
    const bool is_plain =
        kiln_cl_is(at, "kernel __kernel") && !at->is_parameter && at[1].kind == KILN_TOKEN_END;
    if (at->macro && at[-1].kind == KILN_TOKEN_END)
        kiln_map_set(macros->arena, is_plain ? &macros->plain : &macros->others,
                     kiln_bytes_of(at->macro), macros);
}

static void mark_macro(void *context, token *at)
{
    const kernel_macros *macros = context;
    if (at->kind == KILN_TOKEN_NAME && kiln_map_get(&macros->plain, kiln_bytes_of(at->text)) &&
        !kiln_map_get(&macros->others, kiln_bytes_of(at->text)))
        at->meaning = KILN_CL_KERNEL;
}

void kiln_cl_respell_kernels(kiln_cl_program *program)
{
    kernel_macros macros = {.arena = program->arena};
    kiln_cl_visit(program, note_macro, &macros);
    kiln_cl_visit(program, mark_macro, &macros);
    kiln_cl_visit(program, mark_parameters, program);
    kiln_cl_visit(program, place_size, program->arena);
    /* Last, so that the word lands after the size's declaration. */
    kiln_cl_visit(program, place_keyword, NULL);
}
