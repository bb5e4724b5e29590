/* What one handle or worker knows of CUDA. */
#ifndef KILN_CUDA_STATE_H
#define KILN_CUDA_STATE_H

#include "runtime/cuda/driver.h"

typedef struct kiln_cuda_state kiln_cuda_state;

/* Opens the driver on first use, as a build without a GPU needs none. Thread-safe. NULL on failure.
 */
const kiln_cuda *kiln_cuda_state_driver(kiln_cuda_state *state, clkiln_error *error);

#endif
