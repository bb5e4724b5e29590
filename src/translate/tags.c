/* In C, a type that is defined among a struct's members is known outside it too. In C++ it is not,
 * so this names the uses that will fail. */
#include "translate/passes.h"

typedef kiln_cl_token token;

typedef struct survey {
    kiln_arena *arena;
    kiln_map homes;    /* of each tag that is defined in a struct, that struct's brace */
    kiln_map repeated; /* the tags that may have another definition too */
} survey;

static bool has_tag(const token *keyword)
{
    return kiln_cl_is(keyword, "struct union enum") && kiln_cl_is_name(keyword + 1);
}

static void note_definition(void *context, token *keyword)
{
    survey *found = context;
    if (!has_tag(keyword) || !kiln_cl_is(keyword + 2, "{"))
        return;
    const kiln_bytes tag = kiln_bytes_of(keyword[1].text);
    if (kiln_cl_opens_struct(keyword->parent) && !kiln_map_get(&found->homes, tag))
        kiln_map_set(found->arena, &found->homes, tag, keyword->parent);
    else
        kiln_map_set(found->arena, &found->repeated, tag, found);
}

static void refuse_use_outside(void *context, token *keyword)
{
    const survey *found = context;
    if (!has_tag(keyword) || keyword->in_macro)
        return;
    const kiln_bytes tag = kiln_bytes_of(keyword[1].text);
    const token *home = kiln_map_get(&found->homes, tag);
    if (!home || kiln_map_get(&found->repeated, tag))
        return;
    const token *around = keyword->parent;
    while (around && around != home)
        around = around->parent;
    if (!around)
        kiln_cl_refuse(keyword, "using a type outside the struct that defines it");
}

void kiln_cl_refuse_inner_tags(kiln_cl_program *program)
{
    survey found = {.arena = program->arena};
    if (!(program->lessons->needs & KILN_CL_INNER_TAGS))
        return;
    kiln_cl_visit(program, note_definition, &found);
    kiln_cl_visit(program, refuse_use_outside, &found);
}
