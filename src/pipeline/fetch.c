#include "pipeline/fetch.h"

#include "device/vendors.h"
#include "pipeline/machine.h"
#include "source/watch.h"

#include <stdlib.h>
#include <string.h>

kiln_fetch *kiln_fetch_new(kiln_device *device, const kiln_task *task, const kiln_artifact *built,
                           bool is_final)
{
    kiln_arena arena = {0};
    kiln_text encoded = {.arena = &arena};
    kiln_put_artifact(&encoded, &(kiln_artifact){.log = built->log,
                                                 .name = built->name,
                                                 .kernels = built->kernels,
                                                 .resources = built->resources,
                                                 .is_measured = built->is_measured});
    kiln_put_task(&encoded, task);
    kiln_fetch *fetch = arena.failed ? NULL : malloc(sizeof *fetch + encoded.size);
    if (fetch) {
        *fetch = (kiln_fetch){
            .device = device, .key = task->key, .is_final = is_final, .size = encoded.size};
        memcpy(fetch->encoded, encoded.data, encoded.size);
    }
    kiln_arena_free(&arena);
    return fetch;
}

void kiln_fetch_run(const kiln_fetch *fetch, kiln_cache *cache, kiln_executor *executor,
                    clkiln_error *error)
{
    const clkiln_facts *facts = &fetch->device->facts;
    kiln_arena arena = {0};
    kiln_reader in = {.rest = {fetch->encoded, fetch->size}};
    const kiln_artifact built = kiln_get_artifact(&in, &arena);
    kiln_task task = kiln_get_task(&in, &arena);
    task.needs_resources = false; /* it gets those of `built` */
    task.outputs = fetch->is_final && fetch->device->quirks->has_fast_binary
                       ? KILN_OUTPUTS_FAST_BINARY
                       : KILN_OUTPUTS_BINARY;
    kiln_machine machine = {.cache = cache,
                            .lock = {.key = task.key, .purpose = KILN_LOCK_FETCH},
                            .caching = KILN_CACHE_ON_DISK,
                            .replaces_entry = fetch->is_final,
                            .skips_lock_file = fetch->is_final,
                            .incomplete = built,
                            .arena = &arena,
                            .error = error};
    const char *changed = kiln_find_change(task.unit.watched);
    if (changed)
        kiln_fail(error, CLKILN_ERROR_CACHE,
                  "%s has changed or gone since the application built it", changed);
    else if (kiln_arena_ok(&arena, error) && kiln_machine_look_up(&machine) == KILN_MISSED) {
        kiln_machine_execute(&machine, executor, &task);
        /* A driver's own cache gives no log, or one that names files that are gone. */
        machine.artifact.log = built.log;
        machine.artifact.name = built.name;
        machine.artifact.device = facts->name;
        kiln_machine_store(&machine);
        if (machine.store_trouble && error->status == CLKILN_OK)
            kiln_fail(error, CLKILN_ERROR_CACHE, "%s", machine.store_trouble);
    }
    kiln_arena_free(&arena);
}

kiln_local_executor kiln_fetch_executor(kiln_device *device, kiln_pool *pool, kiln_worker *worker,
                                        kiln_placement placement)
{
    return (kiln_local_executor){.base.run = kiln_run_locally,
                                 .placement = placement,
                                 .pool = pool,
                                 .worker = worker,
                                 .device = device,
                                 .name = "a program's binary"};
}
