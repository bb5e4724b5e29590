/* What the links of the compilers that need no device have in common. */
#ifndef KILN_LINK_PARTS_H
#define KILN_LINK_PARTS_H

#include "compiler/compiler.h"

/* Makes a program of the objects, which have passed the check of their symbols. */
typedef bool kiln_link_fn(const kiln_device *device, const kiln_artifact *objects, size_t count,
                          kiln_arena *arena, kiln_artifact *artifact, clkiln_error *error);

/* As kiln_compiler.link(), for objects that are LLVM bitcode or SPIR-V. */
bool kiln_link_parts(kiln_link_fn *link, const kiln_device *device, const kiln_task *task,
                     kiln_arena *arena, kiln_artifact *artifact, clkiln_error *error);

#endif
