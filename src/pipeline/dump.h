/* DUMP_INTERM_FILES: all that went into the compiler and came out, for a bug report. */
#ifndef KILN_DUMP_H
#define KILN_DUMP_H

#include "pipeline/job.h"

/* The job's report must be complete. */
void kiln_job_dump(kiln_job *job);

#endif
