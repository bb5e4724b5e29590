/* `local` and required group sizes; cl/clkiln/opencl_as_cuda/keywords.h has the macros. */
#ifndef KILN_OPENCL_DECLARATIONS_H
#define KILN_OPENCL_DECLARATIONS_H

#include "backend/cuda/opencl_tokens.h"

/* Marks each `local`, and each word that may be a macro for it, whose declaration shows what it
 * means. Any other `local` will not compile. Declares each required size beside its kernel. */
void kiln_cl_respell_declarations(kiln_arena *arena, kiln_cl_tokens *tokens);

#endif
