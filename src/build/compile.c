/* A job's compile: where it runs, and how its program reaches this process. */
#include "build/job.h"

#include "base/system.h"
#include "source/log.h"
#include "source/stage.h"

bool kiln_may_use_workers(const clkiln *kiln, const kiln_known_device *known)
{
    return kiln->may_start_workers && known->device.address.size &&
           !atomic_load(&known->refuses_workers);
}

bool kiln_start_worker(clkiln *kiln, kiln_known_device *known, kiln_worker *worker,
                       kiln_arena *arena)
{
    if (!kiln_may_use_workers(kiln, known))
        return false;
    clkiln_error trouble;
    const char *executable = kiln->worker ? kiln->worker : kiln_worker_find(arena, kiln->own_path);
    if (!executable)
        kiln_fail(&trouble, CLKILN_ERROR_NOT_FOUND, "clkiln-worker is not installed");
    else if (kiln_worker_start(worker, executable, &known->device, arena, &trouble))
        return true;
    if (trouble.status != CLKILN_ERROR_CANCELLED && !arena->failed) {
        atomic_store(&known->refuses_workers, true);
        kiln_warn_once(&kiln->logger, &kiln->has_warned_of_workers,
                       kiln_format(arena, "no worker can start: %s", trouble.message),
                       "compiling in this process");
    }
    return false;
}

typedef struct compilation {
    kiln_job *job;
    const kiln_device *device;
    kiln_unit staged;
    kiln_depth depth;
} compilation;

static kiln_depth depth_for(const compilation *run)
{
    const kiln_job *job = run->job;
    const bool is_wanted = ((job->recipe.flags & CLKILN_WARM) && !job->bypass) ||
                           job->kiln->dump_dir ||
                           (job->is_delegated && !job->recipe.dialect.needs_source);
    const bool pays_off =
        !kiln_job_driver(job)->binary_is_costly && !job->recipe.dialect.needs_source;
    return is_wanted || pays_off ? KILN_DEPTH_BINARY : KILN_DEPTH_PROGRAM;
}

static bool makes_fast_binary(const compilation *run)
{
    return (run->job->recipe.flags & CLKILN_WARM) && kiln_job_driver(run->job)->has_fast_binary;
}

bool kiln_job_is_isolated(const kiln_job *job)
{
    return (job->recipe.flags & CLKILN_ISOLATE) || job->recipe.timeout > 0 ||
           (job->batch_worker && !job->known->device.backend->scales_on_threads);
}

static bool compile_here(const compilation *run, kiln_depth depth, kiln_product *product)
{
    kiln_job *job = run->job;
    return run->device->backend->compile(run->device, job->context, &run->staged, depth,
                                         &job->scratch, product,
                                         job->context ? &job->program : NULL, &job->report.error);
}

/* A program that is in the driver's own cache needs no worker: this process would repeat all that
 * the worker did, and it is known not to crash the compiler. If it turns out slow, that cache has
 * been emptied, and the rest go to workers. */
static bool try_own_cache_of_driver(const compilation *run, kiln_product *product)
{
    kiln_job *job = run->job;
    if (run->depth != KILN_DEPTH_PROGRAM || job->recipe.timeout > 0)
        return false;
    const double first_time = kiln_job_receipt(job);
    if (first_time <= 0)
        return false;
    pthread_mutex_lock(&job->known->trial_lock);
    const bool tries = !job->known->has_lost_own_cache;
    if (tries) {
        const double start = kiln_now();
        compile_here(run, run->depth, product);
        job->known->has_lost_own_cache = kiln_now() - start > 0.7 * first_time;
    }
    pthread_mutex_unlock(&job->known->trial_lock);
    return tries;
}

/* Returns the seconds that the compiler took. */
static double compile_somewhere(const compilation *run, kiln_worker *worker, kiln_product *product)
{
    kiln_job *job = run->job;
    const bool is_isolated = kiln_job_is_isolated(job) || makes_fast_binary(run);
    if (is_isolated && try_own_cache_of_driver(run, product))
        return 0;
    const bool has_worker =
        is_isolated && kiln_start_worker(job->kiln, job->known, worker, &job->scratch);
    if (!kiln_job_may_go_on(job, worker))
        return 0;
    const double start = kiln_now();
    if (has_worker) {
        kiln_worker_compile(worker, &run->staged,
                            makes_fast_binary(run) ? KILN_DEPTH_FINAL : run->depth,
                            job->recipe.timeout, &job->scratch, product, &job->report.error);
    } else {
        if (job->recipe.timeout > 0)
            kiln_warn_once(&job->kiln->logger, &job->kiln->has_warned_of_workers,
                           "no worker can be used here",
                           "the time-out does not apply (under a launcher, set CLKILN_JOBS)");
        if (makes_fast_binary(run))
            kiln_warn_once(&job->kiln->logger, &job->kiln->has_warned_of_workers,
                           "no worker can be used here",
                           "warming stores PTX but no cubin (under a launcher, set CLKILN_JOBS)");
        compile_here(run, run->depth, product);
    }
    return kiln_now() - start;
}

static bool stage(compilation *run, kiln_stage *place)
{
    kiln_job *job = run->job;
    clkiln *kiln = job->kiln;
    run->staged = *kiln_job_unit(job);
    if (!kiln_arena_ok(&job->scratch, &job->report.error) ||
        !kiln_arena_ok(&job->arena, &job->report.error))
        return false;
    if (run->device->backend->headers_in_memory)
        return true;
    if (!atomic_exchange(&kiln->has_swept_stages, true))
        kiln_stage_sweep(&kiln->environment);
    if (!kiln_stage_open(place, kiln_job_unit(job), &kiln->environment, &job->scratch, &run->staged,
                         &job->report.error))
        return false;
    if (place->is_kept)
        kiln_log(&kiln->logger, CLKILN_LOG_INFO, "%s: the staged files stay in %s",
                 job->report.name, place->path);
    return true;
}

/* A result from elsewhere comes as a binary or, on PoCL, through the driver's own cache. */
static void bring_in(compilation *run, kiln_stage *place)
{
    kiln_job *job = run->job;
    if (job->program || !job->context || !kiln_job_ok(job))
        return;
    if (job->product.binary.size && !job->recipe.dialect.needs_source &&
        run->device->backend->load(run->device, job->context, &job->recipe.dialect.options,
                                   &job->product, &job->program, NULL))
        return;
    kiln_product again = {0};
    if (run->staged.source.data || stage(run, place))
        compile_here(run, KILN_DEPTH_PROGRAM, &again);
}

void kiln_job_bring_in(kiln_job *job)
{
    compilation run = {.job = job, .device = &job->known->device};
    kiln_stage place = {0};
    bring_in(&run, &place);
    kiln_stage_close(&place);
}

bool kiln_job_admit_missing_files(kiln_job *job)
{
    if (job->is_delegated || job->report.error.status != CLKILN_ERROR_COMPILE ||
        !kiln_log_blames_missing_file(&job->snapshot, job->product.log))
        return false;
    job->report.error = (clkiln_error){0};
    job->product = (kiln_product){0};
    job->rendering = (kiln_rendering){0};
    job->key = kiln_unique_hash();
    job->bypass = "unpinned: the compiler found an included file that clkiln did not";
    kiln_turn_end(&job->kiln->turns, &job->turn);
    return kiln_snapshot_admit_missing(&job->snapshot, &job->recipe.early, &job->recipe.late);
}

void kiln_job_keep_product(kiln_job *job, double compile_seconds)
{
    if (kiln_job_ok(job) && job->bypass)
        job->report.reason = job->bypass;
    job->product.log = kiln_log_unstage(
        &job->scratch, job->product.log.size ? job->product.log.data : "", &job->rendering,
        &job->snapshot, job->recipe.driver_ignores_line_directives);
    if (kiln_job_ok(job))
        kiln_job_store(job, compile_seconds);
    kiln_turn_end(&job->kiln->turns, &job->turn);
}

void kiln_job_compile(kiln_job *job, kiln_worker *worker)
{
    compilation run = {.job = job, .device = &job->known->device};
    run.depth = depth_for(&run);
    kiln_stage place = {0};
    if (!stage(&run, &place))
        return;
    job->report.options = kiln_options_join(&job->arena, &run.staged.options);
    const double seconds = compile_somewhere(&run, worker, &job->product);
    if (kiln_job_admit_missing_files(job)) {
        kiln_stage_close(&place);
        kiln_job_compile(job, worker);
        return;
    }
    if (!job->is_delegated)
        kiln_job_keep_product(job, seconds);
    bring_in(&run, &place);
    kiln_stage_close(&place);
}
