/* A program that has been built, but whose binary is not stored yet, or not in its fastest form. */
#ifndef KILN_FETCH_H
#define KILN_FETCH_H

#include "cache/cache.h"
#include "executor/local.h"

typedef struct kiln_fetch {
    struct kiln_fetch *next;
    kiln_device *device;
    kiln_hash key;
    bool is_final; /* it stores the fastest form, in place of any entry */
    size_t size;
    char encoded[]; /* what the build gave, then the task */
} kiln_fetch;

/* Copies the task, and the parts of `built` that a later compile would not repeat. The caller frees
 * the result, which is NULL without memory. */
kiln_fetch *kiln_fetch_new(kiln_device *device, const kiln_task *task, const kiln_artifact *built,
                           bool is_final);

/* Has `executor` produce the binary, and stores it. Does nothing if another process is at it. */
void kiln_fetch_run(const kiln_fetch *fetch, kiln_cache *cache, kiln_executor *executor,
                    clkiln_error *error);
/* The executor that makes a binary in `worker` or in this process. */
kiln_local_executor kiln_fetch_executor(kiln_device *device, kiln_pool *pool, kiln_worker *worker,
                                        kiln_placement placement);

#endif
