/* The small records that are kept beside programs: what went into each one's last compile, and a
 * marker for each key that only the driver's own cache has. */
#ifndef KILN_HISTORY_H
#define KILN_HISTORY_H

#include "pipeline/job_data.h"

/* Call it after each compile that succeeds. */
void kiln_history_record(kiln_job *job, const kiln_artifact *artifact);

const char *kiln_history_explain_miss(kiln_job *job);

/* The seconds that this key once took to compile into the driver's own cache; 0 if it never did. */
double kiln_history_driver_cache_seconds(kiln_job *job);

#endif
