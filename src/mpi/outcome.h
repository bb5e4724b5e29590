/* All that the root rank knows of a job and its clients do not. */
#ifndef KILN_MPI_OUTCOME_H
#define KILN_MPI_OUTCOME_H

#include "pipeline/job.h"

void kiln_put_outcome(kiln_text *out, kiln_job *job);
/* The report is copied; the artifact and the task point into the input. */
void kiln_get_outcome(kiln_reader *in, kiln_job *job);

#endif
