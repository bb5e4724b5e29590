/* The steps of the translation. The macros and names that they insert are defined under
 * cl/clkiln/opencl_as_cuda/. */
#ifndef KILN_OPENCL_PASSES_H
#define KILN_OPENCL_PASSES_H

#include "translate/lessons.h"
#include "translate/tokens.h"

/* Every text of a program, as any may use what another declares. */
typedef struct kiln_cl_program {
    kiln_arena *arena;
    const kiln_cl_lessons *lessons;
    KILN_LIST(kiln_cl_source) sources;
    KILN_LIST(kiln_cl_tokens *) bodies; /* each source's code and directives */
} kiln_cl_program;

/* Calls `visit` on each token of each body, but for the end mark that comes first. */
static inline void kiln_cl_visit(const kiln_cl_program *program,
                                 void (*visit)(void *context, kiln_cl_token *at), void *context)
{
    for (size_t i = 0; i < program->bodies.count; i++)
        for (size_t at = 1; at < program->bodies.items[i]->count; at++)
            visit(context, &program->bodies.items[i]->items[at]);
}

/* Renames the program's names that C++ or CUDA has taken. */
void kiln_cl_free_names(kiln_cl_program *program);

/* Respells each ?: whose condition is a vector. It must be the first to add text to tokens. */
void kiln_cl_respell_choices(kiln_cl_program *program);

/* Lets volatile structs be read and written as a whole. */
void kiln_cl_respell_copies(kiln_cl_program *program);

void kiln_cl_respell_enums(kiln_cl_program *program);

/* Refuses each use of a tag outside the struct that defines it. */
void kiln_cl_refuse_inner_tags(kiln_cl_program *program);

/* Lets the parts that are linked with this one use its `constant` variables. */
void kiln_cl_export_constants(kiln_cl_program *program);

/* Casts, shifts, swizzles, tags, character constants and pragmas. */
void kiln_cl_respell_syntax(kiln_arena *arena, kiln_cl_tokens *tokens);

/* Lets a subscript reach a component of a misaligned vector. See packed.h. */
void kiln_cl_respell_subscripts(kiln_cl_program *program);

/* Puts `kernel` before attributes, declares each required size beside its kernel, and marks the
 * kernels' parameter lists. */
void kiln_cl_respell_kernels(kiln_cl_program *program);

/* Marks each `local`, and each word that may stand for it, whose declaration shows what it means.
 * Any other will not compile. It needs the marks of kiln_cl_respell_kernels(). */
void kiln_cl_place_locals(kiln_cl_program *program);

#endif
