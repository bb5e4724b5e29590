/* The functions of <clkiln/batch.h>. */
#include "api/batch.h"

#include "os/process.h"
#include "pipeline/batch.h"
#include "pipeline/report.h"

#include <stdlib.h>

clkiln_batch *clkiln_batch_open(clkiln *kiln, clkiln_progress_fn *progress, void *user,
                                clkiln_error *error)
{
    clkiln_batch *batch =
        kiln_check_handle(kiln, error) ? kiln_calloc(1, sizeof *batch, error) : NULL;
    if (!batch)
        return NULL;
    kiln_exit_guard_install();
    batch->kiln = kiln;
    batch->process = kiln_process_id();
    batch->progress = progress;
    batch->user = user;
    batch->most_threads = (size_t)kiln->pool.size;
    kiln_mutex_init(&batch->texts.mutex);
    kiln_mutex_init(&batch->progress_lock);
    kiln_mutex_init(&batch->lock);
    kiln_condition_init(&batch->work_arrived);
    kiln_condition_init(&batch->job_finished);
    return batch;
}

/* A forked child has a copy of the batch, but none of the threads that would finish it. */
static bool is_usable(const clkiln_batch *batch)
{
    return batch && batch->process == kiln_process_id();
}

size_t clkiln_batch_add(clkiln_batch *batch, clkiln_target target, const clkiln_request *request)
{
    if (!is_usable(batch))
        return CLKILN_NO_INDEX;
    kiln_job *job = kiln_job_plan(batch->kiln, &target, request, KILN_JOB_IN_BATCH, &batch->texts);
    if (job)
        kiln_job_read_files(job);
    const size_t index = job ? kiln_batch_add_job(batch, job) : CLKILN_NO_INDEX;
    if (index != CLKILN_NO_INDEX)
        return index;
    atomic_store(&batch->has_lost_programs, true);
    if (job) {
        kiln_fail_memory(&job->report.error);
        kiln_job_finish(job);
        kiln_job_free(job);
    }
    return CLKILN_NO_INDEX;
}

static kiln_job *wait_for(clkiln_batch *batch, size_t index)
{
    if (!is_usable(batch))
        return NULL;
    kiln_mutex_lock(&batch->lock);
    const batch_slot *item = index < batch->slots.count ? batch->slots.items[index] : NULL;
    while (item && !item->is_finished)
        kiln_condition_wait(&batch->job_finished, &batch->lock);
    kiln_mutex_unlock(&batch->lock);
    return item ? item->job : NULL;
}

const clkiln_report *clkiln_batch_wait(clkiln_batch *batch, size_t index)
{
    const kiln_job *job = wait_for(batch, index);
    return job ? &job->report : NULL;
}

void *kiln_batch_take(clkiln_batch *batch, size_t index, clkiln_backend backend,
                      const void *context)
{
    kiln_job *job = wait_for(batch, index);
    if (!job || !job->device || job->device->facts.backend != backend ||
        (context && job->context != context))
        return NULL;
    kiln_mutex_lock(&batch->lock);
    void *program = job->program;
    job->program = NULL;
    kiln_mutex_unlock(&batch->lock);
    return program;
}

clkiln_status clkiln_batch_wait_all(clkiln_batch *batch)
{
    if (!is_usable(batch))
        return CLKILN_ERROR_INPUT;
    clkiln_status status = CLKILN_OK;
    kiln_mutex_lock(&batch->lock);
    while (batch->announced < batch->slots.count)
        kiln_condition_wait(&batch->job_finished, &batch->lock);
    for (size_t i = 0; i < batch->slots.count && status == CLKILN_OK; i++)
        status = batch->slots.items[i]->job->report.error.status;
    /* A program that could not even be added has not been built either. */
    if (status == CLKILN_OK && atomic_load(&batch->has_lost_programs))
        status = CLKILN_ERROR_MEMORY;
    kiln_mutex_unlock(&batch->lock);
    return status;
}

void clkiln_batch_cancel(clkiln_batch *batch)
{
    if (batch)
        atomic_store(&batch->is_cancelled, true);
}

void clkiln_batch_close(clkiln_batch *batch)
{
    if (!is_usable(batch))
        return;
    clkiln_batch_cancel(batch);
    clkiln_batch_wait_all(batch);
    kiln_mutex_lock(&batch->lock);
    batch->is_closing = true;
    kiln_condition_broadcast(&batch->work_arrived);
    kiln_mutex_unlock(&batch->lock);
    for (size_t i = 0; i < batch->threads.count; i++)
        kiln_thread_join(batch->threads.items[i]);
    for (size_t i = 0; i < batch->slots.count; i++)
        if (!batch->slots.items[i]->job->is_part)
            kiln_job_hand_over(batch->slots.items[i]->job, NULL, NULL);
    kiln_condition_destroy(&batch->job_finished);
    kiln_condition_destroy(&batch->work_arrived);
    kiln_mutex_destroy(&batch->lock);
    kiln_mutex_destroy(&batch->progress_lock);
    kiln_mutex_destroy(&batch->texts.mutex);
    kiln_arena_free(&batch->texts.arena);
    kiln_arena_free(&batch->arena);
    free(batch);
}
