/* Many programs at once, compiled in parallel while the caller goes on. A compiler crash fails only
 * its own program. Every function but clkiln_batch_close() is thread-safe. */
#ifndef CLKILN_BATCH_H
#define CLKILN_BATCH_H

#include <clkiln/report.h>

typedef struct clkiln_batch clkiln_batch;

typedef struct clkiln_progress {
    size_t index; /* the program that has just finished */
    size_t finished;
    size_t submitted;
    const clkiln_report *report; /* the batch's */
} clkiln_progress;

/* Called once for each program, from one of the batch's threads, one call at a time. It may add
 * to the batch or cancel it, and may take the program that finished, but must wait for no other. */
typedef void clkiln_progress_fn(void *user, const clkiln_progress *progress);

/* `progress` may be NULL. Returns NULL on failure. */
CLKILN_API clkiln_batch *clkiln_batch_open(clkiln *kiln, clkiln_progress_fn *progress, void *user,
                                           clkiln_error *error);

#define CLKILN_NO_INDEX SIZE_MAX

/* Reads the request's files and returns the program's index, counted from 0. A bad request is a
 * failed program; CLKILN_NO_INDEX means that there was no memory or thread to record even that. */
CLKILN_API size_t clkiln_batch_add(clkiln_batch *batch, clkiln_target target,
                                   const clkiln_request *request);

/* Waits for one program. The report belongs to the batch. NULL if there is no such index. */
CLKILN_API const clkiln_report *clkiln_batch_wait(clkiln_batch *batch, size_t index);

/* Waits for all that were added, and for their progress calls. Returns the status of the first
 * that failed, or CLKILN_OK. */
CLKILN_API clkiln_status clkiln_batch_wait_all(clkiln_batch *batch);

/* Fails every unfinished program, and any added later, with CLKILN_ERROR_CANCELLED. Workers stop at
 * once; a compile inside this process runs to its end. Does not wait. */
CLKILN_API void clkiln_batch_cancel(clkiln_batch *batch);

/* Cancels, waits, and frees the reports and every program that was not taken. Takes NULL. */
CLKILN_API void clkiln_batch_close(clkiln_batch *batch);

#endif
