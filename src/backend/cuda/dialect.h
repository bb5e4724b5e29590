/* What a request means for NVRTC's options. */
#ifndef KILN_CUDA_DIALECT_H
#define KILN_CUDA_DIALECT_H

#include "backend/backend.h"

/* The first option is always KILN_ARCH_OPTION with `arch`, or with the one the raw options name. */
bool kiln_cuda_dialect(const char *arch, const kiln_settings *settings, kiln_arena *arena,
                       kiln_dialect *dialect, clkiln_error *error);

#endif
