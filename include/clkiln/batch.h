/* A batch builds many programs in parallel while the caller does other work. Programs that are not
 * in the cache compile in worker processes, for both OpenCL and CUDA, so a compiler crash fails
 * only its own program. Every function except clkiln_batch_close() is thread-safe.
 *
 * In a forked child, waiting on an inherited batch fails, and closing it does nothing. */
#ifndef CLKILN_BATCH_H
#define CLKILN_BATCH_H

#include <clkiln/report.h>

typedef struct clkiln_batch clkiln_batch;

typedef struct clkiln_progress {
    size_t index; /* the program that has just finished */
    size_t finished;
    size_t submitted;
    const clkiln_report *report; /* it belongs to the batch */
} clkiln_progress;

/* The batch's threads call this once for each program, one call at a time. It may add to the batch,
 * cancel it, or take the program that has finished. It must not wait for another program. */
typedef void clkiln_progress_fn(void *user, const clkiln_progress *progress);

/* `progress` may be NULL. Returns NULL on failure. */
CLKILN_API clkiln_batch *clkiln_batch_open(clkiln *kiln, clkiln_progress_fn *progress, void *user,
                                           clkiln_error *error);

#define CLKILN_NO_INDEX SIZE_MAX

/* Reads the request's files and returns the program's index, counted from 0. A bad request gets an
 * index too, and its report has the error. Returns CLKILN_NO_INDEX only if memory or threads ran
 * out. */
CLKILN_API size_t clkiln_batch_add(clkiln_batch *batch, clkiln_target target,
                                   const clkiln_request *request);

/* Waits for one program and returns its report, which belongs to the batch. Returns NULL if there
 * is no such index. */
CLKILN_API const clkiln_report *clkiln_batch_wait(clkiln_batch *batch, size_t index);

/* Waits for every program added so far, and for their progress calls. Returns the status of the
 * first program that failed, or CLKILN_OK. */
CLKILN_API clkiln_status clkiln_batch_wait_all(clkiln_batch *batch);

/* Fails every unfinished program, and any added later, with CLKILN_ERROR_CANCELLED. Workers stop at
 * once, but a compile inside this process runs to its end. This function does not wait. */
CLKILN_API void clkiln_batch_cancel(clkiln_batch *batch);

/* Cancels the batch and waits for it to stop. Then it frees the reports, and every program that was
 * not taken. `batch` may be NULL. */
CLKILN_API void clkiln_batch_close(clkiln_batch *batch);

#endif
