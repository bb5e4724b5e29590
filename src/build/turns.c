#include "build/turns.h"

#include "base/system.h"

static const double longest_wait = 120;
static const size_t most_kept_bytes = (size_t)256 << 20;

void kiln_turns_init(kiln_turns *turns)
{
    pthread_mutex_init(&turns->lock, NULL);
}

void kiln_turns_close(kiln_turns *turns)
{
    pthread_mutex_destroy(&turns->lock);
    kiln_arena_free(&turns->arena);
}

static bool take_among_threads(kiln_turns *turns, kiln_turn *turn, kiln_hash key)
{
    pthread_mutex_lock(&turns->lock);
    const kiln_turn *other = turns->taken;
    while (other && !kiln_hash_equal(other->key, key))
        other = other->next;
    if (!other) {
        turn->key = key;
        turn->is_taken = true;
        turn->next = turns->taken;
        turns->taken = turn;
    }
    pthread_mutex_unlock(&turns->lock);
    return !other;
}

bool kiln_turn_try(kiln_turns *turns, kiln_turn *turn, kiln_hash key, kiln_cache *cache)
{
    if (!take_among_threads(turns, turn, key))
        return false;
    const bool has_waited = turn->waiting_since > 0;
    if (!cache || (has_waited && kiln_now() - turn->waiting_since > longest_wait))
        return true;
    if (!kiln_lock_try(&turn->lock, cache, key, KILN_LOCK_COMPILE)) {
        turn->waiting_since = has_waited ? turn->waiting_since : kiln_now();
        kiln_turn_end(turns, turn);
        return false;
    }
    /* If the holder left no entry, the next would leave none either, and all would queue. */
    if (has_waited)
        kiln_lock_release(&turn->lock);
    return true;
}

/* A small share of the wait so far: little is lost, and a crowd does not flood a file server. */
double kiln_turn_delay(const kiln_turn *turn)
{
    const double shortest = 0.005;
    const double longest = 0.25;
    const double share = turn->waiting_since > 0 ? (kiln_now() - turn->waiting_since) / 32 : 0;
    return share < shortest ? shortest : share < longest ? share : longest;
}

void kiln_turn_end(kiln_turns *turns, kiln_turn *turn)
{
    if (!turn->is_taken)
        return;
    kiln_lock_release(&turn->lock);
    pthread_mutex_lock(&turns->lock);
    kiln_turn **link = &turns->taken;
    while (*link != turn)
        link = &(*link)->next;
    *link = turn->next;
    turn->is_taken = false;
    pthread_mutex_unlock(&turns->lock);
}

static kiln_bytes bytes_of_key(const kiln_hash *key)
{
    return (kiln_bytes){(const char *)key->bytes, sizeof key->bytes};
}

void kiln_turns_keep(kiln_turns *turns, kiln_hash key, kiln_bytes payload)
{
    pthread_mutex_lock(&turns->lock);
    kiln_arena *arena = &turns->arena;
    kiln_bytes *copy = turns->kept_bytes + payload.size <= most_kept_bytes
                           ? kiln_alloc(arena, sizeof *copy)
                           : NULL;
    if (copy) {
        turns->kept_bytes += payload.size;
        *copy = kiln_copy_bytes(arena, payload);
        const kiln_bytes name = kiln_copy_bytes(arena, bytes_of_key(&key));
        if (!arena->failed)
            kiln_map_set(arena, &turns->kept, name, copy);
    }
    pthread_mutex_unlock(&turns->lock);
}

bool kiln_turns_recall(kiln_turns *turns, kiln_hash key, kiln_arena *arena, kiln_bytes *payload)
{
    pthread_mutex_lock(&turns->lock);
    const kiln_bytes *kept = kiln_map_get(&turns->kept, bytes_of_key(&key));
    pthread_mutex_unlock(&turns->lock);
    if (kept)
        *payload = kiln_copy_bytes(arena, *kept);
    return kept && !arena->failed;
}
