/* The state machine that takes one task to its artifact. Nothing else locks a key or stores one.
 *
 *     LOOKING_UP -> LOCKING -> MISSED -> EXECUTED -> DONE
 *         |            |
 *         +------------+-----> HIT, or back to LOOKING_UP if the artifact is refused
 *
 * It holds the lock in MISSED and EXECUTED, and in no other state. It never waits for a lock, so
 * one thread can drive many. The task itself is needed only on a miss, and its key before that. */
#ifndef KILN_MACHINE_H
#define KILN_MACHINE_H

#include "cache/lock.h"
#include "executor/executor.h"

typedef enum kiln_state {
    KILN_LOOKING_UP,
    KILN_LOCKING, /* another thread or process is at work on this key */
    KILN_HIT,
    KILN_MISSED,
    KILN_EXECUTED,
    KILN_DONE /* with an artifact or an error */
} kiln_state;

/* Each level asks more of the cache than the one before. */
typedef enum kiln_caching {
    KILN_CACHE_NOWHERE,
    KILN_CACHE_IN_MEMORY,
    KILN_CACHE_ON_DISK,   /* or in memory, if the disk fails */
    KILN_CACHE_WARM,      /* a copy in memory is not enough */
    KILN_CACHE_WARM_FINAL /* nor is an entry that warming can improve */
} kiln_caching;

/* The owner sets the members down to `error`, and zeroes the rest. */
typedef struct kiln_machine {
    kiln_cache *cache;
    kiln_lock lock; /* which holds the key */
    kiln_artifact_kind kind;
    kiln_caching caching;
    bool replaces_entry;  /* it executes the task even if the cache has an artifact */
    bool needs_resources; /* an artifact that is not measured will not do */
    bool skips_lock_file; /* other threads are kept out, but not other processes */
    double timeout;       /* for the wait and the task together; 0 is no limit */
    const char *name;     /* for messages */
    kiln_arena *arena;
    clkiln_error *error;

    kiln_state state;
    kiln_artifact artifact;
    const char *miss_reason;   /* why an entry was passed over, or NULL */
    const char *store_trouble; /* why the artifact is not on disk to stay, or NULL */

    kiln_artifact incomplete; /* a sound entry that lacked something; the new one takes the rest */
    size_t place;             /* where the artifact was found */
    size_t next_site;         /* sites do not change, so each is asked once */
    bool has_refused_memory;
    int own_refusals; /* how often the entry in the handle's own directory was refused */
    bool has_announced_wait;
} kiln_machine;

/* Goes from LOOKING_UP or LOCKING as far as it can. In any other state it does nothing. */
kiln_state kiln_machine_look_up(kiln_machine *machine);

/* From HIT, goes on searching. `is_bad` removes the entry, where the cache may. */
void kiln_machine_refuse(kiln_machine *machine, const char *reason, bool is_bad);

/* The seconds that waiting has left for the task; 0 is no limit. */
double kiln_machine_time_left(const kiln_machine *machine);
/* Goes from MISSED to EXECUTED, where the owner may edit the artifact. */
void kiln_machine_execute(kiln_machine *machine, kiln_executor *executor, const kiln_task *task);
/* Goes from EXECUTED to DONE, and stores the artifact unless the task failed. */
void kiln_machine_store(kiln_machine *machine);

/* Writes one record to disk. A failure is logged too, unless this is warming. */
bool kiln_machine_write(kiln_machine *machine, kiln_record_id id, kiln_bytes payload,
                        clkiln_error *error);

/* Goes from any state to `state`, and returns it. Owners pass only LOOKING_UP or DONE. */
kiln_state kiln_machine_enter(kiln_machine *machine, kiln_state state);

#endif
