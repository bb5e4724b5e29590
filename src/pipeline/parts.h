/* What the job of a linked program takes from the jobs of its parts. */
#ifndef KILN_PARTS_H
#define KILN_PARTS_H

#include "pipeline/job_data.h"

/* Makes a job for each part, and reads its files. */
void kiln_parts_open(kiln_job *job);
/* Takes over the parts' files and warp size. If a part has failed, so does the job. */
void kiln_parts_gather(kiln_job *job);

/* For the next two, each part must have its key. */
kiln_bytes kiln_parts_ingredients(kiln_job *job);
const char *kiln_parts_why_uncacheable(const kiln_job *job);

/* For these two, each part must have finished. */
const char *kiln_parts_explain_miss(kiln_job *job);
kiln_bytes kiln_parts_log(kiln_job *job, kiln_bytes link_log);

#endif
