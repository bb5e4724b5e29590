/* One request on its way to a program:
 *
 *     request -> recipe -> snapshot -> [probe task] -> key -> compile task -> program and report
 *
 * A linked program has such a job for each part, and its key is made of theirs. Only if that misses
 * are the parts' objects fetched or compiled, and then it has a link task.
 *
 * All tasks go through the one state machine. A job does not choose their executor, and does not
 * load the artifact: local.h does that for this process, and mpi/ for other ranks. One thread works
 * on a job at a time. Once a step fails, the report holds the error. */
#ifndef KILN_JOB_H
#define KILN_JOB_H

#include "pipeline/job_data.h"

/* Makes the recipe, which borrows from the request until the files are read. `target` and `shared`
 * may be NULL. Returns NULL only when there is no memory. */
kiln_job *kiln_job_plan(clkiln *kiln, const clkiln_target *target, const clkiln_request *request,
                        kiln_job_kind kind, kiln_shared_texts *shared);
void kiln_job_read_files(kiln_job *job);
/* Whether it is a verbatim build that must compile in another working directory. */
bool kiln_job_needs_worker(const kiln_job *job);
/* Whether the caller has asked that a crash of the compiler only fail the build. */
bool kiln_job_wants_isolation(const kiln_job *job);
/* Whether this process must not repeat a worker's build. Drivers trust a module, so one with damage
 * may pass once and crash them the next time. */
bool kiln_job_keeps_spirv_out(const kiln_job *job);

/* These two take the job as far as it can go by itself, and return what it needs next:
 *
 *   KILN_LOCKING   to be called again soon
 *   KILN_MISSED    kiln_job_execute() for kiln_job_active()
 *   KILN_HIT         to have its artifact loaded, or else kiln_job_refuse()
 *   KILN_DONE      nothing
 *
 * The first goes no further than the key, and never returns KILN_HIT. */
kiln_state kiln_job_make_key(kiln_job *job);
kiln_state kiln_job_step(kiln_job *job);

void kiln_job_execute(kiln_job *job, kiln_executor *executor);
/* Loading the artifact failed with `error`. Unless `is_rejected`, the entry is not at fault. */
void kiln_job_refuse(kiln_job *job, const clkiln_error *error, bool is_rejected);

/* The task of the present phase. It is made on first use, as a hit does not need it. */
const kiln_task *kiln_job_task(kiln_job *job);
/* Makes that task, and fails the job if memory has run out. */
bool kiln_job_make_task(kiln_job *job);

/* Writes the files of DUMP_INTERM_FILES. The job's report must be complete. */
void kiln_job_dump(kiln_job *job);

/* Frees what only the steps need; and then what the report points to as well. */
void kiln_job_free_scratch(kiln_job *job);
void kiln_job_free_members(kiln_job *job);
/* `job` may be NULL. */
void kiln_job_free(kiln_job *job);

#endif
