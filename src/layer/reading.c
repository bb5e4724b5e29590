#include "layer/reading.h"

#include "executor/local.h"
#include "layer/calls.h"
#include "pipeline/handle.h"

#include <stdlib.h>

/* After a second build, a driver may still give the binary of the first; or another thread may be
 * building it just now. */
static bool was_built_once(kiln_tracked *tracked)
{
    return atomic_load(&tracked->driver_builds) == 1;
}

/* To give a costly binary, a driver compiles code that the application may never need, and can
 * crash on it: PoCL 5.0 does on one of OpenMM's programs. */
static bool start_worker_for(const kiln_reading *reading, kiln_worker *worker)
{
    return reading->device->quirks->binary_is_costly && !reading->has_binary &&
           kiln_pool_start_worker(&kiln_layer_handle()->pool, reading->device, worker);
}

static bool compile_in_worker(kiln_device *device, kiln_worker *worker, const kiln_task *task,
                              kiln_arena *arena, kiln_artifact *artifact)
{
    kiln_local_executor local =
        kiln_fetch_executor(device, &kiln_layer_handle()->pool, worker, KILN_IN_WORKER_ONLY);
    return kiln_run_locally(&local.base, task, arena, artifact, &(clkiln_error){0});
}

/* If asking for the binary could harm the application or its program, a second one gives it. */
static bool read_artifact(const kiln_reading *reading, const kiln_task *task, kiln_arena *arena,
                          kiln_artifact *artifact)
{
    kiln_device *device = reading->device;
    cl_program program = reading->tracked->entry.handle;
    const bool wants_binary = task->outputs != KILN_OUTPUTS_LOG;
    const kiln_bytes log = artifact->log;
    kiln_worker worker = {0};
    bool ok = false;
    if (wants_binary && start_worker_for(reading, &worker))
        ok = compile_in_worker(device, &worker, task, arena, artifact);
    else if (wants_binary && kiln_cl_binary_spoils(device, program))
        ok = device->compiler->compile(device, NULL, task, arena, artifact, &(clkiln_error){0});
    else
        ok = kiln_cl_read_artifact(device, NULL, program, task, arena, artifact, NULL);
    kiln_worker_stop(&worker);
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
        read_artifact(reading, &lesser, arena, &whole) && was_built_once(reading->tracked) &&
        kiln_unit_can_compile_here(arena, &task->unit))
        *artifact = whole;
    return true;
}

void kiln_store_fetched(kiln_tracked *tracked)
{
    for (kiln_fetch *fetch = kiln_take_fetches(tracked), *next = NULL; fetch; fetch = next) {
        next = fetch->next;
        kiln_reading reading = {.base.run = kiln_read_build,
                                .tracked = tracked,
                                .device = fetch->device,
                                .has_binary = true};
        kiln_fetch_run(fetch, &kiln_layer_handle()->cache, &reading.base, &(clkiln_error){0});
        free(fetch);
    }
}
