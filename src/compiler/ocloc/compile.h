#ifndef KILN_OCLOC_COMPILE_H
#define KILN_OCLOC_COMPILE_H

#include "compiler/compiler.h"

/* kiln_compiler.compile(), link() and probe() */
bool kiln_ocloc_compile(const kiln_device *device, void *context, const kiln_task *task,
                        kiln_arena *arena, kiln_artifact *artifact, clkiln_error *error);
bool kiln_ocloc_link(const kiln_device *device, void *context, const kiln_task *task,
                     kiln_arena *arena, kiln_artifact *artifact, clkiln_error *error);
bool kiln_ocloc_probe(const kiln_device *device, void *context, const kiln_task *task,
                      kiln_arena *arena, kiln_artifact *artifact, clkiln_error *error);

#endif
