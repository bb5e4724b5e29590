/* A handle's workers: whether it may have any, and how one is started. Thread-safe. */
#ifndef KILN_POOL_H
#define KILN_POOL_H

#include "base/logger.h"
#include "executor/worker.h"

typedef struct kiln_pool {
    bool is_enabled;
    int size;               /* compiles at once; 0 for as many as the machine allows */
    const char *executable; /* the caller's choice, or NULL */
    const char *own_path;   /* of the library, or NULL */
    const kiln_environment *environment;
    kiln_logger *logger;
    atomic_bool has_swept_stages;
} kiln_pool;

/* `environment` and `logger` must outlive the pool. */
void kiln_pool_init(kiln_pool *pool, kiln_arena *arena, const clkiln_options *options,
                    const kiln_environment *environment, kiln_logger *logger);

bool kiln_pool_serves(const kiln_pool *pool, const kiln_device *device);

/* Returns whether `worker` now runs with that device open. If not, it logs why. */
bool kiln_pool_start_worker(kiln_pool *pool, kiln_device *device, kiln_worker *worker);

#endif
