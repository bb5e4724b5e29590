/* The host's end of one worker process. One thread uses it at a time. */
#ifndef KILN_WORKER_H
#define KILN_WORKER_H

#include "os/process.h"
#include "runtime/runtime.h"

#include <stdatomic.h>

/* Set the first two members and zero the rest. The process starts when it is first needed. */
typedef struct kiln_worker {
    const atomic_bool *is_cancelled; /* or NULL */
    bool is_idle;                    /* it runs only when nothing else wants the CPU */
    const kiln_device *device;       /* NULL when it is not running */
    kiln_process process;
} kiln_worker;

/* The worker executable that belongs to the library at `own_path`, or NULL if there is none. */
const char *kiln_worker_find(kiln_arena *arena, const char *own_path);

/* Whether it is running, with `device` or an identical one open. */
bool kiln_worker_can_serve(const kiln_worker *worker, const kiln_device *device);

/* Starts a new process, in place of the one that may be running. A NULL `executable` fails. */
bool kiln_worker_start(kiln_worker *worker, const char *executable, const kiln_device *device,
                       kiln_arena *arena, clkiln_error *error);

/* As kiln_execute(), without a live program. A `timeout` of 0 is no limit. After a crash, a
 * time-out or a cancellation the worker has stopped. */
bool kiln_worker_execute(kiln_worker *worker, const kiln_task *task, double timeout,
                         kiln_arena *arena, kiln_artifact *artifact, clkiln_error *error);

/* Fails if its work has been cancelled. */
bool kiln_worker_may_go_on(const kiln_worker *worker, clkiln_error *error);

/* `worker` need not be running. */
void kiln_worker_stop(kiln_worker *worker);

#endif
