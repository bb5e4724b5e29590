/* A batch is a queue of jobs and a few threads, each with a worker process of its own. */
#ifndef KILN_BATCH_H
#define KILN_BATCH_H

#include "pipeline/job.h"

#include <clkiln/batch.h>

typedef struct batch_slot {
    kiln_job *job;
    size_t index;
    bool is_finished;
    bool has_waited_for_worker;
    double added_at;          /* 0 once a thread has taken it */
    double not_before;        /* when it is worth trying again */
    struct batch_slot *whole; /* that this is a part of, or NULL; a part is not in `slots` */
    size_t unfinished_parts;
    struct batch_slot *next;
} batch_slot;

typedef struct batch_queue {
    batch_slot *first;
    batch_slot *last;
} batch_queue;

struct clkiln_batch {
    clkiln *kiln;
    long process; /* the one that has its threads */
    clkiln_progress_fn *progress;
    void *user;
    kiln_shared_texts texts;
    atomic_bool is_cancelled;
    atomic_bool has_lost_programs;
    atomic_int outlook;       /* a kiln_outlook */
    kiln_mutex progress_lock; /* taken before `lock` */

    kiln_mutex lock; /* guards the rest */
    kiln_condition work_arrived;
    kiln_condition job_finished;
    kiln_arena arena;
    KILN_LIST(batch_slot *) slots;
    batch_queue for_anyone;
    batch_queue for_workers; /* for a thread whose worker is running */
    int starting_workers;
    size_t unfinished_parts;
    size_t finished;
    size_t announced; /* their progress calls have returned */
    KILN_LIST(kiln_thread) threads;
    size_t most_threads;   /* 0 until a second thread is wanted */
    kiln_hash latest_file; /* the name of the main source that was added last */
    bool has_variants;
    bool is_closing;
};

/* Returns the job's index, or CLKILN_NO_INDEX if there is no memory or no thread for it. */
size_t kiln_batch_add_job(clkiln_batch *batch, kiln_job *job);

#endif
