#include "pipeline/job.h"

#include "os/clock.h"
#include "pipeline/history.h"
#include "pipeline/journal_job.h"
#include "source/includes.h"
#include "source/log.h"
#include "source/missing.h"
#include "source/verbatim.h"
#include "task/key.h"

#include <stdlib.h>

static bool check_memory(kiln_job *job)
{
    return kiln_arena_ok(&job->arena, &job->report.error) &&
           kiln_arena_ok(&job->scratch, &job->report.error);
}

static bool bind_device(kiln_job *job, clkiln_target target)
{
    clkiln_error *error = &job->report.error;
    job->device = kiln_handle_device(job->kiln, &target, error);
    job->context = target.context;
    if (!job->device || (job->device->runtime->check_context &&
                         !job->device->runtime->check_context(job->device, job->context, error)))
        return false;
    const bool needs_program = job->kind == KILN_JOB_BUILD || job->kind == KILN_JOB_COLLECTIVE;
    return job->context || !needs_program ||
           kiln_fail(error, CLKILN_ERROR_INPUT,
                     "a program cannot be loaded without a context; use clkiln_warm()");
}

/* If the driver is slow to give a binary, only the builds that need one wait for it. */
static kiln_outputs outputs_for(const kiln_job *job)
{
    const kiln_recipe *recipe = &job->recipe;
    const kiln_implementation *driver = kiln_recipe_driver(recipe);
    if (recipe->setup.needs_source)
        return recipe->dumps ? KILN_OUTPUTS_BINARY : KILN_OUTPUTS_LOG;
    if (recipe->flags & CLKILN_WARM)
        return driver->has_fast_binary ? KILN_OUTPUTS_FAST_BINARY : KILN_OUTPUTS_BINARY;
    return !driver->binary_is_costly || recipe->dumps || job->kind == KILN_JOB_COLLECTIVE
               ? KILN_OUTPUTS_BINARY
               : KILN_OUTPUTS_LOG;
}

static void plan(kiln_job *job, const clkiln_target *target, const clkiln_request *request)
{
    clkiln_error *error = &job->report.error;
    if (job->kind == KILN_JOB_COLLECTIVE && (request->flags & CLKILN_VERBATIM)) {
        kiln_fail(error, CLKILN_ERROR_INPUT, "a collective build cannot be verbatim");
        return;
    }
    if (!kiln_check_handle(job->kiln, error) || (target && !bind_device(job, *target)) ||
        !kiln_recipe_make(&job->recipe, job->kiln, job->device, request, &job->arena, error))
        return;
    job->recipe.outputs = outputs_for(job);
    job->recipe.can_improve_entry = job->recipe.outputs == KILN_OUTPUTS_FAST_BINARY &&
                                    kiln_pool_serves(&job->kiln->pool, job->device);
}

kiln_job *kiln_job_plan(clkiln *kiln, const clkiln_target *target, const clkiln_request *request,
                        kiln_job_kind kind, kiln_shared_texts *shared)
{
    kiln_job *job = calloc(1, sizeof *job);
    if (!job)
        return NULL;
    job->kiln = kiln;
    job->kind = kind;
    job->recipe.files.shared = shared;
    job->started = kiln_now();
    if (kiln)
        kiln_background_pause(&kiln->background);
    clkiln_request ours;
    const bool ok =
        kiln_adopt_struct(&ours, sizeof ours, request, "clkiln_request", &job->report.error);
    ours.flags |= kind == KILN_JOB_WARM ? CLKILN_WARM : 0;
    job->report.name = kiln_copy(&job->arena, ours.name   ? ours.name
                                              : ours.file ? ours.file
                                                          : "<string>");
    job->report.arch = kiln_copy(&job->arena, target && !target->device ? target->arch : NULL);
    if (ok)
        plan(job, target, &ours);
    kiln_journal_begin(job, &ours);
    return job;
}

void kiln_job_read_files(kiln_job *job)
{
    if (kiln_job_ok(job))
        kiln_recipe_take_snapshot(&job->recipe, &job->snapshot, &job->arena, &job->report.error);
    /* Only a binary can bring its program into this process. */
    if (kiln_job_needs_worker(job))
        job->recipe.outputs = KILN_MAX(job->recipe.outputs, KILN_OUTPUTS_BINARY);
}

bool kiln_job_needs_worker(const kiln_job *job)
{
    return kiln_job_ok(job) && job->snapshot.verbatim && job->snapshot.verbatim->needs_worker;
}

static bool uses_disk(const kiln_job *job)
{
    return !job->kiln->cache.is_off && !(job->recipe.flags & CLKILN_NO_CACHE);
}

static void start_machine(kiln_job *job, kiln_artifact_kind kind, kiln_hash key,
                          kiln_caching caching)
{
    const double waited = job->machine.lock.waited;
    job->task = (kiln_task){0};
    job->machine =
        (kiln_machine){.cache = &job->kiln->cache,
                       .lock = {.key = key, .purpose = KILN_LOCK_COMPILE},
                       .kind = kind,
                       .caching = caching,
                       .skips_lock_file = job->machine.skips_lock_file,
                       .timeout = job->recipe.timeout > 0 ? job->recipe.timeout - waited : 0,
                       .name = job->report.name,
                       .arena = &job->scratch,
                       .error = &job->report.error};
}

static void start_probe(kiln_job *job)
{
    const kiln_strings options = kiln_probe_options(&job->recipe.setup.options, &job->scratch);
    kiln_text ingredients = {.arena = &job->scratch};
    kiln_key_add_device(&ingredients, &job->recipe.identity);
    kiln_key_add_strings(&ingredients, "the options", &options);
    const kiln_hash key = kiln_hash_of(kiln_text_bytes(&ingredients));
    start_machine(job, KILN_ARTIFACT_WARP_SIZE, key,
                  uses_disk(job) && !job->recipe.uncacheable ? KILN_CACHE_ON_DISK
                                                             : KILN_CACHE_IN_MEMORY);
    job->task = (kiln_task){.kind = KILN_TASK_PROBE, .key = key, .unit.options = options};
    job->phase = KILN_PROBING;
}

static kiln_caching caching_for(const kiln_job *job)
{
    if (job->uncacheable || !uses_disk(job))
        return job->uncacheable ? KILN_CACHE_NOWHERE : KILN_CACHE_IN_MEMORY;
    if (job->recipe.flags & CLKILN_WARM)
        return job->recipe.can_improve_entry ? KILN_CACHE_WARM_FINAL : KILN_CACHE_WARM;
    return KILN_CACHE_ON_DISK;
}

/* `reason` says why the files that the compiler will read are not known, or is NULL. */
static void start_compile(kiln_job *job, const char *reason)
{
    kiln_includes_find_shadowed(&job->snapshot);
    job->ingredients = kiln_recipe_ingredients(&job->recipe, &job->snapshot, &job->scratch);
    job->key = reason ? kiln_unique_hash() : kiln_hash_of(job->ingredients);
    job->uncacheable =
        reason ? kiln_format(&job->arena, "unpinned: %s", reason) : job->recipe.setup.needs_source;
    if (!job->uncacheable)
        job->uncacheable = kiln_snapshot_why_fleeting(&job->snapshot);
    start_machine(job, KILN_ARTIFACT_PROGRAM, job->key, caching_for(job));
    job->machine.needs_resources = job->recipe.flags & CLKILN_RESOURCES;
    /* A copy in memory must not count as a warmed entry. */
    job->machine.replaces_entry = job->recipe.must_store && !uses_disk(job);
    /* Another request may have left an entry without a log in memory; see choose_token(). */
    job->machine.has_refused_memory = job->recipe.needs_log && uses_disk(job) &&
                                      kiln_recipe_driver(&job->recipe)->own_cache_drops_log;
    if (check_memory(job))
        job->phase = KILN_KEYED;
}

kiln_state kiln_job_make_key(kiln_job *job)
{
    if (kiln_job_ok(job) && job->phase == KILN_PLANNED &&
        kiln_recipe_needs_warp_size(&job->recipe, &job->snapshot))
        start_probe(job);
    if (kiln_job_ok(job) && job->phase == KILN_PROBING && check_memory(job)) {
        const kiln_state state = kiln_machine_look_up(&job->machine);
        if (state == KILN_LOCKING || state == KILN_MISSED)
            return state;
        if (kiln_job_ok(job)) {
            kiln_recipe_set_warp_size(&job->recipe, job->machine.artifact.warp_size, &job->arena);
            kiln_snapshot_expand(&job->snapshot, &job->recipe.early, &job->recipe.late);
        }
    }
    if (kiln_job_ok(job) && job->phase != KILN_KEYED) {
        start_compile(job, job->snapshot.uncacheable);
        job->report.reason = job->uncacheable;
    }
    if (!kiln_job_ok(job))
        kiln_machine_enter(&job->machine, KILN_DONE);
    return KILN_DONE;
}

static void check_warmed(kiln_job *job)
{
    const char *trouble = job->uncacheable ? job->uncacheable : job->machine.store_trouble;
    if (trouble && job->recipe.must_store)
        kiln_fail(&job->report.error, CLKILN_ERROR_CACHE, "it compiles, but cannot be warmed: %s",
                  trouble);
    else if (trouble && (job->recipe.flags & CLKILN_WARM))
        kiln_log(&job->kiln->logger, CLKILN_LOG_WARNING, "%s cannot be warmed: %s",
                 job->report.name, trouble);
}

/* The token goes into the source, so a unique one makes the driver's own cache miss. That is needed
 * where its hits have no log, as we store the log or check it for warnings. But if our cache cannot
 * store anything, the driver's is the only one left, and is allowed to hit. */
static kiln_hash choose_token(kiln_job *job)
{
    const kiln_implementation *driver = kiln_recipe_driver(&job->recipe);
    const bool has_unseen_files = job->snapshot.uncacheable || job->snapshot.admits_missing;
    if (has_unseen_files && !driver->own_cache_sees_includes)
        return kiln_unique_hash();
    if (!driver->own_cache_drops_log)
        return kiln_hash_of(job->ingredients);
    if (job->recipe.needs_log || !uses_disk(job))
        return kiln_unique_hash();
    clkiln_error trouble;
    if (job->machine.caching == KILN_CACHE_ON_DISK &&
        !kiln_cache_is_usable(&job->kiln->cache, &trouble)) {
        kiln_cache_warn(&job->kiln->cache, &trouble);
        job->machine.caching = KILN_CACHE_IN_MEMORY;
    }
    return job->machine.caching < KILN_CACHE_ON_DISK ? kiln_hash_of(job->ingredients)
                                                     : kiln_unique_hash();
}

kiln_state kiln_job_step(kiln_job *job)
{
    const kiln_state for_key = kiln_job_make_key(job);
    if (for_key != KILN_DONE || job->kind == KILN_JOB_INSPECT)
        return for_key;
    const kiln_state state = kiln_machine_look_up(&job->machine);
    if (state == KILN_HIT) {
        job->artifact = job->machine.artifact;
        job->report.origin = CLKILN_ORIGIN_CACHE;
        job->report.reason = NULL; /* a job that waited for a worker has missed before */
        check_warmed(job);
    } else if (state == KILN_MISSED && !job->report.reason) {
        job->report.reason =
            job->machine.miss_reason ? job->machine.miss_reason : kiln_history_explain_miss(job);
    }
    return state;
}

void kiln_job_refuse(kiln_job *job, const clkiln_error *error, bool is_rejected)
{
    job->artifact = (kiln_artifact){0};
    job->report.origin = CLKILN_ORIGIN_COMPILED;
    const char *reason =
        kiln_format(&job->arena, "%s (%s)",
                    is_rejected ? "the driver refused its entry" : "its entry could not be loaded",
                    error->message);
    kiln_machine_refuse(&job->machine, reason, is_rejected);
}

const kiln_task *kiln_job_task(kiln_job *job)
{
    if (job->phase != KILN_KEYED || job->task.unit.source.data)
        return &job->task;
    kiln_recipe_render(&job->recipe, &job->snapshot, choose_token(job), &job->rendering,
                       &job->scratch);
    job->task = (kiln_task){.kind = KILN_TASK_COMPILE,
                            .key = job->key,
                            .outputs = job->recipe.outputs,
                            .needs_resources = job->recipe.flags & CLKILN_RESOURCES,
                            .unit = job->rendering.unit};
    return &job->task;
}

bool kiln_job_make_task(kiln_job *job)
{
    kiln_job_task(job);
    return check_memory(job);
}

static void record_compile(kiln_job *job, kiln_artifact *artifact)
{
    if (!job->snapshot.verbatim)
        artifact->log = kiln_log_unstage(
            &job->scratch, artifact->log.size ? artifact->log.data : "", &job->rendering,
            &job->snapshot, kiln_recipe_driver(&job->recipe)->ignores_line_directives);
    artifact->name = job->report.name;
    /* The root rank of a collective build learns the name only from the artifact. */
    artifact->device = job->device ? job->device->facts.name : artifact->device;
    /* The history is stored first, so that trimming the cache for it cannot remove the program. */
    if (kiln_job_ok(job) && job->machine.caching >= KILN_CACHE_ON_DISK)
        kiln_history_record(job, artifact);
}

/* The rendered source fails to compile if it needs a file that the snapshot lacks. That may be one
 * of the compiler's own headers, so the compile is then repeated without the cache. */
static bool retry_with_missing_files(kiln_job *job)
{
    if (job->report.error.status != CLKILN_ERROR_COMPILE || job->snapshot.verbatim ||
        !kiln_log_blames_missing_file(&job->snapshot, job->machine.artifact.log))
        return false;
    job->report.error = (clkiln_error){0};
    if (kiln_snapshot_admit_missing(&job->snapshot, &job->recipe.early, &job->recipe.late))
        start_compile(job, "the compiler found an included file that clkiln did not");
    return true;
}

void kiln_job_execute(kiln_job *job, kiln_executor *executor)
{
    kiln_machine *machine = &job->machine;
    if (!kiln_job_make_task(job))
        return;
    kiln_machine_execute(machine, executor, &job->task);
    if (job->phase == KILN_KEYED)
        record_compile(job, &machine->artifact);
    kiln_machine_store(machine);
    if (job->phase != KILN_KEYED || retry_with_missing_files(job))
        return;
    job->artifact = machine->artifact;
    job->program = job->artifact.program;
    if (!kiln_job_ok(job))
        return;
    job->report.reason = job->uncacheable ? job->uncacheable : job->report.reason;
    check_warmed(job);
}

void kiln_job_free(kiln_job *job)
{
    if (!job)
        return;
    kiln_arena_free(&job->scratch);
    kiln_arena_free(&job->arena);
    free(job);
}
