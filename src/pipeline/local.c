#include "pipeline/local.h"

#include "os/clock.h"
#include "pipeline/history.h"

/* A load that the driver's own cache serves takes a few milliseconds. */
static const double slow_load_seconds = 0.05;

/* Work that the driver's own cache serves needs no worker, as this process would have to repeat it.
 * Only the clock tells whether that cache still does. So such work runs here, one piece at a time,
 * until one is slow. If this returns a start time other than 0, end_timed_work() must follow. */
static double begin_timed_work(kiln_device *device)
{
    kiln_mutex_lock(&device->timing_lock);
    if (!device->has_lost_driver_cache)
        return kiln_now();
    kiln_mutex_unlock(&device->timing_lock);
    return 0;
}

static void end_timed_work(kiln_device *device, double start, double slow_seconds)
{
    device->has_lost_driver_cache = kiln_now() - start > slow_seconds;
    kiln_mutex_unlock(&device->timing_lock);
}

kiln_local_executor kiln_job_executor(kiln_job *job, const kiln_task *task, kiln_worker *worker)
{
    const bool is_frail = (task->unit.flags & KILN_UNIT_OBJECT) &&
                          kiln_recipe_driver(&job->recipe)->aborts_on_extern_variable;
    const bool is_isolated = is_frail || kiln_job_wants_isolation(job) ||
                             task->outputs == KILN_OUTPUTS_FAST_BINARY ||
                             kiln_job_needs_worker(job) || job->device->compiler->prefers_worker;
    return (kiln_local_executor){.base.run = kiln_run_locally,
                                 .placement =
                                     is_isolated ? KILN_IN_WORKER_IF_POSSIBLE : KILN_IN_PROCESS,
                                 .pool = &job->kiln->pool,
                                 .worker = worker,
                                 .device = job->device,
                                 .context = job->context,
                                 .name = job->report.name};
}

/* A program that has compiled before is known not to crash the compiler. */
static void execute(kiln_job *job, kiln_worker *worker)
{
    const kiln_task *task = kiln_job_task(job);
    kiln_local_executor local = kiln_job_executor(job, task, worker);
    const bool may_skip_worker = local.placement != KILN_IN_PROCESS && job->recipe.timeout <= 0 &&
                                 task->kind == KILN_TASK_COMPILE &&
                                 task->outputs == KILN_OUTPUTS_LOG;
    const double first_time = may_skip_worker ? kiln_history_driver_cache_seconds(job) : 0;
    const double start = first_time > 0 ? begin_timed_work(job->device) : 0;
    if (start > 0)
        local.placement = KILN_IN_PROCESS;
    kiln_job_execute(job, &local.base);
    if (start > 0)
        end_timed_work(job->device, start, 0.7 * first_time);
}

bool kiln_job_load(kiln_job *job, clkiln_error *error, bool *is_rejected)
{
    const kiln_runtime *runtime = job->device->runtime;
    const bool is_loaded =
        runtime->load(job->device, job->context, kiln_recipe_options(&job->recipe, &job->scratch),
                      &job->artifact, &job->program, error);
    *is_rejected = !is_loaded && runtime->is_rejection(error->driver_code);
    return is_loaded;
}

static void preload(kiln_job *job, kiln_worker *worker)
{
    const kiln_task task = {.kind = KILN_TASK_PRELOAD,
                            .unit.options = job->recipe.setup.options,
                            .input = job->artifact};
    kiln_local_executor local = kiln_job_executor(job, &task, worker);
    local.placement = KILN_IN_WORKER_ONLY;
    local.base.timeout = job->recipe.timeout;
    kiln_artifact unused;
    clkiln_error ignored;
    kiln_run_locally(&local.base, &task, &job->scratch, &unused, &ignored);
}

/* On a new node, a binary that lacks its fast form has to be assembled again, one program at a
 * time. A batch's workers do that in parallel, and leave the results in the driver's cache. */
static bool load_found(kiln_job *job, kiln_worker *worker)
{
    const bool may_be_slow = job->kind == KILN_JOB_IN_BATCH && !job->artifact.fast_binary.size &&
                             kiln_recipe_driver(&job->recipe)->has_fast_binary;
    const double start = may_be_slow ? begin_timed_work(job->device) : 0;
    if (may_be_slow && start <= 0)
        preload(job, worker);
    clkiln_error error;
    bool is_rejected = false;
    const bool is_loaded = kiln_job_load(job, &error, &is_rejected);
    if (start > 0)
        end_timed_work(job->device, start, slow_load_seconds);
    if (!is_loaded)
        kiln_job_refuse(job, &error, is_rejected);
    return is_loaded;
}

/* Without a binary, a worker's result reaches this process through the driver's own cache. */
void kiln_job_make_program(kiln_job *job)
{
    if (job->program || !job->context || !kiln_job_ok(job))
        return;
    clkiln_error error = {0};
    bool is_rejected = false;
    if (job->artifact.binary.size &&
        (!job->recipe.setup.needs_source || kiln_job_needs_worker(job)) &&
        kiln_job_load(job, &error, &is_rejected))
        return;
    if (!job->device->compiler->makes_programs) {
        job->report.error = error;
        return;
    }
    kiln_task task = *kiln_job_task(job);
    task.outputs = KILN_OUTPUTS_LOG;
    task.unit.flags |= KILN_UNIT_HAS_COMPILED;
    kiln_local_executor local = kiln_job_executor(job, &task, NULL);
    local.placement = KILN_IN_PROCESS;
    kiln_artifact again = {0};
    kiln_run_locally(&local.base, &task, &job->scratch, &again, &job->report.error);
    job->program = again.program;
}

kiln_fetch *kiln_job_make_fetch(kiln_job *job, bool is_final)
{
    const kiln_task *task = kiln_job_task(job);
    return job->scratch.failed ? NULL : kiln_fetch_new(job->device, task, &job->artifact, is_final);
}

/* An application's own verbatim build never waits for a worker, so it too may leave work to do. */
void kiln_job_schedule_fetch(kiln_job *job)
{
    if (!kiln_job_ok(job) || job->machine.caching < KILN_CACHE_ON_DISK ||
        !(kiln_recipe_driver(&job->recipe)->binary_is_costly ||
          (job->snapshot.verbatim && !job->artifact.is_final)))
        return;
    /* Only the WARM variable, not the flag, asks to store the code that launches specialise. */
    const bool is_final = job->kiln->environment.warm && job->kind != KILN_JOB_WARM;
    if (is_final ||
        (!job->artifact.binary.size && kiln_pool_serves(&job->kiln->pool, job->device) &&
         kiln_cache_is_usable(&job->kiln->cache, NULL)))
        kiln_background_add(&job->kiln->background, kiln_job_make_fetch(job, is_final));
}

static bool should_wait_for_worker(const kiln_job *job, const kiln_worker *worker)
{
    return !worker->device && job->phase == KILN_KEYED &&
           kiln_recipe_driver(&job->recipe)->opens_serially &&
           kiln_pool_serves(&job->kiln->pool, job->device);
}

/* Looks each part up, and leaves none locked. */
static bool has_several_parts_to_compile(kiln_job *job)
{
    job->parts_state = KILN_PARTS_SHARED_OUT;
    size_t misses = 0;
    for (size_t i = 0; i < job->parts.count; i++)
        if (kiln_job_step(job->parts.items[i]) == KILN_MISSED) {
            kiln_machine_enter(&job->parts.items[i]->machine, KILN_LOOKING_UP);
            misses++;
        }
    return misses > 1;
}

kiln_wait kiln_job_advance(kiln_job *job, kiln_worker *worker, bool may_wait_for_worker)
{
    if (kiln_job_ok(job))
        kiln_worker_may_go_on(worker, &job->report.error);
    for (kiln_state state; (state = kiln_job_step(job)) != KILN_DONE;) {
        kiln_job *active = kiln_job_active(job);
        if (state == KILN_LOCKING)
            return KILN_WAITS_FOR_LOCK;
        if (job->parts_state == KILN_PARTS_WANTED && job->kiln->pool.size != 1 &&
            kiln_pool_serves(&job->kiln->pool, job->device)) {
            if (has_several_parts_to_compile(job))
                return KILN_WAITS_FOR_PARTS;
        } else if (state == KILN_MISSED && may_wait_for_worker &&
                   should_wait_for_worker(active, worker)) {
            kiln_machine_enter(&active->machine, KILN_LOOKING_UP);
            return KILN_WAITS_FOR_WORKER;
        } else if (state == KILN_MISSED) {
            execute(active, worker);
            /* The other parts go on after any failure but this. */
            if (active->report.error.status == CLKILN_ERROR_CANCELLED)
                job->report.error = active->report.error;
        } else if (!job->context || job->is_part || load_found(job, worker)) {
            break;
        }
    }
    if (job->kind != KILN_JOB_INSPECT && !job->is_part) {
        kiln_job_make_program(job);
        kiln_job_schedule_fetch(job);
    }
    return KILN_WAITS_FOR_NOTHING;
}
