/* Tells the journal of `clkiln run` about a job, if there is a journal. It never fails the job. */
#ifndef KILN_JOURNAL_JOB_H
#define KILN_JOURNAL_JOB_H

#include "pipeline/job_data.h"

/* The first is for a job that has been planned, and the second for one whose report is complete. */
void kiln_journal_begin(kiln_job *job, const clkiln_request *request);
void kiln_journal_end(kiln_job *job);

#endif
