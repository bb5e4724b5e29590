/* Troubles of a file system and facts of a machine, injected through the linker's --wrap into the
 * library's own calls. */
#ifndef TEST_CACHE_FAULTS_H
#define TEST_CACHE_FAULTS_H

#include <stdatomic.h>
#include <stdbool.h>

/* Set these while no other thread runs. Each `_error` is an errno for every such call, or 0. */
typedef struct fault_plan {
    int write_error; /* to files under `full_directory`, after half of the first write */
    int close_error; /* of files under `full_directory` */
    const char *full_directory;
    int lock_error;
    int unlink_error;
    bool renames_lie;    /* every other one happens but says "not found", as on NFS */
    bool renames_vanish; /* the new name cannot be found afterwards */
    bool is_another_user;
    /* As their manuals say of GPFS and NFS: flock() keeps out nobody, and a missing entry stays
     * missing until its directory is opened for reading. */
    bool is_on_another_node;
    unsigned kill_at_call; /* counted from 1 by `calls.all`; a write is cut short first */
    unsigned kill_at_byte;
    int cpus;         /* in the affinity mask; 0 is the truth */
    long long memory; /* of the machine; 0 is the truth */
} fault_plan;
extern fault_plan faults;

typedef struct call_counts {
    atomic_uint all;
    atomic_uint directory_reads;
    atomic_uint locks;
    atomic_uint busy_locks;
    atomic_uint waits; /* for the turn to compile */
    atomic_uint renames;
    atomic_uint injected;
} call_counts;
extern call_counts calls;

/* Moves the library's clock forward. Thread-safe. */
void skip_seconds(unsigned seconds);

/* Makes file modes bind this thread even if it is root's, until reset_faults(). */
void obey_file_modes(void);

void reset_faults(void);

#endif
