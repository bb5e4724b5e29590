#include "pipeline/background.h"

#include "device/variables.h"
#include "os/clock.h"
#include "os/process.h"
#include "pipeline/journal_fetch.h"

#include <stdlib.h>

static const double quiet_seconds = 1;
/* This bounds the queue of a handle that is never idle. A later run fetches what is dropped. */
static const size_t most_queued_bytes = (size_t)128 << 20;

static void fetch_and_free(kiln_background *background, kiln_fetch *fetch, kiln_worker *worker,
                           kiln_placement placement)
{
    kiln_arena arena = {0};
    clkiln_error error = {0};
    kiln_local_executor local =
        kiln_fetch_executor(fetch->device, background->pool, worker, placement);
    /* A final fetch may compile in this process, where a changed variable would change the code. */
    const char *changed =
        fetch->is_final ? kiln_describe_changed_variable(&fetch->device->facts,
                                                         background->pool->environment, &arena)
                        : NULL;
    if (changed)
        kiln_fail(&error, CLKILN_ERROR_CACHE, "%s", changed);
    else if (!arena.failed)
        kiln_fetch_run(fetch, background->cache, &local.base, &error);
    if (fetch->is_final && error.status != CLKILN_OK)
        kiln_warn_once(background->pool->logger, error.message,
                       "cannot store the code of the kernels that were launched: %s",
                       error.message);
    if (fetch->is_final)
        kiln_journal_end_fetch(background->pool->environment, fetch->key,
                               error.status != CLKILN_OK ? error.message : NULL);
    kiln_arena_free(&arena);
    free(fetch);
}

/* Returns NULL when the handle closes. */
static kiln_fetch *wait_for_fetch(kiln_background *background)
{
    kiln_fetch *fetch = NULL;
    kiln_mutex_lock(&background->lock);
    while (!fetch && !atomic_load(&background->is_closing)) {
        const double left = background->quiet_since + quiet_seconds - kiln_now();
        if (!background->queue || background->running_builds) {
            kiln_condition_wait(&background->changed, &background->lock);
        } else if (left > 0) {
            kiln_condition_wait_for(&background->changed, &background->lock, left);
        } else {
            fetch = background->queue;
            background->queue = fetch->next;
            background->queued_bytes -= sizeof *fetch + fetch->size;
        }
    }
    kiln_mutex_unlock(&background->lock);
    return fetch;
}

static void *run_thread(void *argument)
{
    kiln_background *background = argument;
    kiln_worker worker = {.is_cancelled = &background->is_closing, .is_idle = true};
    for (kiln_fetch *fetch = NULL; (fetch = wait_for_fetch(background));) {
        const bool is_last = !fetch->next;
        fetch_and_free(background, fetch, &worker, KILN_IN_WORKER_ONLY);
        if (is_last)
            kiln_worker_stop(&worker);
    }
    kiln_worker_stop(&worker);
    return NULL;
}

static void run_final_fetches(kiln_background *background, kiln_placement placement)
{
    kiln_mutex_lock(&background->lock);
    kiln_fetch *fetch = background->final_fetches;
    background->final_fetches = NULL;
    kiln_mutex_unlock(&background->lock);
    kiln_worker worker = {0};
    for (kiln_fetch *next = NULL; fetch; fetch = next) {
        next = fetch->next;
        fetch_and_free(background, fetch, &worker, placement);
    }
    kiln_worker_stop(&worker);
}

/* The driver in this process may be shutting down by now. */
static void run_at_exit(void *background)
{
    run_final_fetches(background, KILN_IN_WORKER_ONLY);
}

void kiln_background_init(kiln_background *background, kiln_cache *cache, kiln_pool *pool)
{
    background->cache = cache;
    background->pool = pool;
    kiln_mutex_init(&background->lock);
    kiln_condition_init(&background->changed);
}

void kiln_background_close(kiln_background *background)
{
    kiln_mutex_lock(&background->lock);
    atomic_store(&background->is_closing, true);
    kiln_condition_signal(&background->changed);
    kiln_mutex_unlock(&background->lock);
    if (background->thread_process)
        kiln_thread_join(background->thread);
    if (background->exit_hook.run)
        kiln_exit_hook_remove(&background->exit_hook);
    run_final_fetches(background, KILN_IN_WORKER_IF_POSSIBLE);
    for (kiln_fetch *fetch = background->queue, *next = NULL; fetch; fetch = next) {
        next = fetch->next;
        free(fetch);
    }
    kiln_arena_free(&background->arena);
    kiln_condition_destroy(&background->changed);
    kiln_mutex_destroy(&background->lock);
}

void kiln_background_pause(kiln_background *background)
{
    kiln_mutex_lock(&background->lock);
    background->running_builds++;
    kiln_mutex_unlock(&background->lock);
}

void kiln_background_resume(kiln_background *background)
{
    kiln_mutex_lock(&background->lock);
    background->running_builds--;
    background->quiet_since = kiln_now();
    kiln_condition_signal(&background->changed);
    kiln_mutex_unlock(&background->lock);
}

static bool is_first_with_key(kiln_background *background, kiln_hash key)
{
    if (kiln_map_get(&background->keys, kiln_hash_bytes(&key)))
        return false;
    kiln_map_set_copy(&background->arena, &background->keys, kiln_hash_bytes(&key), background);
    return true;
}

static bool has_room_and_thread(kiln_background *background, size_t bytes)
{
    if (!background->thread_process &&
        kiln_thread_start(&background->thread, run_thread, background))
        background->thread_process = kiln_process_id();
    return background->thread_process && background->queued_bytes + bytes <= most_queued_bytes;
}

void kiln_background_add(kiln_background *background, kiln_fetch *fetch)
{
    if (!fetch)
        return;
    const size_t bytes = fetch->is_final ? 0 : sizeof *fetch + fetch->size;
    kiln_mutex_lock(&background->lock);
    const bool is_taken = (fetch->is_final || has_room_and_thread(background, bytes)) &&
                          is_first_with_key(background, fetch->key);
    const bool needs_hook = is_taken && fetch->is_final && !background->exit_hook.run;
    if (is_taken) {
        kiln_fetch **list = fetch->is_final ? &background->final_fetches : &background->queue;
        fetch->next = *list;
        *list = fetch;
        background->queued_bytes += bytes;
    }
    if (is_taken && fetch->is_final)
        kiln_journal_begin_fetch(fetch, background->cache, background->pool);
    if (needs_hook)
        background->exit_hook = (kiln_exit_hook){.run = run_at_exit, .user = background};
    kiln_mutex_unlock(&background->lock);
    if (needs_hook)
        kiln_exit_hook_add(&background->exit_hook);
    if (!is_taken)
        free(fetch);
}
