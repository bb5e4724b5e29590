#include "compiler/nvrtc/calls.h"

static bool find_toolkit(kiln_nvrtc_state *state, const char *library, clkiln_error *error)
{
    if (!library)
        library = kiln_nvrtc_find(&state->arena, state->cuda_home, error);
    if (library && kiln_toolkit_describe(&state->toolkit, &state->arena, library, error))
        return true;
    kiln_arena_free(&state->arena);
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

static bool open_nvrtc(kiln_nvrtc_state *state, clkiln_error *error)
{
    kiln_nvrtc *nvrtc = &state->nvrtc;
    if (!kiln_nvrtc_open(nvrtc, &state->toolkit, &state->arena, error))
        return false;
    if (nvrtc->major * 100 + nvrtc->minor >= 1208)
        nvrtc->pch = &state->pch;
    return true;
}

static const kiln_nvrtc *open_once(const kiln_device *device, clkiln_error *error)
{
    kiln_nvrtc_state *state = device->extra;
    kiln_mutex_lock(&state->lock);
    const bool is_open = state->has_nvrtc || open_nvrtc(state, error);
    state->has_nvrtc = is_open;
    kiln_mutex_unlock(&state->lock);
    return is_open ? &state->nvrtc : NULL;
}

static bool compile(const kiln_device *device, void *context, const kiln_task *task,
                    kiln_arena *arena, kiln_artifact *artifact, clkiln_error *error)
{
    (void)context;
    const kiln_nvrtc *nvrtc = open_once(device, error);
    if (nvrtc && (task->unit.flags & KILN_UNIT_OPENCL_AS_CUDA))
        return kiln_nvrtc_compile_opencl(nvrtc, task, arena, artifact, error);
    return nvrtc && kiln_nvrtc_compile(nvrtc, task, arena, artifact, error);
}

static bool survey(const kiln_device *device, kiln_arena *arena, kiln_survey *found,
                   clkiln_error *error)
{
    const kiln_nvrtc *nvrtc = open_once(device, error);
    if (!nvrtc)
        return false;
    found->version = kiln_format(arena, "%d.%d", nvrtc->major, nvrtc->minor);
    for (int i = 0; i < nvrtc->arch_count; i++)
        kiln_strings_format(arena, &found->archs, "sm_%d", nvrtc->archs[i]);
    return true;
}

const kiln_compiler kiln_nvrtc_compiler = {.headers_in_memory = true,
                                           .is_cpp = true,
                                           .set_up = kiln_nvrtc_set_up,
                                           .compile = compile,
                                           .link = kiln_nvrtc_link,
                                           .survey = survey};
