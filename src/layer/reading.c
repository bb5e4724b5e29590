#include "layer/reading.h"

#include "layer/calls.h"
#include "pipeline/handle.h"

#include <stdlib.h>

/* After a second build, a driver may still give the binary of the first; or another thread may be
 * building it just now. */
static bool was_built_once(kiln_tracked *tracked)
{
    return atomic_load(&tracked->driver_builds) == 1;
}

/* If asking for the binary would spoil the application's program, a second one gives it. */
static bool read_artifact(const kiln_device *device, cl_program program, const kiln_task *task,
                          kiln_arena *arena, kiln_artifact *artifact)
{
    if (task->outputs == KILN_OUTPUTS_LOG || !kiln_cl_binary_spoils(device, program))
        return kiln_cl_read_artifact(device, NULL, program, task, arena, artifact, NULL);
    const kiln_bytes log = artifact->log;
    const bool ok =
        device->compiler->compile(device, NULL, task, arena, artifact, &(clkiln_error){0});
    artifact->log = log;
    return ok;
}

bool kiln_read_build(kiln_executor *executor, const kiln_task *task, kiln_arena *arena,
                     kiln_artifact *artifact, clkiln_error *error)
{
    const kiln_reading *reading = (const kiln_reading *)executor;
    cl_program program = reading->tracked->entry.handle;
    *artifact = (kiln_artifact){.options = task->unit.verbatim_options};
    if (!kiln_cl_read_log(reading->device, program, reading->code, arena, artifact, error))
        return false;
    kiln_task lesser = *task;
    lesser.outputs = KILN_MIN(task->outputs, KILN_OUTPUTS_BINARY);
    kiln_artifact whole = *artifact;
    /* The build has succeeded for the application, whatever goes wrong here. */
    if (!reading->is_log_only && was_built_once(reading->tracked) &&
        read_artifact(reading->device, program, &lesser, arena, &whole) &&
        was_built_once(reading->tracked) && kiln_unit_can_compile_here(arena, &task->unit))
        *artifact = whole;
    return true;
}

void kiln_store_fetched(kiln_tracked *tracked)
{
    for (kiln_fetch *fetch = kiln_take_fetches(tracked), *next = NULL; fetch; fetch = next) {
        next = fetch->next;
        kiln_reading reading = {
            .base.run = kiln_read_build, .tracked = tracked, .device = fetch->device};
        kiln_fetch_run(fetch, &kiln_layer_handle()->cache, &reading.base, &(clkiln_error){0});
        free(fetch);
    }
}
