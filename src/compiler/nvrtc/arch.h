/* GPU architectures, as NVRTC spells them. */
#ifndef KILN_CUDA_ARCH_H
#define KILN_CUDA_ARCH_H

#include "compiler/nvrtc/nvrtc.h"

#define KILN_ARCH_OPTION "--gpu-architecture="

typedef struct kiln_arch {
    int capability;     /* 90 for sm_90 */
    bool is_virtual;    /* compute_90, which makes PTX */
    const char *suffix; /* "", or "a" or "f" for code that is tied to one GPU or family */
} kiln_arch;

bool kiln_arch_parse(const char *name, kiln_arch *arch, clkiln_error *error);
const char *kiln_arch_name(kiln_arena *arena, kiln_arch arch);

/* Replaces `arch` by what this NVRTC can make for such a GPU: its own cubin, else the nearest
 * cubin that runs on it, else the nearest PTX. */
bool kiln_arch_choose(const kiln_nvrtc *nvrtc, kiln_arch *arch, clkiln_error *error);

#endif
