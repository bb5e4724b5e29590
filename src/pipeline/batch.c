/* Which of a batch's threads takes which job, and when it starts or stops its worker. */
#include "pipeline/batch.h"

#include "os/clock.h"
#include "os/machine.h"
#include "pipeline/local.h"
#include "pipeline/report.h"

/* An idle worker holds a context, which on a GPU is hundreds of megabytes. */
static const double longest_idle_seconds = 1;

static size_t count_unfinished(const clkiln_batch *batch)
{
    return batch->slots.count - batch->finished + batch->unfinished_parts;
}

/* With two programs for each thread, precompiling their headers costs more than it saves. */
static void update_outlook(clkiln_batch *batch)
{
    atomic_store(&batch->outlook, count_unfinished(batch) <= 2 * batch->threads.count
                                      ? KILN_OUTLOOK_LITTLE
                                  : batch->has_variants ? KILN_OUTLOOK_VARIANTS
                                                        : KILN_OUTLOOK_UNKNOWN);
}

static void enqueue(clkiln_batch *batch, batch_slot *item, bool for_worker)
{
    batch_queue *line = for_worker ? &batch->for_workers : &batch->for_anyone;
    item->has_waited_for_worker |= for_worker;
    item->next = NULL;
    *(line->first ? &line->last->next : &line->first) = item;
    line->last = item;
    update_outlook(batch);
    /* Only some threads can take a job that needs a worker, so all are woken. */
    if (for_worker)
        kiln_condition_broadcast(&batch->work_arrived);
    else
        kiln_condition_signal(&batch->work_arrived);
}

static batch_slot *dequeue(batch_queue *line)
{
    batch_slot *item = line->first;
    if (item)
        line->first = item->next;
    return item;
}

/* These two release the lock while they wait. */

static void start_worker(clkiln_batch *batch, kiln_worker *worker)
{
    kiln_device *device = batch->for_workers.first->job->device;
    batch->starting_workers++;
    kiln_mutex_unlock(&batch->lock);
    if (!atomic_load(&batch->is_cancelled))
        kiln_pool_start_worker(&batch->kiln->pool, device, worker);
    kiln_mutex_lock(&batch->lock);
    batch->starting_workers--;
    kiln_condition_broadcast(&batch->work_arrived);
}

static void wait_for_work(clkiln_batch *batch, kiln_worker *worker)
{
    if (!worker->device) {
        kiln_condition_wait(&batch->work_arrived, &batch->lock);
    } else if (!kiln_condition_wait_for(&batch->work_arrived, &batch->lock, longest_idle_seconds)) {
        kiln_mutex_unlock(&batch->lock);
        kiln_worker_stop(worker);
        kiln_mutex_lock(&batch->lock);
    }
}

/* Two workers can overlap the parallel part of their start; more would only delay the first. */
static bool may_start_worker(const clkiln_batch *batch)
{
    const batch_slot *waiting = batch->for_workers.first;
    return waiting && batch->starting_workers < (waiting->next ? 2 : 1);
}

/* Returns NULL when the batch closes. */
static batch_slot *take_next(clkiln_batch *batch, kiln_worker *worker)
{
    kiln_mutex_lock(&batch->lock);
    batch_slot *item = NULL;
    while (!item && !batch->is_closing) {
        if (batch->for_workers.first && worker->device) {
            item = dequeue(&batch->for_workers);
        } else if (may_start_worker(batch)) {
            start_worker(batch, worker);
            /* If the worker did not start, the job compiles in this process. */
            item = dequeue(&batch->for_workers);
        } else if (!(item = dequeue(&batch->for_anyone))) {
            wait_for_work(batch, worker);
        }
    }
    update_outlook(batch);
    kiln_mutex_unlock(&batch->lock);
    return item;
}

static void announce(clkiln_batch *batch, batch_slot *item)
{
    kiln_mutex_lock(&batch->progress_lock);
    kiln_mutex_lock(&batch->lock);
    item->is_finished = true;
    const clkiln_progress progress = {item->index, ++batch->finished, batch->slots.count,
                                      &item->job->report};
    kiln_condition_broadcast(&batch->job_finished);
    kiln_mutex_unlock(&batch->lock);
    if (batch->progress)
        batch->progress(batch->user, &progress);
    kiln_mutex_lock(&batch->lock);
    batch->announced++;
    kiln_condition_broadcast(&batch->job_finished);
    kiln_mutex_unlock(&batch->lock);
    kiln_mutex_unlock(&batch->progress_lock);
}

/* Waiting behind other programs is not part of this one's build time. */
static void discount_queueing(batch_slot *item)
{
    if (item->added_at > 0)
        item->job->started += kiln_now() - item->added_at;
    item->added_at = 0;
}

/* Finishes the job, unless it has to wait. */
static kiln_wait work_on(batch_slot *item, kiln_worker *worker)
{
    kiln_job *job = item->job;
    const bool may_use_driver = kiln_exit_guard_enter();
    if (!may_use_driver)
        kiln_fail(&job->report.error, CLKILN_ERROR_CANCELLED, "cancelled: the process is exiting");
    const kiln_wait wait = kiln_job_advance(job, worker, !item->has_waited_for_worker);
    if (wait == KILN_WAITS_FOR_NOTHING && !job->is_part)
        kiln_job_finish(job);
    if (may_use_driver)
        kiln_exit_guard_leave();
    return wait;
}

/* One thread for each unfinished job, as far as the device and the machine allow. */
static bool wants_thread(clkiln_batch *batch, const kiln_job *job, size_t unfinished)
{
    const size_t count = batch->threads.count;
    const size_t room = job->device && !batch->kiln->pool.size ? job->device->most_workers : 0;
    if (!count)
        return true;
    if (count >= unfinished || (room && count >= room))
        return false;
    if (!batch->most_threads)
        batch->most_threads = (size_t)kiln_parallel_capacity("");
    return count < batch->most_threads;
}

static void *run_thread(void *argument);

/* `more` counts jobs that the batch does not know yet. */
static void add_thread_if_wanted(clkiln_batch *batch, const kiln_job *job, size_t more)
{
    if (wants_thread(batch, job, count_unfinished(batch) + more) &&
        KILN_PUSH(&batch->arena, &batch->threads, (kiln_thread){0}) &&
        !kiln_thread_start(&batch->threads.items[batch->threads.count - 1], run_thread, batch))
        batch->threads.count--;
}

/* The linked program is queued again when the last of its parts has finished. */
static void share_parts(clkiln_batch *batch, batch_slot *whole)
{
    for (size_t i = 0; i < whole->job->parts.count; i++) {
        kiln_job *part = whole->job->parts.items[i];
        batch_slot *item = kiln_part_is_open(part) ? kiln_alloc(&batch->arena, sizeof *item) : NULL;
        if (!item)
            continue;
        *item = (batch_slot){.job = part, .whole = whole};
        add_thread_if_wanted(batch, part, 0);
        whole->unfinished_parts++;
        batch->unfinished_parts++;
        enqueue(batch, item, false);
    }
}

static void queue_what_follows(clkiln_batch *batch, batch_slot *item, kiln_wait wait)
{
    kiln_mutex_lock(&batch->lock);
    if (wait == KILN_WAITS_FOR_PARTS) {
        share_parts(batch, item);
    } else if (wait == KILN_WAITS_FOR_NOTHING) {
        item = item->whole;
        item->unfinished_parts--;
        batch->unfinished_parts--;
    } else {
        item->not_before = kiln_now() + kiln_lock_delay(&kiln_job_active(item->job)->machine.lock);
    }
    if (!item->unfinished_parts)
        enqueue(batch, item, wait == KILN_WAITS_FOR_WORKER);
    kiln_mutex_unlock(&batch->lock);
}

/* A job that has to wait goes to the back, so no thread waits while there is work. */
static void *run_thread(void *argument)
{
    clkiln_batch *batch = argument;
    kiln_worker worker = {.is_cancelled = &batch->is_cancelled, .outlook = &batch->outlook};
    for (batch_slot *item = NULL; (item = take_next(batch, &worker));) {
        discount_queueing(item);
        const double early = item->not_before - kiln_now();
        if (early > 0)
            kiln_sleep(early);
        const kiln_wait wait = work_on(item, &worker);
        if (wait == KILN_WAITS_FOR_NOTHING && !item->whole)
            announce(batch, item);
        else
            queue_what_follows(batch, item, wait);
    }
    kiln_worker_stop(&worker);
    return NULL;
}

static void note_file(clkiln_batch *batch, const kiln_job *job)
{
    const kiln_node *main = job->snapshot.parts[KILN_PART_MAIN];
    if (!main)
        return;
    const kiln_hash file = kiln_hash_of(kiln_bytes_of(main->file->name));
    batch->has_variants |= kiln_hash_equal(file, batch->latest_file);
    batch->latest_file = file;
}

size_t kiln_batch_add_job(clkiln_batch *batch, kiln_job *job)
{
    kiln_mutex_lock(&batch->lock);
    const size_t index = batch->slots.count;
    batch_slot *item = kiln_alloc(&batch->arena, sizeof *item);
    if (item)
        add_thread_if_wanted(batch, job, 1);
    const bool ok = item && batch->threads.count && KILN_PUSH(&batch->arena, &batch->slots, item);
    if (ok) {
        *item = (batch_slot){.job = job, .index = index, .added_at = kiln_now()};
        note_file(batch, job);
        enqueue(batch, item, false);
    }
    kiln_mutex_unlock(&batch->lock);
    return ok ? index : CLKILN_NO_INDEX;
}
