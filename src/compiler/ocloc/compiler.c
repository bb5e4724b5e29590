#include "compiler/opencl/opencl.h"

static bool survey(const kiln_device *device, kiln_arena *arena, kiln_survey *found,
                   clkiln_error *error)
{
    (void)arena;
    (void)found;
    return kiln_fail(error, CLKILN_ERROR_UNSUPPORTED, "cannot compile with %s", device->library);
}

const kiln_compiler kiln_ocloc_compiler = {
    .prefers_worker = true, .set_up = kiln_cl_set_up, .survey = survey};
