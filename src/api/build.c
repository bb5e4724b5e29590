/* Building one program on the caller's thread. */
#include "api/build.h"

#include "os/clock.h"
#include "pipeline/batch.h"
#include "pipeline/local.h"
#include "pipeline/report.h"

static void advance_to_end(kiln_job *job, kiln_worker *worker);

/* This thread compiles the first, while the workers start. */
static void compile_parts(kiln_job *job, kiln_worker *worker)
{
    clkiln_batch *batch = clkiln_batch_open(job->kiln, NULL, NULL, NULL);
    kiln_job *first = NULL;
    if (batch && batch->most_threads)
        batch->most_threads--;
    for (size_t i = 0; batch && i < job->parts.count; i++) {
        kiln_job *part = job->parts.items[i];
        if (kiln_part_is_open(part) && first) {
            part->kind = KILN_JOB_IN_BATCH;
            kiln_batch_add_job(batch, part);
        } else if (kiln_part_is_open(part)) {
            first = part;
        }
    }
    if (first)
        advance_to_end(first, worker);
    clkiln_batch_wait_all(batch);
    clkiln_batch_close(batch);
}

static void advance_to_end(kiln_job *job, kiln_worker *worker)
{
    for (kiln_wait wait; (wait = kiln_job_advance(job, worker, false)) != KILN_WAITS_FOR_NOTHING;)
        if (wait == KILN_WAITS_FOR_PARTS)
            compile_parts(job, worker);
        else
            kiln_sleep(kiln_lock_delay(&kiln_job_active(job)->machine.lock));
}

static clkiln_status run(kiln_job *job, void **program, clkiln_report **report)
{
    if (job) {
        kiln_worker worker = {0};
        kiln_job_read_files(job);
        advance_to_end(job, &worker);
        kiln_worker_stop(&worker);
        kiln_job_finish(job);
    }
    return kiln_job_hand_over(job, program, report);
}

void *kiln_build_program(clkiln *kiln, clkiln_target target, const clkiln_request *request,
                         clkiln_report **report)
{
    void *program = NULL;
    run(kiln_job_plan(kiln, &target, request, KILN_JOB_BUILD, NULL), &program, report);
    return program;
}

clkiln_status clkiln_warm(clkiln *kiln, clkiln_target target, const clkiln_request *request,
                          clkiln_report **report)
{
    return run(kiln_job_plan(kiln, &target, request, KILN_JOB_WARM, NULL), NULL, report);
}

clkiln_status clkiln_inspect(clkiln *kiln, const clkiln_target *target,
                             const clkiln_request *request, clkiln_report **report)
{
    return run(kiln_job_plan(kiln, target, request, KILN_JOB_INSPECT, NULL), NULL, report);
}

void clkiln_report_free(clkiln_report *report)
{
    kiln_job_free((kiln_job *)report);
}
