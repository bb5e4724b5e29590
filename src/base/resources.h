/* Tables of what kernels use, with a row for each kernel. */
#ifndef KILN_RESOURCES_H
#define KILN_RESOURCES_H

#include "base/codec.h"

/* Each figure is CLKILN_NOT_TOLD, and each name NULL. Returns NULL only if memory has run out. */
clkiln_resources *kiln_untold_resources(kiln_arena *arena, size_t count);

/* Codes the figures, and neither the names nor `count`. `rows` may be NULL. */
const clkiln_resources *kiln_code_resources(const kiln_codec *wire, const clkiln_resources *rows,
                                            size_t count);

#endif
