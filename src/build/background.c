#include "build/background.h"

#include "base/system.h"
#include "build/job.h"
#include "source/stage.h"

#include <stdlib.h>

static const double quiet_seconds = 1;
/* A handle that never rests must not grow for ever. What is dropped is fetched by a later run. */
static const size_t most_queued_bytes = (size_t)128 << 20;

typedef struct kiln_fetch {
    struct kiln_fetch *next;
    kiln_known_device *known;
    kiln_hash key;
    kiln_arena arena;
    kiln_bytes order; /* the log, then the unit */
} kiln_fetch;

static void free_fetch(kiln_fetch *fetch)
{
    kiln_arena_free(&fetch->arena);
    free(fetch);
}

static void compile_and_store(clkiln *kiln, kiln_fetch *fetch, kiln_worker *worker)
{
    kiln_arena *arena = &fetch->arena;
    kiln_reader in = {.rest = fetch->order};
    const kiln_bytes log = kiln_get_bytes(&in);
    const kiln_unit unit = kiln_get_unit(&in, arena);
    kiln_stage stage = {0};
    kiln_unit staged;
    kiln_product product;
    clkiln_error ignored;
    if (!arena->failed && kiln_start_worker(kiln, fetch->known, worker, arena) &&
        kiln_stage_open(&stage, &unit, &kiln->environment, arena, &staged, &ignored) &&
        kiln_worker_compile(worker, &staged, KILN_DEPTH_BINARY, 0, arena, &product, &ignored) &&
        product.binary.size) {
        kiln_text payload = {.arena = arena};
        product.log = log;
        kiln_put_product(&payload, &product);
        if (!arena->failed)
            kiln_cache_store(&kiln->cache, (kiln_record_id){KILN_RECORD_PROGRAM, fetch->key},
                             kiln_text_bytes(&payload), NULL);
    }
    kiln_stage_close(&stage);
}

/* Under a lock of its own, which no build ever waits for. */
static void fetch_once(clkiln *kiln, kiln_fetch *fetch, kiln_worker *worker)
{
    kiln_lock lock;
    kiln_bytes stored;
    if (!kiln_lock_try(&lock, &kiln->cache, fetch->key, KILN_LOCK_FETCH))
        return;
    if (kiln_cache_read(&kiln->cache, kiln_cache_own_place(&kiln->cache),
                        (kiln_record_id){KILN_RECORD_PROGRAM, fetch->key}, &fetch->arena,
                        &stored) != KILN_RECORD_WHOLE)
        compile_and_store(kiln, fetch, worker);
    kiln_lock_release(&lock);
}

/* NULL when the handle closes. */
static kiln_fetch *wait_for_fetch(kiln_background *background)
{
    kiln_fetch *fetch = NULL;
    pthread_mutex_lock(&background->lock);
    while (!fetch && !atomic_load(&background->is_closing)) {
        const double left = background->quiet_since + quiet_seconds - kiln_now();
        if (!background->queue || background->running_builds) {
            pthread_cond_wait(&background->changed, &background->lock);
        } else if (left > 0) {
            const struct timespec deadline = kiln_deadline(left);
            pthread_cond_timedwait(&background->changed, &background->lock, &deadline);
        } else {
            fetch = background->queue;
            background->queue = fetch->next;
            background->queued_bytes -= fetch->order.size;
        }
    }
    pthread_mutex_unlock(&background->lock);
    return fetch;
}

static void *run(void *argument)
{
    kiln_background *background = argument;
    kiln_worker worker = {.is_cancelled = &background->is_closing, .is_idle = true};
    for (kiln_fetch *fetch = NULL; (fetch = wait_for_fetch(background));) {
        fetch_once(background->kiln, fetch, &worker);
        if (!fetch->next)
            kiln_worker_stop(&worker);
        free_fetch(fetch);
    }
    kiln_worker_stop(&worker);
    return NULL;
}

void kiln_background_init(kiln_background *background, clkiln *kiln)
{
    background->kiln = kiln;
    pthread_mutex_init(&background->lock, NULL);
    kiln_condition_init(&background->changed);
}

void kiln_background_close(kiln_background *background)
{
    pthread_mutex_lock(&background->lock);
    atomic_store(&background->is_closing, true);
    pthread_cond_signal(&background->changed);
    pthread_mutex_unlock(&background->lock);
    if (background->has_thread)
        pthread_join(background->thread, NULL);
    for (kiln_fetch *fetch = background->queue, *next = NULL; fetch; fetch = next) {
        next = fetch->next;
        free_fetch(fetch);
    }
    kiln_arena_free(&background->arena);
    pthread_cond_destroy(&background->changed);
    pthread_mutex_destroy(&background->lock);
}

void kiln_background_pause(kiln_background *background)
{
    pthread_mutex_lock(&background->lock);
    background->running_builds++;
    pthread_mutex_unlock(&background->lock);
}

void kiln_background_resume(kiln_background *background)
{
    pthread_mutex_lock(&background->lock);
    background->running_builds--;
    background->quiet_since = kiln_now();
    pthread_cond_signal(&background->changed);
    pthread_mutex_unlock(&background->lock);
}

/* Whether this is the first call for that key. */
static bool is_news(kiln_background *background, kiln_hash key)
{
    const kiln_bytes name = {(const char *)key.bytes, sizeof key.bytes};
    if (kiln_map_get(&background->keys, name))
        return false;
    const kiln_bytes copy = kiln_copy_bytes(&background->arena, name);
    kiln_map_set(&background->arena, &background->keys, copy, background);
    return true;
}

static bool enqueue(kiln_background *background, kiln_fetch *fetch)
{
    pthread_mutex_lock(&background->lock);
    if (!background->has_thread)
        background->has_thread = kiln_thread_start(&background->thread, run, background);
    const bool fits = background->has_thread &&
                      background->queued_bytes + fetch->order.size <= most_queued_bytes &&
                      is_news(background, fetch->key);
    if (fits) {
        fetch->next = background->queue;
        background->queue = fetch;
        background->queued_bytes += fetch->order.size;
    }
    pthread_mutex_unlock(&background->lock);
    return fits;
}

void kiln_background_add(kiln_background *background, kiln_known_device *known, kiln_hash key,
                         const kiln_unit *unit, kiln_bytes log)
{
    kiln_fetch *fetch =
        kiln_may_use_workers(background->kiln, known) ? calloc(1, sizeof *fetch) : NULL;
    if (!fetch)
        return;
    kiln_text order = {.arena = &fetch->arena};
    kiln_put_bytes(&order, log);
    kiln_put_unit(&order, unit);
    fetch->known = known;
    fetch->key = key;
    fetch->order = kiln_text_bytes(&order);
    if (fetch->arena.failed || !enqueue(background, fetch))
        free_fetch(fetch);
}
