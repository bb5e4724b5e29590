/* NVIDIA's OpenCL gives PTX as its binary. Its assembler is a library that can be called apart. */
#ifndef KILN_ASSEMBLER_H
#define KILN_ASSEMBLER_H

#include "base/text.h"

typedef struct kiln_assembly {
    kiln_bytes cubin; /* empty on failure */
    const char *log;  /* never NULL */
} kiln_assembly;

/* Makes the cubin that the driver would make itself. `options` are the assembler's, and come after
 * those that the driver always gives. */
kiln_assembly kiln_assemble(kiln_bytes ptx, int capability, const kiln_strings *options,
                            kiln_arena *arena);

#endif
