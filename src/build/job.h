/* One program on its way through the pipeline:
 *
 *     request + device + environment -> snapshot -> key -> cache, else compile -> program + report
 *
 * One thread works on a job at a time. Once a step fails, the report holds the error. */
#ifndef KILN_JOB_H
#define KILN_JOB_H

#include "build/handle.h"
#include "build/recipe.h"
#include "device/vendors.h"
#include "source/render.h"
#include "worker/worker.h"

typedef struct kiln_job {
    clkiln_report report; /* first, so that freeing the report frees the job */
    kiln_arena arena;     /* holds what the report points to */
    kiln_arena scratch;   /* binaries and renderings, freed when the job finishes */
    clkiln *kiln;
    kiln_known_device *known; /* NULL when only files are inspected */
    void *context;
    kiln_worker *batch_worker; /* that of the thread which has the job; NULL outside a batch */
    bool has_awaited_worker;   /* it has gone back to its batch once, for want of a running one */
    double started;
    bool is_inspection;
    /* In a collective build: another job has the snapshot and the cache, and this one the device.
     */
    bool is_delegated;
    bool skips_lock; /* it takes turns with other threads, but not with other processes */
    bool skips_dump;

    kiln_recipe recipe;
    kiln_snapshot snapshot;
    bool has_key;
    kiln_bytes ingredients;
    kiln_hash key;
    const char *bypass; /* why no earlier compile may serve it, or NULL */
    bool uses_disk;

    kiln_turn turn;
    bool has_tried_memory;
    bool has_passed_over_entry; /* in the handle's own directory */
    size_t next_site;
    kiln_rendering rendering;
    kiln_product product; /* its log is unstaged */
    void *program;
} kiln_job;

/* Makes the recipe, which borrows from the request. `target` may be NULL. Returns NULL only when
 * there is no memory. */
kiln_job *kiln_job_plan(clkiln *kiln, const clkiln_target *target, const clkiln_request *request,
                        unsigned more_flags);
void kiln_job_read_files(kiln_job *job);
/* Both of the above; the request is not needed afterwards. */
kiln_job *kiln_job_begin(clkiln *kiln, const clkiln_target *target, const clkiln_request *request,
                         unsigned more_flags);

/* Fails a job whose target can hold no program. */
void kiln_job_require_context(kiln_job *job);

typedef enum kiln_need {
    KILN_NEED_NOTHING,
    KILN_NEED_TIME, /* another thread or process has the turn */
    KILN_NEED_PROBE,
    KILN_NEED_COMPILE
} kiln_need;

/* Takes the job as far as it can go without a compiler. With the last two needs, it has a turn. */
kiln_need kiln_job_next(kiln_job *job);

/* Takes the job as far as it can go without waiting for another thread or process. False means
 * that it has to be called again soon. `worker` is the calling thread's own. */
bool kiln_job_advance(kiln_job *job, kiln_worker *worker);

/* Completes the report, and logs what should be logged. */
void kiln_job_finish(kiln_job *job);
void kiln_job_release_program(kiln_job *job);
/* Gives a finished job to the caller as its report, or frees it. Both may be NULL. */
clkiln_status kiln_job_hand_over(kiln_job *job, clkiln_report **report);

bool kiln_job_ok(const kiln_job *job);
/* What is known of its driver. The job must have a device. */
const kiln_implementation *kiln_job_driver(const kiln_job *job);
/* Fails the job if its batch was cancelled, and returns whether it is still ok. */
bool kiln_job_may_go_on(kiln_job *job, const kiln_worker *worker);
/* Whether the compiler should run in a worker. */
bool kiln_job_is_isolated(const kiln_job *job);

/* The steps, each in a file of its own. */

bool kiln_job_try_turn(kiln_job *job, kiln_hash key);
kiln_need kiln_job_recall_warp_size(kiln_job *job);
/* Returns the warp size, or 0 on failure. */
int kiln_job_probe(kiln_job *job, kiln_worker *worker);
/* Remembers what the probe returned, and ends the turn. */
void kiln_job_keep_warp_size(kiln_job *job, int warp_size);
kiln_need kiln_job_make_key(kiln_job *job);
bool kiln_job_load(kiln_job *job, const kiln_product *product, clkiln_error *error);
/* Whether an earlier compile served it. */
bool kiln_job_load_stored(kiln_job *job);
/* Sets the report's reason. */
void kiln_job_explain_miss(kiln_job *job);
/* Keeps the product wherever it can be kept. */
void kiln_job_store(kiln_job *job, double compile_seconds);
/* How long this key once took to compile into the driver's own cache; 0 if it never did. */
double kiln_job_receipt(kiln_job *job);
const kiln_unit *kiln_job_unit(kiln_job *job);
/* Ends the job's turn as soon as the result is stored. */
void kiln_job_compile(kiln_job *job, kiln_worker *worker);
/* Whether the compile failed for a missing file, and is now to be tried again with the compiler
 * left to find it. */
bool kiln_job_admit_missing_files(kiln_job *job);
/* Unstages the compiler's log, stores the product and ends the turn. */
void kiln_job_keep_product(kiln_job *job, double compile_seconds);
/* Makes the program from a product that another process compiled, or else from the unit. */
void kiln_job_bring_in(kiln_job *job);
/* Fills the parts of the report that need the snapshot: log, diagnostics, files and root. */
void kiln_job_report_sources(kiln_job *job);
void kiln_job_dump(kiln_job *job);

/* Whether `worker` now runs with that device open. If not, and it was not cancelled, later builds
 * for the device do not try again. */
bool kiln_start_worker(clkiln *kiln, kiln_known_device *known, kiln_worker *worker,
                       kiln_arena *arena);
bool kiln_may_use_workers(const clkiln *kiln, const kiln_known_device *known);

#endif
