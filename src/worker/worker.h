/* The host's end of one worker process. One thread uses it at a time. */
#ifndef KILN_WORKER_H
#define KILN_WORKER_H

#include "backend/backend.h"

#include <stdatomic.h>
#include <sys/types.h>

/* Zero all but the first two members; it starts when it is first needed. */
typedef struct kiln_worker {
    const atomic_bool *is_cancelled; /* or NULL */
    bool is_idle;                    /* runs only when nothing else wants the CPU */
    const kiln_device *device;       /* NULL when it is not running */
    pid_t process;
    int socket;
} kiln_worker;

/* The executable that belongs to the library at `own_path`; NULL if there is none. */
const char *kiln_worker_find(kiln_arena *arena, const char *own_path);

/* Makes sure that it is running, with `device` or a like one open. */
bool kiln_worker_start(kiln_worker *worker, const char *executable, const kiln_device *device,
                       kiln_arena *arena, clkiln_error *error);

/* As the back end's compile(). A `timeout` of 0 is no limit. After a crash, a time-out or a
 * cancellation the worker has stopped. */
bool kiln_worker_compile(kiln_worker *worker, const kiln_unit *unit, kiln_depth depth,
                         double timeout, kiln_arena *arena, kiln_product *product,
                         clkiln_error *error);

/* As the back end's probe_warp(), and ends as a compile does. */
bool kiln_worker_probe(kiln_worker *worker, const kiln_strings *options, double timeout,
                       kiln_arena *arena, int *warp_size, clkiln_error *error);

/* Has the worker load a product and drop it, which fills the driver's own cache. */
void kiln_worker_preload(kiln_worker *worker, const kiln_strings *options,
                         const kiln_product *product, double timeout, kiln_arena *arena);

bool kiln_worker_is_cancelled(const kiln_worker *worker);

/* Takes one that is not running. */
void kiln_worker_stop(kiln_worker *worker);

#endif
