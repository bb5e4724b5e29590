/* NVIDIA's OpenCL hands out PTX as its binary, which every new node must compile again. It also
 * accepts the cubin that its assembler makes of that PTX, though it does not document this. */
#ifndef KILN_CUBIN_H
#define KILN_CUBIN_H

#include "compiler/compiler.h"

#include <clkiln/clkiln.h>

/* Sets artifact->fast_binary if a cubin can be made from artifact->binary and its kernels answer
 * every query as those of `source_built` do. None of this is promised to work, so call it only in a
 * worker. */
void kiln_add_cubin(const kiln_device *device, cl_context context, cl_program source_built,
                    const kiln_strings *options, kiln_arena *arena, kiln_artifact *artifact);

#endif
