#include "compiler/nvrtc/state.h"

void kiln_nvrtc_state_init(kiln_nvrtc_state *state, const char *cuda_home)
{
    *state = (kiln_nvrtc_state){.cuda_home = cuda_home};
    kiln_mutex_init(&state->lock);
}

void kiln_nvrtc_state_close(kiln_nvrtc_state *state)
{
    kiln_mutex_destroy(&state->lock);
    kiln_arena_free(&state->toolkit_arena);
    kiln_arena_free(&state->nvrtc_arena);
}

static bool find_toolkit(kiln_nvrtc_state *state, const char *library, clkiln_error *error)
{
    kiln_arena *arena = &state->toolkit_arena;
    if (!library)
        library = kiln_nvrtc_find(arena, state->cuda_home, error);
    if (library && kiln_toolkit_describe(&state->toolkit, arena, library, error))
        return true;
    kiln_arena_free(arena);
    return false;
}

const kiln_toolkit *kiln_nvrtc_state_toolkit(kiln_nvrtc_state *state, const char *library,
                                             clkiln_error *error)
{
    kiln_mutex_lock(&state->lock);
    const bool is_found = state->toolkit.library || find_toolkit(state, library, error);
    kiln_mutex_unlock(&state->lock);
    return is_found ? &state->toolkit : NULL;
}

const kiln_nvrtc *kiln_nvrtc_state_library(kiln_nvrtc_state *state, clkiln_error *error)
{
    const kiln_toolkit *toolkit = kiln_nvrtc_state_toolkit(state, NULL, error);
    if (!toolkit)
        return NULL;
    kiln_mutex_lock(&state->lock);
    const bool is_open =
        state->has_nvrtc || kiln_nvrtc_open(&state->nvrtc, toolkit, &state->nvrtc_arena, error);
    state->has_nvrtc = is_open;
    kiln_mutex_unlock(&state->lock);
    return is_open ? &state->nvrtc : NULL;
}
