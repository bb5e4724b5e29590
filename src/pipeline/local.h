/* The steps of a job that need its device: choosing where a task runs, and making the program. */
#ifndef KILN_PIPELINE_LOCAL_H
#define KILN_PIPELINE_LOCAL_H

#include "executor/local.h"
#include "pipeline/job.h"

typedef enum kiln_wait {
    KILN_WAITS_FOR_NOTHING, /* only kiln_job_finish() is left */
    KILN_WAITS_FOR_LOCK,
    KILN_WAITS_FOR_WORKER,
    /* Several of its parts must be compiled. Other threads may advance those for which
     * kiln_part_is_open() holds, and the job does whatever is left when it is advanced again. */
    KILN_WAITS_FOR_PARTS
} kiln_wait;

/* Takes the job as far as it can go without waiting for another thread or process. `worker` is the
 * calling thread's own. With `may_wait_for_worker`, a job whose worker would be slow to start is
 * handed back, so that a batch can give it to whichever is ready first. */
kiln_wait kiln_job_advance(kiln_job *job, kiln_worker *worker, bool may_wait_for_worker);

static inline bool kiln_part_is_open(const kiln_job *part)
{
    return part->machine.state == KILN_LOOKING_UP || part->machine.state == KILN_LOCKING;
}

/* The executor for one of the job's tasks. */
kiln_local_executor kiln_job_executor(kiln_job *job, const kiln_task *task, kiln_worker *worker);

/* Loads the job's artifact. On failure, `is_rejected` says whether the driver blames the binary. */
bool kiln_job_load(kiln_job *job, clkiln_error *error, bool *is_rejected);

/* Makes sure that the job has its program: from the binary if it can, or else from the task. */
void kiln_job_make_program(kiln_job *job);

/* What it takes to store the job's binary later. See kiln_fetch_new(). */
kiln_fetch *kiln_job_make_fetch(kiln_job *job, bool is_final);
/* Has the binary fetched in the background, if the driver can give a better one later. */
void kiln_job_schedule_fetch(kiln_job *job);

#endif
