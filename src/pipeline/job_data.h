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

typedef enum kiln_parts_state {
    KILN_PARTS_UNWANTED, /* the linked program has not missed */
    KILN_PARTS_WANTED,
    KILN_PARTS_SHARED_OUT, /* other threads have had their chance at them */
    KILN_PARTS_READY
} kiln_parts_state;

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
    bool is_all_spirv; /* a rank that has no snapshot knows this too */
    kiln_bytes ingredients;
    kiln_hash key;
    const char *uncacheable; /* why no other compile may stand in for this one, or NULL */

    kiln_machine machine;
    kiln_rendering rendering;
    kiln_task task;         /* see kiln_job_task() */
    kiln_artifact artifact; /* its log has the user's names and lines */
    void *program;

    /* A linked program has a job for each part. Its own snapshot only lists their files. */
    KILN_LIST(struct kiln_job *) parts;
    kiln_parts_state parts_state;
    struct kiln_job *active_part; /* see kiln_job_active() */
    bool is_part;

    struct kiln_journal_notes *journal; /* NULL unless `clkiln run` wants to know of this job */
} kiln_job;

static inline bool kiln_job_ok(const kiln_job *job)
{
    return job->report.error.status == CLKILN_OK;
}

/* The job whose state machine the last step stopped at: one of its parts, or else itself. */
static inline kiln_job *kiln_job_active(kiln_job *job)
{
    return job->active_part ? job->active_part : job;
}

#endif
