#include "compiler/compiler.h"

#include "compiler/nvrtc/compile.h"
#include "compiler/nvrtc/options.h"
#include "compiler/nvrtc/state.h"

static bool set_up(const kiln_device *device, const kiln_settings *settings, kiln_arena *arena,
                   kiln_compiler_setup *setup, clkiln_error *error)
{
    const kiln_nvrtc_target *target = device->extra;
    if (!kiln_nvrtc_set_up(target->arch, settings, arena, setup, error))
        return false;
    setup->supplied.dirs = target->toolkit->include_dirs;
    return true;
}

static bool compile(const kiln_device *device, void *context, const kiln_task *task,
                    kiln_arena *arena, kiln_artifact *artifact, clkiln_error *error)
{
    (void)context;
    const kiln_nvrtc_target *target = device->extra;
    const kiln_nvrtc *nvrtc = kiln_nvrtc_state_library(target->state, error);
    return nvrtc && kiln_nvrtc_compile(nvrtc, &task->unit, arena, artifact, error);
}

const kiln_compiler kiln_nvrtc_compiler = {
    .headers_in_memory = true, .is_cpp = true, .set_up = set_up, .compile = compile};
