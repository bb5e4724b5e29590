#include "cache/lock.h"

#include "os/clock.h"

#include <string.h>

/* A process that holds a lock for longer may be stopped or stuck, so the others go on without. */
static const double longest_wait = 120;

static const char *const suffixes[] = {
    [KILN_LOCK_COMPILE] = ".lock", [KILN_LOCK_FETCH] = "-fetch.lock"};

bool kiln_is_lock_name(const char *name)
{
    kiln_hash key;
    const char *suffix = kiln_hash_parse(name, &key);
    return suffix && (strcmp(suffix, suffixes[KILN_LOCK_COMPILE]) == 0 ||
                      strcmp(suffix, suffixes[KILN_LOCK_FETCH]) == 0);
}

static bool lock_among_threads(kiln_lock *lock, kiln_cache *cache)
{
    kiln_mutex_lock(&cache->mutex);
    const kiln_lock *other = cache->held_locks;
    while (other && !(other->purpose == lock->purpose && kiln_hash_equal(other->key, lock->key)))
        other = other->next;
    if (!other) {
        lock->is_held = true;
        lock->next = cache->held_locks;
        cache->held_locks = lock;
    }
    kiln_mutex_unlock(&cache->mutex);
    return !other;
}

static bool lock_among_processes(kiln_lock *lock, kiln_cache *cache)
{
    if (lock->has_waited_for_process && kiln_now() - lock->refused_at > longest_wait)
        return true;
    char name[sizeof lock->file.name];
    snprintf(name, sizeof name, KILN_WORK_DIRECTORY "/%s%s", kiln_hash_hex(lock->key).text,
             suffixes[lock->purpose]);
    if (!kiln_lock_file_try(&lock->file, kiln_cache_open(cache, true, NULL), name)) {
        lock->has_waited_for_process = true;
        kiln_lock_release(lock, cache);
        return false;
    }
    kiln_directory_refresh(cache->directory);
    /* If the holder stored no entry, we would store none either, so others need not wait for us. */
    if (lock->has_waited_for_process)
        kiln_lock_file_release(&lock->file);
    return true;
}

bool kiln_lock_try(kiln_lock *lock, kiln_cache *cache, bool among_processes)
{
    if (lock_among_threads(lock, cache) && (!among_processes || lock_among_processes(lock, cache)))
        return true;
    const double now = kiln_now();
    lock->refused_at = lock->refused_at > 0 ? lock->refused_at : now;
    lock->waited = now - lock->refused_at;
    return false;
}

void kiln_lock_release(kiln_lock *lock, kiln_cache *cache)
{
    if (!lock->is_held)
        return;
    kiln_lock_file_release(&lock->file);
    kiln_mutex_lock(&cache->mutex);
    kiln_lock **link = &cache->held_locks;
    while (*link != lock)
        link = &(*link)->next;
    *link = lock->next;
    lock->is_held = false;
    kiln_mutex_unlock(&cache->mutex);
}

/* A small share of the wait so far: little is lost, and a crowd does not flood a file server. */
double kiln_lock_delay(const kiln_lock *lock)
{
    const double shortest = 0.005;
    const double longest = 0.25;
    const double share = lock->has_waited_for_process ? lock->waited / 32 : 0;
    return KILN_MIN(KILN_MAX(share, shortest), longest);
}
