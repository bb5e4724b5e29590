/* A batch is a queue of jobs and a few threads, each with a worker process of its own. */
#include "build/job.h"

#include "base/capacity.h"
#include "base/system.h"

#include <errno.h>
#include <stdlib.h>

/* An idle worker holds a context, which on a GPU is hundreds of megabytes. */
static const double longest_idle_seconds = 1;

typedef struct slot {
    kiln_job *job;
    size_t index;
    bool is_finished;
    double added_at;   /* 0 once a thread has taken it */
    double not_before; /* when it is worth trying again */
    struct slot *next;
} slot;

struct clkiln_batch {
    clkiln *kiln;
    clkiln_progress_fn *progress;
    void *user;
    atomic_bool is_cancelled;
    atomic_bool has_lost_programs;
    pthread_mutex_t progress_lock; /* taken before `lock` */

    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t work_arrived;
    pthread_cond_t job_finished;
    kiln_arena arena;
    KILN_LIST(slot *) slots;
    slot *first_queued;
    slot *last_queued;
    size_t finished;
    size_t announced; /* their progress calls have returned */
    KILN_LIST(pthread_t) threads;
    size_t most_threads; /* 0 until a second thread is wanted */
    bool is_closing;
};

clkiln_batch *clkiln_batch_open(clkiln *kiln, clkiln_progress_fn *progress, void *user,
                                clkiln_error *error)
{
    if (!kiln_check_handle(kiln, error))
        return NULL;
    clkiln_batch *batch = calloc(1, sizeof *batch);
    if (!batch) {
        kiln_fail_memory(error);
        return NULL;
    }
    batch->kiln = kiln;
    batch->progress = progress;
    batch->user = user;
    batch->most_threads = (size_t)kiln->jobs;
    pthread_mutex_init(&batch->progress_lock, NULL);
    pthread_mutex_init(&batch->lock, NULL);
    kiln_condition_init(&batch->work_arrived);
    kiln_condition_init(&batch->job_finished);
    return batch;
}

static void enqueue(clkiln_batch *batch, slot *item)
{
    item->next = NULL;
    *(batch->first_queued ? &batch->last_queued->next : &batch->first_queued) = item;
    batch->last_queued = item;
    pthread_cond_signal(&batch->work_arrived);
}

/* Puts `again` back, if there is one. Returns NULL when the batch closes. */
static slot *take_next(clkiln_batch *batch, slot *again, kiln_worker *worker)
{
    pthread_mutex_lock(&batch->lock);
    if (again)
        enqueue(batch, again);
    while (!batch->first_queued && !batch->is_closing) {
        const struct timespec deadline = kiln_deadline(longest_idle_seconds);
        if (!worker->device) {
            pthread_cond_wait(&batch->work_arrived, &batch->lock);
        } else if (pthread_cond_timedwait(&batch->work_arrived, &batch->lock, &deadline) ==
                   ETIMEDOUT) {
            pthread_mutex_unlock(&batch->lock);
            kiln_worker_stop(worker);
            pthread_mutex_lock(&batch->lock);
        }
    }
    slot *item = batch->first_queued;
    if (item)
        batch->first_queued = item->next;
    pthread_mutex_unlock(&batch->lock);
    return item;
}

static void announce(clkiln_batch *batch, slot *item)
{
    pthread_mutex_lock(&batch->progress_lock);
    pthread_mutex_lock(&batch->lock);
    item->is_finished = true;
    const clkiln_progress progress = {item->index, ++batch->finished, batch->slots.count,
                                      &item->job->report};
    pthread_cond_broadcast(&batch->job_finished);
    pthread_mutex_unlock(&batch->lock);
    if (batch->progress)
        batch->progress(batch->user, &progress);
    pthread_mutex_lock(&batch->lock);
    batch->announced++;
    pthread_cond_broadcast(&batch->job_finished);
    pthread_mutex_unlock(&batch->lock);
    pthread_mutex_unlock(&batch->progress_lock);
}

/* Waiting behind other programs is no part of this one's time. */
static void discount_queueing(slot *item)
{
    if (item->added_at > 0)
        item->job->started += kiln_now() - item->added_at;
    item->added_at = 0;
}

/* A job whose key another is compiling goes to the back, so nobody waits while there is work. */
static void *run_thread(void *argument)
{
    clkiln_batch *batch = argument;
    kiln_worker worker = {.is_cancelled = &batch->is_cancelled};
    for (slot *item = NULL; (item = take_next(batch, item, &worker));) {
        discount_queueing(item);
        const double early = item->not_before - kiln_now();
        if (early > 0)
            kiln_sleep(early);
        item->job->batch_worker = &worker;
        if (!kiln_job_advance(item->job, &worker)) {
            item->not_before = kiln_now() + kiln_turn_delay(&item->job->turn);
            continue;
        }
        kiln_job_finish(item->job);
        announce(batch, item);
        item = NULL;
    }
    kiln_worker_stop(&worker);
    return NULL;
}

/* One thread for each unfinished job, as far as the device and the machine allow. */
static bool wants_thread(clkiln_batch *batch, const kiln_job *job, size_t unfinished)
{
    const size_t count = batch->threads.count;
    const size_t room = job->known && !batch->kiln->jobs ? job->known->device.most_workers : 0;
    if (!count)
        return true;
    if (count >= unfinished || (room && count >= room))
        return false;
    if (!batch->most_threads)
        batch->most_threads = (size_t)kiln_parallel_capacity("");
    return count < batch->most_threads;
}

/* False if the batch is left with no thread. */
static bool staff(clkiln_batch *batch, const kiln_job *job, size_t unfinished)
{
    if (wants_thread(batch, job, unfinished) &&
        KILN_PUSH(&batch->arena, &batch->threads, (pthread_t){0}) &&
        !kiln_thread_start(&batch->threads.items[batch->threads.count - 1], run_thread, batch))
        batch->threads.count--;
    return batch->threads.count > 0;
}

static size_t add_job(clkiln_batch *batch, kiln_job *job)
{
    pthread_mutex_lock(&batch->lock);
    const size_t index = batch->slots.count;
    slot *item = kiln_alloc(&batch->arena, sizeof *item);
    const bool ok = item && staff(batch, job, index + 1 - batch->finished) &&
                    KILN_PUSH(&batch->arena, &batch->slots, item);
    if (ok) {
        *item = (slot){.job = job, .index = index, .added_at = kiln_now()};
        enqueue(batch, item);
    }
    pthread_mutex_unlock(&batch->lock);
    return ok ? index : CLKILN_NO_INDEX;
}

size_t clkiln_batch_add(clkiln_batch *batch, clkiln_target target, const clkiln_request *request)
{
    if (!batch)
        return CLKILN_NO_INDEX;
    kiln_job *job = kiln_job_begin(batch->kiln, &target, request, 0);
    const size_t index = job ? add_job(batch, job) : CLKILN_NO_INDEX;
    if (index != CLKILN_NO_INDEX)
        return index;
    atomic_store(&batch->has_lost_programs, true);
    if (job) {
        kiln_fail_memory(&job->report.error);
        kiln_job_finish(job);
        clkiln_report_free(&job->report);
    }
    return CLKILN_NO_INDEX;
}

static kiln_job *wait_for(clkiln_batch *batch, size_t index)
{
    if (!batch)
        return NULL;
    pthread_mutex_lock(&batch->lock);
    const slot *item = index < batch->slots.count ? batch->slots.items[index] : NULL;
    while (item && !item->is_finished)
        pthread_cond_wait(&batch->job_finished, &batch->lock);
    pthread_mutex_unlock(&batch->lock);
    return item ? item->job : NULL;
}

const clkiln_report *clkiln_batch_wait(clkiln_batch *batch, size_t index)
{
    const kiln_job *job = wait_for(batch, index);
    return job ? &job->report : NULL;
}

void *kiln_batch_take(clkiln_batch *batch, size_t index, clkiln_backend backend)
{
    kiln_job *job = wait_for(batch, index);
    if (!job || !job->known || job->known->device.facts.backend != backend)
        return NULL;
    pthread_mutex_lock(&batch->lock);
    void *program = job->program;
    job->program = NULL;
    pthread_mutex_unlock(&batch->lock);
    return program;
}

clkiln_status clkiln_batch_wait_all(clkiln_batch *batch)
{
    if (!batch)
        return CLKILN_ERROR_INPUT;
    clkiln_status status = CLKILN_OK;
    pthread_mutex_lock(&batch->lock);
    while (batch->announced < batch->slots.count)
        pthread_cond_wait(&batch->job_finished, &batch->lock);
    for (size_t i = 0; i < batch->slots.count && status == CLKILN_OK; i++)
        status = batch->slots.items[i]->job->report.error.status;
    /* A program that could not even be added has not been built either. */
    if (status == CLKILN_OK && atomic_load(&batch->has_lost_programs))
        status = CLKILN_ERROR_MEMORY;
    pthread_mutex_unlock(&batch->lock);
    return status;
}

void clkiln_batch_cancel(clkiln_batch *batch)
{
    if (batch)
        atomic_store(&batch->is_cancelled, true);
}

void clkiln_batch_close(clkiln_batch *batch)
{
    if (!batch)
        return;
    clkiln_batch_cancel(batch);
    clkiln_batch_wait_all(batch);
    pthread_mutex_lock(&batch->lock);
    batch->is_closing = true;
    pthread_cond_broadcast(&batch->work_arrived);
    pthread_mutex_unlock(&batch->lock);
    for (size_t i = 0; i < batch->threads.count; i++)
        pthread_join(batch->threads.items[i], NULL);
    for (size_t i = 0; i < batch->slots.count; i++) {
        kiln_job_release_program(batch->slots.items[i]->job);
        clkiln_report_free(&batch->slots.items[i]->job->report);
    }
    pthread_cond_destroy(&batch->job_finished);
    pthread_cond_destroy(&batch->work_arrived);
    pthread_mutex_destroy(&batch->lock);
    pthread_mutex_destroy(&batch->progress_lock);
    kiln_arena_free(&batch->arena);
    free(batch);
}
