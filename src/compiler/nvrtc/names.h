/* Kernels' names, and the symbols that C++ makes of them. */
#ifndef KILN_CUDA_NAMES_H
#define KILN_CUDA_NAMES_H

#include "base/text.h"

#include <clkiln/report.h>

/* "heat::step" for "_ZN4heat4stepEPf". Template arguments and unnamed namespaces are left out. A
 * symbol that is not mangled, or not in a way known here, is its own name. */
const char *kiln_kernel_name(kiln_arena *arena, const char *symbol);

/* For messages: "heat::scale(float, int)", but the bare name of a function in OpenCL C. */
const char *kiln_source_spelling(kiln_arena *arena, const char *symbol);

/* The symbol of the one kernel that `name` names, or NULL. */
const char *kiln_kernel_symbol(const clkiln_kernel *kernels, size_t count, const char *name,
                               kiln_arena *arena, clkiln_error *error);

/* The symbol of the instance that `name` names, or else `name` itself. `report` may be NULL. */
const char *kiln_variable_symbol(const clkiln_report *report, const char *name);

#endif
