/* What a request means for NVRTC's options. */
#ifndef KILN_CUDA_DIALECT_H
#define KILN_CUDA_DIALECT_H

#include "compiler/compiler.h"

/* The first option is always KILN_ARCH_OPTION with `arch`, or with the one the raw options name. */
bool kiln_nvrtc_set_up(const char *arch, const kiln_settings *settings, kiln_arena *arena,
                       kiln_compiler_setup *setup, clkiln_error *error);

#endif
