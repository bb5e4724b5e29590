#include "pipeline/job.h"

#include "pipeline/history.h"
#include "pipeline/parts.h"
#include "source/includes.h"
#include "source/log.h"
#include "source/missing.h"
#include "task/key.h"

static bool check_memory(kiln_job *job)
{
    return kiln_arena_ok(&job->arena, &job->report.error) &&
           kiln_arena_ok(&job->scratch, &job->report.error);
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
    if (!job->parts.count)
        kiln_includes_find_shadowed(&job->snapshot);
    job->ingredients = job->parts.count
                           ? kiln_parts_ingredients(job)
                           : kiln_recipe_ingredients(&job->recipe, &job->snapshot, &job->scratch);
    job->key = reason ? kiln_unique_hash() : kiln_hash_of(job->ingredients);
    job->uncacheable =
        reason ? kiln_format(&job->arena, "unpinned: %s", reason) : job->recipe.setup.needs_source;
    if (!job->uncacheable)
        job->uncacheable = job->parts.count ? kiln_parts_why_uncacheable(job)
                                            : kiln_snapshot_why_fleeting(&job->snapshot);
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

/* Takes each part a step on, until one has a task to execute. A part that fails does not stop the
 * others, so that one build shows all errors. */
static kiln_state step_parts(kiln_job *job, kiln_state (*step)(kiln_job *))
{
    kiln_state result = KILN_DONE;
    for (size_t i = 0; i < job->parts.count && result != KILN_MISSED; i++) {
        kiln_job *part = job->parts.items[i];
        part->machine.skips_lock_file = job->machine.skips_lock_file;
        const kiln_state state = step(part);
        if (state == KILN_MISSED || state == KILN_LOCKING) {
            job->active_part = part;
            result = state;
        }
    }
    if (result == KILN_DONE)
        kiln_parts_gather(job);
    return result;
}

static void stop_machines(kiln_job *job)
{
    kiln_machine_enter(&job->machine, KILN_DONE);
    for (size_t i = 0; i < job->parts.count; i++)
        kiln_machine_enter(&job->parts.items[i]->machine, KILN_DONE);
}

kiln_state kiln_job_make_key(kiln_job *job)
{
    job->active_part = NULL;
    if (kiln_job_ok(job) && job->phase == KILN_PLANNED && job->parts.count) {
        const kiln_state state = step_parts(job, kiln_job_make_key);
        if (state != KILN_DONE)
            return state;
    } else if (kiln_job_ok(job) && job->phase == KILN_PLANNED &&
               kiln_recipe_needs_warp_size(&job->recipe, &job->snapshot)) {
        start_probe(job);
    }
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
        stop_machines(job);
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

/* The linked program has missed. It holds no lock while it waits for its parts. */
static kiln_state step_towards_link(kiln_job *job)
{
    kiln_machine_enter(&job->machine, KILN_LOOKING_UP);
    job->parts_state = KILN_MAX(job->parts_state, KILN_PARTS_WANTED);
    const kiln_state state = step_parts(job, kiln_job_step);
    if (state != KILN_DONE)
        return state;
    job->parts_state = KILN_PARTS_READY;
    job->task = (kiln_task){0};
    /* A part can turn out to be uncacheable when it compiles. */
    if (!job->uncacheable && kiln_parts_why_uncacheable(job))
        start_compile(job, NULL);
    job->report.reason = job->uncacheable ? job->uncacheable : kiln_parts_explain_miss(job);
    return kiln_job_step(job);
}

kiln_state kiln_job_step(kiln_job *job)
{
    const kiln_state for_key = kiln_job_make_key(job);
    if (for_key != KILN_DONE || job->kind == KILN_JOB_INSPECT)
        return for_key;
    const bool lacks_parts =
        kiln_job_ok(job) && job->parts.count && job->parts_state != KILN_PARTS_READY;
    if (lacks_parts && job->parts_state != KILN_PARTS_UNWANTED)
        return step_towards_link(job);
    const kiln_state state = kiln_machine_look_up(&job->machine);
    if (lacks_parts && state == KILN_MISSED)
        return step_towards_link(job);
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

static void make_link_task(kiln_job *job)
{
    job->task.kind = KILN_TASK_LINK;
    job->task.unit = (kiln_unit){
        .source = kiln_bytes_of(""), .options = job->recipe.setup.options, .directory = ""};
    for (size_t i = 0; i < job->parts.count; i++) {
        kiln_job *part = job->parts.items[i];
        kiln_link_part input = {.unit = kiln_job_task(part)->unit};
        input.unit.flags |= KILN_UNIT_HAS_COMPILED;
        /* An object's binary would lose what a program's does. */
        if (!job->recipe.setup.needs_source)
            input.object =
                (kiln_artifact){.binary = part->artifact.binary, .kernels = part->artifact.kernels};
        input.object.name = part->report.name;
        if (input.unit.directory && *input.unit.directory)
            job->task.unit.directory = input.unit.directory;
        (void)KILN_PUSH(&job->scratch, &job->task.parts, input);
        job->scratch.failed |= part->scratch.failed;
    }
}

const kiln_task *kiln_job_task(kiln_job *job)
{
    if (job->phase != KILN_KEYED || job->task.unit.source.data)
        return &job->task;
    if (!job->parts.count)
        kiln_recipe_render(&job->recipe, &job->snapshot, choose_token(job), &job->rendering,
                           &job->scratch);
    job->task = (kiln_task){.kind = KILN_TASK_COMPILE,
                            .key = job->key,
                            .outputs = job->recipe.outputs,
                            .needs_resources = job->recipe.flags & CLKILN_RESOURCES,
                            .unit = job->rendering.unit};
    if (job->parts.count)
        make_link_task(job);
    return &job->task;
}

bool kiln_job_make_task(kiln_job *job)
{
    kiln_job_task(job);
    return check_memory(job);
}

static void record_compile(kiln_job *job, kiln_artifact *artifact)
{
    if (job->parts.count)
        artifact->log = kiln_parts_log(job, artifact->log);
    else if (!job->snapshot.verbatim && !kiln_snapshot_spirv(&job->snapshot))
        artifact->log = kiln_log_unstage(
            &job->scratch, artifact->log.size ? artifact->log.data : "", &job->rendering,
            &job->snapshot, kiln_recipe_driver(&job->recipe)->ignores_line_directives);
    artifact->name = job->is_part ? kiln_format(&job->scratch, "%s (object)", job->report.name)
                                  : job->report.name;
    /* The root rank of a collective build learns the name only from the artifact. */
    artifact->device = job->device ? job->device->facts.name : artifact->device;
    /* The history is stored first, so that trimming the cache for it cannot remove the program. */
    if (kiln_job_ok(job) && job->machine.caching >= KILN_CACHE_ON_DISK && !job->parts.count)
        kiln_history_record(job, artifact);
}

/* The rendered source fails to compile if it needs a file that the snapshot lacks. That may be one
 * of the compiler's own headers, so the compile is then repeated without the cache. */
static bool retry_with_missing_files(kiln_job *job)
{
    if (job->report.error.status != CLKILN_ERROR_COMPILE || job->snapshot.verbatim ||
        job->parts.count ||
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
