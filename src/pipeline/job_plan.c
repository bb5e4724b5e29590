/* The start and the end of a job. */
#include "pipeline/job.h"

#include "os/clock.h"
#include "pipeline/journal_job.h"
#include "pipeline/parts.h"
#include "source/verbatim.h"

#include <stdlib.h>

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
    /* A driver's own cache does not stand in for a link. */
    return !driver->binary_is_costly || recipe->dumps || job->kind == KILN_JOB_COLLECTIVE ||
                   kiln_recipe_part_count(recipe)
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
    if (kiln_job_ok(job) && kiln_recipe_part_count(&job->recipe))
        kiln_parts_open(job);
    else if (kiln_job_ok(job))
        kiln_recipe_take_snapshot(&job->recipe, &job->snapshot, &job->arena, &job->report.error);
    job->is_all_spirv = kiln_is_all_spirv(&job->snapshot);
    if (kiln_job_ok(job))
        kiln_spirv_check_program(&job->recipe.spirv, &job->snapshot, &job->report.error);
    /* Only a binary can bring its program into this process. */
    if (kiln_job_needs_worker(job) || kiln_job_keeps_spirv_out(job))
        job->recipe.outputs = KILN_MAX(job->recipe.outputs, KILN_OUTPUTS_BINARY);
}

bool kiln_job_needs_worker(const kiln_job *job)
{
    return kiln_job_ok(job) && job->snapshot.verbatim && job->snapshot.verbatim->needs_worker;
}

bool kiln_job_wants_isolation(const kiln_job *job)
{
    return (job->recipe.flags & CLKILN_ISOLATE) || job->recipe.timeout > 0 ||
           job->kind == KILN_JOB_IN_BATCH;
}

bool kiln_job_keeps_spirv_out(const kiln_job *job)
{
    return kiln_job_wants_isolation(job) && !job->recipe.setup.needs_source &&
           (job->is_all_spirv || kiln_has_spirv(&job->snapshot));
}

void kiln_job_free_scratch(kiln_job *job)
{
    for (size_t i = 0; i < job->parts.count; i++)
        kiln_arena_free(&job->parts.items[i]->scratch);
    kiln_arena_free(&job->scratch);
}

void kiln_job_free_members(kiln_job *job)
{
    kiln_job_free_scratch(job);
    for (size_t i = 0; i < job->parts.count; i++)
        kiln_arena_free(&job->parts.items[i]->arena);
    kiln_arena_free(&job->arena);
}

void kiln_job_free(kiln_job *job)
{
    if (job)
        kiln_job_free_members(job);
    free(job);
}
