/* Describes a job's program for `clkiln run --record`. What is copied goes into `arena`. */
#ifndef KILN_JOURNAL_PROGRAM_H
#define KILN_JOURNAL_PROGRAM_H

#include "base/journal_format.h"
#include "pipeline/job_data.h"

/* Copies the request of a job that was planned without an error, with the handle's settings. */
void kiln_record_request(kiln_recorded_program *program, const kiln_job *job,
                         const clkiln_request *request, kiln_arena *arena);
/* Adds the files of the job's complete report, and borrows them. */
void kiln_record_sources(kiln_recorded_program *program, const kiln_job *job, kiln_arena *arena);

#endif
