#include "build/job.h"

#include "base/system.h"
#include "cache/key.h"
#include "device/vendors.h"

#include <stdlib.h>

bool kiln_job_ok(const kiln_job *job)
{
    return job->report.error.status == CLKILN_OK;
}

const kiln_implementation *kiln_job_driver(const kiln_job *job)
{
    return &kiln_implementations[job->known->device.facts.implementation];
}

bool kiln_job_may_go_on(kiln_job *job, const kiln_worker *worker)
{
    if (kiln_job_ok(job) && kiln_worker_is_cancelled(worker))
        kiln_fail(&job->report.error, CLKILN_ERROR_CANCELLED, "cancelled");
    return kiln_job_ok(job);
}

static bool plan(kiln_job *job, const clkiln_target *target, const clkiln_request *request)
{
    clkiln_error *error = &job->report.error;
    if (!kiln_check_handle(job->kiln, error))
        return false;
    if (target) {
        clkiln_target bound = *target;
        job->known = kiln_handle_device(job->kiln, &bound, error);
        job->context = bound.context;
        if (!job->known)
            return false;
        if (!bound.context && bound.backend == CLKILN_BACKEND_OPENCL)
            return kiln_fail(error, CLKILN_ERROR_INPUT, "the cl_context is NULL");
    }
    return kiln_recipe_make(&job->recipe, job->kiln, target ? &job->known->device : NULL, request,
                            &job->arena, error);
}

void kiln_job_read_files(kiln_job *job)
{
    if (!kiln_job_ok(job) ||
        !kiln_snapshot_take(&job->snapshot, &job->recipe.origin, &job->arena, &job->report.error) ||
        !kiln_snapshot_expand(&job->snapshot, &job->recipe.early, &job->recipe.late))
        return;
    if (job->recipe.obstacle)
        kiln_snapshot_unpin(&job->snapshot, "%s", job->recipe.obstacle);
    if (job->recipe.has_hidden_defines && job->snapshot.macro_sites.count)
        kiln_snapshot_unpin(&job->snapshot,
                            "a driver's variable defines macros, which could name an include");
}

kiln_job *kiln_job_plan(clkiln *kiln, const clkiln_target *target, const clkiln_request *request,
                        unsigned more_flags)
{
    kiln_job *job = calloc(1, sizeof *job);
    if (!job)
        return NULL;
    job->kiln = kiln;
    job->started = kiln_now();
    if (kiln)
        kiln_background_pause(&kiln->background);
    clkiln_request ours;
    const bool ok =
        kiln_adopt_struct(&ours, sizeof ours, request, "clkiln_request", &job->report.error);
    ours.flags |= more_flags;
    job->report.name = kiln_copy(&job->arena, ours.name   ? ours.name
                                              : ours.file ? ours.file
                                                          : "<string>");
    if (ok)
        plan(job, target, &ours);
    return job;
}

kiln_job *kiln_job_begin(clkiln *kiln, const clkiln_target *target, const clkiln_request *request,
                         unsigned more_flags)
{
    kiln_job *job = kiln_job_plan(kiln, target, request, more_flags);
    if (job)
        kiln_job_read_files(job);
    return job;
}

void kiln_job_require_context(kiln_job *job)
{
    if (kiln_job_ok(job) && !job->context)
        kiln_fail(&job->report.error, CLKILN_ERROR_INPUT,
                  "a program cannot be loaded without a context; use clkiln_warm()");
}

bool kiln_job_try_turn(kiln_job *job, kiln_hash key)
{
    return kiln_turn_try(&job->kiln->turns, &job->turn, key,
                         job->uses_disk && !job->skips_lock ? &job->kiln->cache : NULL);
}

static kiln_bytes list_ingredients(kiln_job *job)
{
    const kiln_recipe *recipe = &job->recipe;
    kiln_text ingredients = {.arena = &job->scratch};
    kiln_key_add_snapshot(&ingredients, &job->snapshot);
    kiln_key_add_defines(&ingredients, &recipe->early, &recipe->late);
    kiln_key_add_strings(&ingredients, "the options", &recipe->dialect.options);
    kiln_key_add_strings(&ingredients, "the template instances", &recipe->instances);
    kiln_key_add(&ingredients, "the language",
                 kiln_bytes_of(kiln_format(&job->scratch, "%u", recipe->dialect.unit_flags)));
    kiln_key_add_device(&ingredients, &recipe->identity);
    return kiln_text_bytes(&ingredients);
}

kiln_need kiln_job_make_key(kiln_job *job)
{
    if (job->has_key || !kiln_job_ok(job))
        return KILN_NEED_NOTHING;
    kiln_recipe *recipe = &job->recipe;
    job->uses_disk = !job->kiln->cache.is_off && !(recipe->flags & CLKILN_NO_CACHE);
    if (kiln_recipe_needs_warp_size(recipe, &job->snapshot)) {
        const kiln_need need = kiln_job_recall_warp_size(job);
        if (need != KILN_NEED_NOTHING || !kiln_job_ok(job))
            return need;
    }
    /* A wait for the probe was no wait for this program. */
    job->turn.waiting_since = 0;
    job->ingredients = list_ingredients(job);
    const char *obstacle = job->snapshot.obstacle;
    job->key = obstacle ? kiln_unique_hash() : kiln_hash_of(job->ingredients);
    job->bypass = obstacle ? kiln_format(&job->arena, "unpinned: %s", obstacle)
                           : recipe->dialect.needs_source;
    if (!job->bypass)
        job->bypass = kiln_snapshot_why_fleeting(&job->snapshot);
    job->report.reason = job->bypass;
    job->has_key = kiln_arena_ok(&job->arena, &job->report.error) &&
                   kiln_arena_ok(&job->scratch, &job->report.error);
    return KILN_NEED_NOTHING;
}

kiln_need kiln_job_next(kiln_job *job)
{
    const kiln_need for_key = kiln_job_make_key(job);
    if (for_key != KILN_NEED_NOTHING)
        return for_key;
    if (!kiln_job_ok(job) || job->is_inspection || kiln_job_load_stored(job))
        return KILN_NEED_NOTHING;
    if (!job->bypass && !kiln_job_try_turn(job, job->key))
        return KILN_NEED_TIME;
    /* Whoever had the turn may have finished since we looked. */
    if (kiln_job_load_stored(job)) {
        kiln_turn_end(&job->kiln->turns, &job->turn);
        return KILN_NEED_NOTHING;
    }
    kiln_job_explain_miss(job);
    return KILN_NEED_COMPILE;
}

/* Where workers open one after another, the last would keep its job waiting for seconds. So the
 * batch gives the job to whichever is ready first. */
static bool should_await_worker(const kiln_job *job)
{
    return job->batch_worker && !job->batch_worker->device && !job->has_awaited_worker &&
           kiln_implementations[job->known->device.facts.implementation].opens_serially &&
           kiln_may_use_workers(job->kiln, job->known);
}

bool kiln_job_advance(kiln_job *job, kiln_worker *worker)
{
    if (!kiln_job_may_go_on(job, worker))
        return true;
    kiln_need need = kiln_job_next(job);
    if (need == KILN_NEED_PROBE) {
        kiln_job_keep_warp_size(job, kiln_job_probe(job, worker));
        need = kiln_job_next(job);
    }
    if (need != KILN_NEED_COMPILE)
        return need != KILN_NEED_TIME;
    const bool awaits_worker = should_await_worker(job);
    job->has_awaited_worker |= awaits_worker;
    if (!awaits_worker)
        kiln_job_compile(job, worker);
    kiln_turn_end(&job->kiln->turns, &job->turn);
    return !awaits_worker;
}

void kiln_job_release_program(kiln_job *job)
{
    if (job->program)
        job->known->device.backend->release(&job->known->device, job->context, job->program);
    job->program = NULL;
}

/* A hit in NVIDIA's own cache comes with an empty log, so there it must never hit. */
static kiln_hash token_for(const kiln_job *job)
{
    const bool must_be_new =
        job->known &&
        kiln_implementations[job->known->device.facts.implementation].own_cache_drops_log;
    return must_be_new ? kiln_unique_hash() : job->key;
}

/* A name that only "##" puts together has had no probe, and must not pass for 0 in an #if. */
static kiln_defines with_unprobed_warp_size(kiln_job *job)
{
    const kiln_recipe *recipe = &job->recipe;
    kiln_defines traps = {0};
    for (size_t i = 0; !recipe->warp_size && i < recipe->warp_names.count; i++) {
        const char *name = recipe->warp_names.items[i];
        (void)KILN_PUSH(
            &job->scratch, &traps,
            (kiln_define){name, name, "name_the_warp_size_in_full_to_have_it_measured()"});
    }
    return kiln_defines_merge(&job->scratch, &traps, &recipe->early);
}

const kiln_unit *kiln_job_unit(kiln_job *job)
{
    const kiln_recipe *recipe = &job->recipe;
    kiln_unit *unit = &job->rendering.unit;
    if (!unit->source.data) {
        *unit = (kiln_unit){.instances = recipe->instances, .flags = recipe->dialect.unit_flags};
        kiln_strings_add_all(&job->scratch, &unit->options, &recipe->dialect.options);
        const kiln_defines early = with_unprobed_warp_size(job);
        kiln_render(&job->rendering, &job->snapshot, &early, &recipe->late, token_for(job),
                    &job->scratch);
    }
    return unit;
}

void clkiln_report_free(clkiln_report *report)
{
    kiln_job *job = (kiln_job *)report;
    if (job)
        kiln_arena_free(&job->arena);
    free(job);
}

clkiln_status kiln_job_hand_over(kiln_job *job, clkiln_report **report)
{
    const clkiln_status status = job ? job->report.error.status : CLKILN_ERROR_MEMORY;
    if (report)
        *report = job ? &job->report : NULL;
    else if (job)
        clkiln_report_free(&job->report);
    return status;
}
