/* What one handle or worker knows of CUDA. Each part is opened when first asked for: a hit needs
 * no NVRTC, and a build without a GPU no driver. Thread-safe; NULL is a failure. */
#ifndef KILN_CUDA_STATE_H
#define KILN_CUDA_STATE_H

#include "backend/cuda/driver.h"
#include "backend/cuda/nvrtc.h"
#include "base/environment.h"

typedef struct kiln_cuda_state kiln_cuda_state;

void *kiln_cuda_start(const kiln_environment *environment, clkiln_error *error);
void kiln_cuda_stop(void *opaque);

const kiln_cuda *kiln_cuda_state_driver(kiln_cuda_state *state, clkiln_error *error);
/* The first call settles it: the toolkit of `library`, or with NULL the one that is found. */
const kiln_toolkit *kiln_cuda_state_toolkit(kiln_cuda_state *state, const char *library,
                                            clkiln_error *error);
const kiln_nvrtc *kiln_cuda_state_nvrtc(kiln_cuda_state *state, clkiln_error *error);

#endif
