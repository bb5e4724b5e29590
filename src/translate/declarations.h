/* Respells declarations of OpenCL C, for the macros in cl/clkiln/opencl_as_cuda/keywords.h. */
#ifndef KILN_OPENCL_DECLARATIONS_H
#define KILN_OPENCL_DECLARATIONS_H

#include "translate/tokens.h"

/* Marks each `local`, and each word that may be a macro for it, whose declaration shows what it
 * means. Any other `local` will not compile. */
void kiln_cl_place_locals(kiln_arena *arena, kiln_cl_tokens *tokens);

/* Puts `kernel` before attributes, and declares each required size beside its kernel. */
void kiln_cl_respell_kernels(kiln_arena *arena, kiln_cl_tokens *tokens);

/* Whether the function so named has the word `kernel` itself, where no #if can take it away. */
bool kiln_cl_is_kernel(kiln_cl_token *name);

#endif
