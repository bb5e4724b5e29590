#include "cache/lock.h"

#include "base/system.h"

/* A process that holds a lock for longer may be stopped or stuck, so the others go on without. */
static const double longest_wait = 120;

static bool lock_among_threads(kiln_lock *lock, kiln_cache *cache)
{
    pthread_mutex_lock(&cache->mutex);
    const kiln_lock *other = cache->held_locks;
    while (other && !(other->purpose == lock->purpose && kiln_hash_equal(other->key, lock->key)))
        other = other->next;
    if (!other) {
        lock->is_held = true;
        lock->next = cache->held_locks;
        cache->held_locks = lock;
    }
    pthread_mutex_unlock(&cache->mutex);
    return !other;
}

static bool lock_among_processes(kiln_lock *lock, kiln_cache *cache)
{
    if (lock->has_waited_for_process && kiln_now() - lock->refused_at > longest_wait)
        return true;
    const int directory = kiln_cache_open(cache, true, NULL);
    if (!kiln_lock_file_try(&lock->file, directory, lock->key, lock->purpose)) {
        lock->has_waited_for_process = true;
        kiln_lock_release(lock, cache);
        return false;
    }
    kiln_cache_refresh(cache);
    /* If the holder left no entry, the next would leave none either, and all would queue. */
    if (lock->has_waited_for_process)
        kiln_lock_file_release(&lock->file);
    return true;
}

bool kiln_lock_try(kiln_lock *lock, kiln_cache *cache, kiln_hash key, kiln_lock_purpose purpose,
                   bool among_processes)
{
    lock->key = key;
    lock->purpose = purpose;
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
    pthread_mutex_lock(&cache->mutex);
    kiln_lock **link = &cache->held_locks;
    while (*link != lock)
        link = &(*link)->next;
    *link = lock->next;
    lock->is_held = false;
    pthread_mutex_unlock(&cache->mutex);
}

/* A small share of the wait so far: little is lost, and a crowd does not flood a file server. */
double kiln_lock_delay(const kiln_lock *lock)
{
    const double shortest = 0.005;
    const double longest = 0.25;
    const double share = lock->has_waited_for_process ? lock->waited / 32 : 0;
    return share < shortest ? shortest : share < longest ? share : longest;
}
