/* A handle's worker processes. The pool is thread-safe; one thread uses a worker at a time. */
#ifndef KILN_POOL_H
#define KILN_POOL_H

#include "base/logger.h"
#include "os/process.h"
#include "runtime/runtime.h"

typedef struct kiln_pool {
    bool is_enabled;
    int size;               /* compiles at once; 0 for as many as the machine allows */
    const char *executable; /* the caller's choice, or NULL */
    const char *own_path;   /* of the library, or NULL */
    const kiln_environment *environment;
    kiln_logger *logger;
    atomic_bool has_swept_stages;
} kiln_pool;

/* Set the first three members and zero the rest. The process starts when it is first needed. */
typedef struct kiln_worker {
    const atomic_bool *is_cancelled; /* or NULL */
    const atomic_int *outlook;       /* a kiln_outlook that its batch keeps current, or NULL */
    bool is_idle;                    /* it runs only when nothing else wants the CPU */
    const kiln_device *device;       /* NULL when it is not running */
    kiln_process process;
} kiln_worker;

/* The worker executable that belongs to the library at `own_path`, or NULL if there is none. */
const char *kiln_worker_find(kiln_arena *arena, const char *own_path);

/* `environment` and `logger` must outlive the pool. */
void kiln_pool_init(kiln_pool *pool, kiln_arena *arena, const clkiln_options *options,
                    const kiln_environment *environment, kiln_logger *logger);

bool kiln_pool_serves(const kiln_pool *pool, const kiln_device *device);

/* Returns whether `worker` now runs with that device open. If not, it logs why. */
bool kiln_pool_start_worker(kiln_pool *pool, kiln_device *device, kiln_worker *worker);
/* As kiln_execute(), without a live program. A `timeout` of 0 is no limit. After a crash, a
 * time-out or a cancellation the worker has stopped. */
bool kiln_worker_execute(kiln_worker *worker, const kiln_task *task, double timeout,
                         kiln_arena *arena, kiln_artifact *artifact, clkiln_error *error);

/* Fails if its work has been cancelled. */
bool kiln_worker_may_go_on(const kiln_worker *worker, clkiln_error *error);

/* `worker` need not be running. */
void kiln_worker_stop(kiln_worker *worker);

#endif
