/* Fetches and stores the binaries that a build does not wait for, because its driver (PoCL) is slow
 * to give them. Thread-safe.
 *
 * An ordinary fetch runs on an idle worker, once the handle has built nothing for a second. A final
 * one runs when the handle closes or the process exits. Its binary then holds the code that the
 * driver has specialised for the application's launches, and replaces the stored one. */
#ifndef KILN_BACKGROUND_H
#define KILN_BACKGROUND_H

#include "base/map.h"
#include "executor/pool.h"
#include "os/exit.h"
#include "pipeline/fetch.h"

typedef struct kiln_background {
    kiln_cache *cache;
    kiln_pool *pool;
    atomic_bool is_closing;
    kiln_exit_hook exit_hook;
    kiln_mutex lock; /* guards the rest */
    kiln_condition changed;
    kiln_thread thread;
    long thread_process; /* 0 until the thread starts */
    size_t running_builds;
    double quiet_since;
    kiln_fetch *queue;
    kiln_fetch *final_fetches;
    size_t queued_bytes;
    kiln_arena arena;
    kiln_map keys; /* all that were ever queued */
} kiln_background;

void kiln_background_init(kiln_background *background, kiln_cache *cache, kiln_pool *pool);
/* Stops an ordinary fetch at once, as the driver keeps its progress. Runs the final ones. */
void kiln_background_close(kiln_background *background);

/* Each build runs between a pause and a resume. */
void kiln_background_pause(kiln_background *background);
void kiln_background_resume(kiln_background *background);

/* Takes `fetch`, which may be NULL, and drops it if its key has been queued before. */
void kiln_background_add(kiln_background *background, kiln_fetch *fetch);

#endif
