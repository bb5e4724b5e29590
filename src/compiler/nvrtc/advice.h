/* Corrects what NVRTC's log says about headers. */
#ifndef KILN_CUDA_ADVICE_H
#define KILN_CUDA_ADVICE_H

#include "compiler/nvrtc/nvrtc.h"

/* Says what to do about a header of the toolkit or the host that NVRTC could not open, and drops
 * the warnings that come from including both clkiln's <cmath> and libcu++'s. */
const char *kiln_nvrtc_advise(const kiln_nvrtc *nvrtc, const char *log, kiln_arena *arena);

#endif
