/* Building one program on the caller's thread. */
#include "api/build.h"

#include "os/clock.h"
#include "pipeline/local.h"
#include "pipeline/report.h"

static clkiln_status run(kiln_job *job, void **program, clkiln_report **report)
{
    if (job) {
        kiln_worker worker = {0};
        kiln_job_read_files(job);
        while (kiln_job_advance(job, &worker, false) != KILN_WAITS_FOR_NOTHING)
            kiln_sleep(kiln_lock_delay(&job->machine.lock));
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
