#include "backend/cuda/state.h"

#include <pthread.h>
#include <stdlib.h>

struct kiln_cuda_state {
    pthread_mutex_t driver_lock;
    kiln_cuda driver;
    bool has_driver;

    pthread_mutex_t compiler_lock; /* a lock of its own, so that hits never wait for NVRTC */
    const char *cuda_home;
    kiln_arena toolkit_arena;
    kiln_toolkit toolkit;
    kiln_arena nvrtc_arena;
    kiln_nvrtc nvrtc;
    bool has_nvrtc;
};

void *kiln_cuda_start(const kiln_environment *environment, clkiln_error *error)
{
    kiln_cuda_state *state = malloc(sizeof *state);
    if (!state) {
        kiln_fail_memory(error);
        return NULL;
    }
    *state = (kiln_cuda_state){.driver_lock = PTHREAD_MUTEX_INITIALIZER,
                               .compiler_lock = PTHREAD_MUTEX_INITIALIZER,
                               .cuda_home = environment->cuda_home};
    return state;
}

void kiln_cuda_stop(void *opaque)
{
    kiln_cuda_state *state = opaque;
    pthread_mutex_destroy(&state->driver_lock);
    pthread_mutex_destroy(&state->compiler_lock);
    kiln_arena_free(&state->toolkit_arena);
    kiln_arena_free(&state->nvrtc_arena);
    free(state);
}

const kiln_cuda *kiln_cuda_state_driver(kiln_cuda_state *state, clkiln_error *error)
{
    pthread_mutex_lock(&state->driver_lock);
    const bool is_open = state->has_driver || kiln_cuda_open(&state->driver, error);
    state->has_driver = is_open;
    pthread_mutex_unlock(&state->driver_lock);
    return is_open ? &state->driver : NULL;
}

static bool find_toolkit(kiln_cuda_state *state, const char *library, clkiln_error *error)
{
    kiln_arena *arena = &state->toolkit_arena;
    if (!library)
        library = kiln_nvrtc_find(arena, state->cuda_home, error);
    if (library && kiln_toolkit_describe(&state->toolkit, arena, library, error))
        return true;
    kiln_arena_free(arena);
    *arena = (kiln_arena){0};
    return false;
}

const kiln_toolkit *kiln_cuda_state_toolkit(kiln_cuda_state *state, const char *library,
                                            clkiln_error *error)
{
    pthread_mutex_lock(&state->compiler_lock);
    const bool is_found = state->toolkit.library || find_toolkit(state, library, error);
    pthread_mutex_unlock(&state->compiler_lock);
    return is_found ? &state->toolkit : NULL;
}

const kiln_nvrtc *kiln_cuda_state_nvrtc(kiln_cuda_state *state, clkiln_error *error)
{
    const kiln_toolkit *toolkit = kiln_cuda_state_toolkit(state, NULL, error);
    if (!toolkit)
        return NULL;
    pthread_mutex_lock(&state->compiler_lock);
    const bool is_open =
        state->has_nvrtc || kiln_nvrtc_open(&state->nvrtc, toolkit, &state->nvrtc_arena, error);
    state->has_nvrtc = is_open;
    pthread_mutex_unlock(&state->compiler_lock);
    return is_open ? &state->nvrtc : NULL;
}
