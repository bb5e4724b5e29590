/* Compile once: whose turn it is to make a record, among a handle's threads and among processes,
 * and the records that could not go to disk. Thread-safe. */
#ifndef KILN_TURNS_H
#define KILN_TURNS_H

#include "base/map.h"
#include "cache/lock.h"

/* One party's attempts at one key. It starts as all zeros. */
typedef struct kiln_turn {
    kiln_hash key;
    bool is_taken;
    double waiting_since; /* for another process; 0 if it has not had to */
    kiln_lock lock;
    struct kiln_turn *next;
} kiln_turn;

typedef struct kiln_turns {
    pthread_mutex_t lock;
    kiln_turn *taken;
    kiln_arena arena;
    kiln_map kept;
    size_t kept_bytes;
} kiln_turns;

void kiln_turns_init(kiln_turns *turns);
void kiln_turns_close(kiln_turns *turns);

/* Never blocks; false means try again soon. With a NULL `cache`, other processes do not count.
 * Nobody may try for a turn while having one. */
bool kiln_turn_try(kiln_turns *turns, kiln_turn *turn, kiln_hash key, kiln_cache *cache);
/* Takes one that is not taken. */
void kiln_turn_end(kiln_turns *turns, kiln_turn *turn);
/* The seconds to wait before the next try. */
double kiln_turn_delay(const kiln_turn *turn);

/* Keeps a copy until the handle closes, if there is room. */
void kiln_turns_keep(kiln_turns *turns, kiln_hash key, kiln_bytes payload);
bool kiln_turns_recall(kiln_turns *turns, kiln_hash key, kiln_arena *arena, kiln_bytes *payload);

#endif
