#include "executor/local.h"

#include "source/missing.h"
#include "source/stage.h"

/* Each open place holds a descriptor, so the parts of a link share one. */
static bool stage_unit(const kiln_local_executor *local, kiln_scratch *place, size_t index,
                       kiln_unit *unit, kiln_arena *arena, clkiln_error *error)
{
    kiln_pool *pool = local->pool;
    if (!atomic_exchange(&pool->has_swept_stages, true))
        kiln_stage_sweep(pool->environment);
    if (!unit->verbatim_options)
        kiln_relax_missing_file_check(unit, arena);
    const kiln_unit unstaged = *unit;
    if (place->path) {
        const char *folder = kiln_format(arena, "%s/clkiln-part-%zu", place->path, index + 1);
        return kiln_arena_ok(arena, error) &&
               (!unit->files.count || kiln_stage_into(folder, &unstaged, arena, unit) ||
                kiln_fail_errno(error, CLKILN_ERROR_SYSTEM, "cannot stage the included files in %s",
                                place->path));
    }
    if (!kiln_stage_open(place, &unstaged, pool->environment, arena, unit, error))
        return false;
    if (place->path && pool->environment->debug)
        kiln_log(pool->logger, CLKILN_LOG_INFO, "%s: the staged files stay in %s", local->name,
                 place->path);
    return true;
}

static bool stage(const kiln_local_executor *local, kiln_scratch *place, kiln_task *task,
                  kiln_arena *arena, clkiln_error *error)
{
    if (local->device->compiler->headers_in_memory)
        return true;
    if (task->kind == KILN_TASK_COMPILE)
        return stage_unit(local, place, 0, &task->unit, arena, error);
    const kiln_task given = *task;
    task->parts.items = kiln_new(arena, given.parts.count + 1, sizeof *task->parts.items);
    bool ok = kiln_arena_ok(arena, error);
    for (size_t i = 0; ok && i < given.parts.count; i++) {
        task->parts.items[i] = given.parts.items[i];
        ok = stage_unit(local, place, i, &task->parts.items[i].unit, arena, error);
    }
    return ok;
}

static void warn_of_loss(const kiln_local_executor *local, const char *loss)
{
    kiln_warn_once(local->pool->logger, loss, "no worker can be used here, so %s%s", loss,
                   local->pool->is_enabled ? "" : " (under a launcher, set CLKILN_JOBS)");
}

static bool run_in_process(const kiln_local_executor *local, kiln_task *task, kiln_arena *arena,
                           kiln_artifact *artifact, clkiln_error *error)
{
    if (!kiln_unit_can_compile_here(arena, &task->unit))
        return kiln_fail(error, CLKILN_ERROR_SYSTEM,
                         "it must compile in another working directory, and no worker can be "
                         "used (under a launcher, set CLKILN_JOBS)");
    if (local->base.timeout > 0)
        warn_of_loss(local, "the time-out does not apply");
    if (task->outputs == KILN_OUTPUTS_FAST_BINARY) {
        warn_of_loss(local, "warming stores PTX but no cubin");
        task->outputs = KILN_OUTPUTS_BINARY;
    }
    return kiln_execute(local->device, local->context, task, arena, artifact, error);
}

static bool run(const kiln_local_executor *local, kiln_task *task, kiln_arena *arena,
                kiln_artifact *artifact, clkiln_error *error)
{
    if (local->placement == KILN_IN_PROCESS)
        return run_in_process(local, task, arena, artifact, error);
    const bool has_worker = kiln_pool_start_worker(local->pool, local->device, local->worker);
    /* This is read late, as a batch is still being filled when its first programs start. */
    if (local->worker->outlook)
        task->outlook = (kiln_outlook)atomic_load(local->worker->outlook);
    if (has_worker)
        return kiln_worker_execute(local->worker, task, local->base.timeout, arena, artifact,
                                   error);
    if (!kiln_worker_may_go_on(local->worker, error))
        return false;
    return local->placement == KILN_IN_WORKER_ONLY
               ? kiln_fail(error, CLKILN_ERROR_SYSTEM, "no worker can be used")
               : run_in_process(local, task, arena, artifact, error);
}

bool kiln_run_locally(kiln_executor *executor, const kiln_task *task, kiln_arena *arena,
                      kiln_artifact *artifact, clkiln_error *error)
{
    const kiln_local_executor *local = (const kiln_local_executor *)executor;
    kiln_task staged = *task;
    kiln_scratch place = {0};
    staged.avoids_pch = local->pool->environment->no_pch;
    const bool ok =
        stage(local, &place, &staged, arena, error) && run(local, &staged, arena, artifact, error);
    if (task->unit.verbatim_options) {
        artifact->log = kiln_stage_conceal(&place, artifact->log, arena);
        artifact->options = NULL;
    }
    kiln_scratch_close(&place, local->pool->environment->debug);
    return ok;
}
