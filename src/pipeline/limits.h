/* Comparing what a job's kernels use with its request's limits. */
#ifndef KILN_LIMITS_H
#define KILN_LIMITS_H

#include "pipeline/job_data.h"

/* Fails the job if a kernel is above a limit, and adds a diagnostic for each such figure. */
void kiln_job_check_limits(kiln_job *job);
/* Adds a note for each limit on a figure that the report's resources lack. */
void kiln_job_note_unchecked_limits(kiln_job *job);

#endif
