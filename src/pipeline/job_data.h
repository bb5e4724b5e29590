/* What a job holds. job.h takes it through its steps. */
#ifndef KILN_JOB_DATA_H
#define KILN_JOB_DATA_H

#include "pipeline/machine.h"
#include "pipeline/recipe.h"

#include <clkiln/report.h>

typedef enum kiln_job_kind {
    KILN_JOB_BUILD,
    KILN_JOB_WARM,
    KILN_JOB_INSPECT, /* ends once it has its key */
    KILN_JOB_IN_BATCH,
    KILN_JOB_COLLECTIVE
} kiln_job_kind;

typedef enum kiln_job_phase { KILN_PLANNED, KILN_PROBING, KILN_KEYED } kiln_job_phase;

typedef struct kiln_job {
    clkiln_report report; /* first, so that freeing the report frees the job */
    kiln_arena arena;     /* holds what the report points to */
    kiln_arena scratch;   /* binaries and renderings, freed when the job finishes */
    clkiln *kiln;
    kiln_job_kind kind;
    kiln_job_phase phase;
    double started;
    kiln_device *device; /* NULL when only files are inspected, or another rank has it */
    void *context;

    kiln_recipe recipe;
    kiln_snapshot snapshot;
    kiln_bytes ingredients;
    kiln_hash key;
    const char *uncacheable; /* why no other compile may stand in for this one, or NULL */

    kiln_machine machine;
    kiln_rendering rendering;
    kiln_task task;         /* see kiln_job_task() */
    kiln_artifact artifact; /* its log has the user's names and lines */
    void *program;
    struct kiln_journal_notes *journal; /* NULL unless `clkiln run` wants to know of this job */
} kiln_job;

static inline bool kiln_job_ok(const kiln_job *job)
{
    return job->report.error.status == CLKILN_OK;
}

#endif
