/* Building one program on the caller's thread. */
#include "build/job.h"

#include "base/system.h"

static void run(kiln_job *job)
{
    kiln_worker worker = {0};
    while (!kiln_job_advance(job, &worker))
        kiln_sleep(kiln_turn_delay(&job->turn));
    kiln_worker_stop(&worker);
    kiln_job_finish(job);
}

void *kiln_build_program(clkiln *kiln, clkiln_target target, const clkiln_request *request,
                         clkiln_report **report)
{
    kiln_job *job = kiln_job_begin(kiln, &target, request, 0);
    if (job) {
        kiln_job_require_context(job);
        run(job);
    }
    void *program = job ? job->program : NULL;
    kiln_job_hand_over(job, report);
    return program;
}

clkiln_status clkiln_warm(clkiln *kiln, clkiln_target target, const clkiln_request *request,
                          clkiln_report **report)
{
    kiln_job *job = kiln_job_begin(kiln, &target, request, CLKILN_WARM);
    if (job) {
        run(job);
        kiln_job_release_program(job);
    }
    return kiln_job_hand_over(job, report);
}

clkiln_status clkiln_inspect(clkiln *kiln, const clkiln_target *target,
                             const clkiln_request *request, clkiln_report **report)
{
    kiln_job *job = kiln_job_begin(kiln, target, request, 0);
    if (job) {
        job->is_inspection = true;
        run(job);
    }
    return kiln_job_hand_over(job, report);
}
