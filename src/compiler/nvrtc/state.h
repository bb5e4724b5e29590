/* What one handle or worker knows of NVRTC. Each part is opened when first asked for, so a hit does
 * not load it. Thread-safe; NULL is a failure. */
#ifndef KILN_NVRTC_STATE_H
#define KILN_NVRTC_STATE_H

#include "compiler/nvrtc/nvrtc.h"
#include "os/thread.h"

typedef struct kiln_nvrtc_state {
    kiln_mutex lock;
    const char *cuda_home;
    kiln_arena toolkit_arena;
    kiln_toolkit toolkit;
    kiln_arena nvrtc_arena;
    kiln_nvrtc nvrtc;
    bool has_nvrtc;
} kiln_nvrtc_state;

/* The `extra` of a device that NVRTC compiles for. */
typedef struct kiln_nvrtc_target {
    kiln_nvrtc_state *state;
    const char *arch;
    const kiln_toolkit *toolkit;
} kiln_nvrtc_target;

/* `cuda_home` is borrowed, and may be NULL. */
void kiln_nvrtc_state_init(kiln_nvrtc_state *state, const char *cuda_home);
void kiln_nvrtc_state_close(kiln_nvrtc_state *state);

/* The first call settles it: the toolkit of `library`, or with NULL the one that is found. */
const kiln_toolkit *kiln_nvrtc_state_toolkit(kiln_nvrtc_state *state, const char *library,
                                             clkiln_error *error);
const kiln_nvrtc *kiln_nvrtc_state_library(kiln_nvrtc_state *state, clkiln_error *error);

#endif
