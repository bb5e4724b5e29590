/* The end of a job: its report, and what the caller and the environment want logged. */
#ifndef KILN_PIPELINE_REPORT_H
#define KILN_PIPELINE_REPORT_H

#include "pipeline/job.h"

/* Fills the parts of the report that need the snapshot: log, diagnostics, files and root. */
void kiln_job_report_sources(kiln_job *job);

/* Completes the report, logs it, and frees all that the report does not need. */
void kiln_job_finish(kiln_job *job);

/* Gives a finished job's program and report to the caller, and frees those that it has no place
 * for. Each argument may be NULL. */
clkiln_status kiln_job_hand_over(kiln_job *job, void **program, clkiln_report **report);

#endif
