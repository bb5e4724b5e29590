/* The executor on this machine. It stages a task's files, and then runs the task in a worker or in
 * this process. One thread uses it at a time. */
#ifndef KILN_LOCAL_EXECUTOR_H
#define KILN_LOCAL_EXECUTOR_H

#include "executor/executor.h"
#include "executor/pool.h"

typedef enum kiln_placement {
    KILN_IN_PROCESS,
    KILN_IN_WORKER_IF_POSSIBLE,
    KILN_IN_WORKER_ONLY
} kiln_placement;

typedef struct kiln_local_executor {
    kiln_executor base;
    kiln_placement placement;
    kiln_pool *pool;
    kiln_worker *worker; /* the calling thread's own */
    kiln_device *device;
    void *context;    /* for a compile in this process; with NULL it makes no live program */
    const char *name; /* of the program, for messages */
} kiln_local_executor;

/* The `run` of a kiln_local_executor. */
bool kiln_run_locally(kiln_executor *executor, const kiln_task *task, kiln_arena *arena,
                      kiln_artifact *artifact, clkiln_error *error);

#endif
