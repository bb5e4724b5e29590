/* The lock on one key, among a handle's threads and among processes. Thread-safe. */
#ifndef KILN_LOCK_H
#define KILN_LOCK_H

#include "cache/cache.h"
#include "os/lock_file.h"

/* A build never waits for a background fetch, so each has a lock of its own. */
typedef enum kiln_lock_purpose { KILN_LOCK_COMPILE, KILN_LOCK_FETCH } kiln_lock_purpose;

/* One party's attempts to lock one key. Set the first two members, and zero the rest. */
typedef struct kiln_lock {
    kiln_hash key;
    kiln_lock_purpose purpose;
    bool is_held;
    double refused_at; /* when it was first refused; 0 if never */
    double waited;     /* the seconds from then to its latest refusal */
    bool has_waited_for_process;
    kiln_lock_file file;
    struct kiln_lock *next;
} kiln_lock;

/* Never blocks; false means try again soon. Nobody may wait for a lock while holding one. */
bool kiln_lock_try(kiln_lock *lock, kiln_cache *cache, bool among_processes);
/* `lock` need not be held. */
void kiln_lock_release(kiln_lock *lock, kiln_cache *cache);
/* The seconds to wait before the next try. */
double kiln_lock_delay(const kiln_lock *lock);

bool kiln_is_lock_name(const char *name);

#endif
