/* Every compiler reads a header of its own before the source, and so before clkiln's #define lines.
 * A -D comes before that header. This makes up the difference, for the names where there is one. */
#ifndef KILN_HEADER_MACROS_H
#define KILN_HEADER_MACROS_H

#include "compiler/compiler.h"
#include "source/defines.h"

/* A name that the header tests is passed as an option too. A name that the header defines leaves
 * the lists for the prologue, where it yields to the header. The lists are merged, and stay so. */
void kiln_defines_meet_header(kiln_arena *arena, const clkiln_facts *device, kiln_defines *early,
                              kiln_defines *late, kiln_compiler_setup *setup);

#endif
