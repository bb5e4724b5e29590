#include "executor/pool.h"

#include "base/files.h"
#include "os/library.h"

void kiln_pool_init(kiln_pool *pool, kiln_arena *arena, const clkiln_options *options,
                    const kiln_environment *environment, kiln_logger *logger)
{
    const int jobs = environment->jobs ? environment->jobs : options->jobs;
    /* Under a launcher the other ranks have the cores, and some networks do not survive a spawn. */
    pool->is_enabled = jobs > 0 || (jobs == 0 && !environment->under_launcher);
    pool->size = pool->is_enabled ? jobs : 1;
    pool->executable = options->worker ? kiln_path_absolute(arena, options->worker) : NULL;
    pool->own_path = kiln_take(arena, kiln_own_path());
    pool->environment = environment;
    pool->logger = logger;
}

bool kiln_pool_serves(const kiln_pool *pool, const kiln_device *device)
{
    return pool->is_enabled && device->address.size && !atomic_load(&device->refuses_workers);
}

/* A lack of descriptors, processes or memory is temporary, so the next build tries again. */
static bool is_lasting(const clkiln_error *trouble)
{
    return trouble->status == CLKILN_ERROR_NOT_FOUND || trouble->status == CLKILN_ERROR_NO_DEVICE ||
           trouble->status == CLKILN_ERROR_TIMEOUT;
}

bool kiln_pool_start_worker(kiln_pool *pool, kiln_device *device, kiln_worker *worker)
{
    if (!kiln_pool_serves(pool, device))
        return false;
    if (kiln_worker_can_serve(worker, device))
        return true;
    kiln_arena arena = {0};
    clkiln_error trouble;
    const char *executable =
        pool->executable ? pool->executable : kiln_worker_find(&arena, pool->own_path);
    const bool is_running = kiln_arena_ok(&arena, &trouble) &&
                            kiln_worker_start(worker, executable, device, &arena, &trouble);
    kiln_arena_free(&arena);
    if (is_running || trouble.status == CLKILN_ERROR_CANCELLED)
        return is_running;
    if (is_lasting(&trouble))
        atomic_store(&device->refuses_workers, true);
    kiln_warn_once(pool->logger, trouble.message,
                   "no worker can start: %s; compiling in this process", trouble.message);
    return false;
}
