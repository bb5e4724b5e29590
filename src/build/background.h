/* Stores binaries that are too slow to wait for (PoCL's). Once the handle has built nothing for a
 * second, a worker fetches them at idle priority. Thread-safe. */
#ifndef KILN_BACKGROUND_H
#define KILN_BACKGROUND_H

#include "backend/unit.h"
#include "base/map.h"

#include <pthread.h>
#include <stdatomic.h>

struct kiln_known_device;

typedef struct kiln_background {
    clkiln *kiln;
    atomic_bool is_closing;
    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t changed;
    pthread_t thread;
    bool has_thread;
    size_t running_builds;
    double quiet_since;
    struct kiln_fetch *queue;
    size_t queued_bytes;
    kiln_arena arena;
    kiln_map keys; /* all that were ever queued */
} kiln_background;

void kiln_background_init(kiln_background *background, clkiln *kiln);
/* Stops a fetch at once. The driver keeps its progress for the next run. */
void kiln_background_close(kiln_background *background);

/* Each build is between one of each. */
void kiln_background_pause(kiln_background *background);
void kiln_background_resume(kiln_background *background);

/* Takes each key once, and copies what it is given. `log` is the unstaged one to store with the
 * binary. */
void kiln_background_add(kiln_background *background, struct kiln_known_device *known,
                         kiln_hash key, const kiln_unit *unit, kiln_bytes log);

#endif
