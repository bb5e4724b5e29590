/* What NVIDIA's assembler says of each kernel when it is given -v. NVRTC and NVIDIA's OpenCL both
 * end in that assembler. */
#ifndef KILN_PTXAS_H
#define KILN_PTXAS_H

#include "base/text.h"

#include <clkiln/resources.h>

/* `log` is from assembling `ptx`. `kernels` holds pairs of a name and a symbol, and `rows` has a
 * row for each pair. A kernel that the log does not mention keeps its row as it is. */
void kiln_ptxas_read_resources(const char *log, const char *ptx, const kiln_strings *kernels,
                               clkiln_resources *rows, kiln_arena *scratch);

/* The same for a linked program. `log` and `ptx` are those of all its parts. */
void kiln_ptxas_read_linked_resources(const char *log, const char *ptx, kiln_bytes cubin,
                                      const kiln_strings *kernels, clkiln_resources *rows,
                                      kiln_arena *scratch);

/* The log as it would be without -v. */
kiln_bytes kiln_ptxas_quiet_log(const char *log, kiln_arena *arena);

#endif
