/* Troubles of a file system and facts of a machine, injected into the library's own calls. A test
 * links the library's objects with the linker's --wrap for each of the build's `wrapped_calls`. */
#ifndef KILN_OS_TESTING_FAULTS_H
#define KILN_OS_TESTING_FAULTS_H

#include "os/cause.h"

#include <stdatomic.h>

typedef enum kiln_trouble {
    KILN_NO_TROUBLE,
    KILN_DISK_IS_FULL,
    KILN_DISK_IS_OVER_QUOTA,
    KILN_DISK_IS_READ_ONLY,
    KILN_LOCKS_RAN_OUT,
    KILN_CALL_IS_UNKNOWN,
    KILN_FILE_IS_BUSY
} kiln_trouble;

/* The system's words for it. */
kiln_cause_text kiln_describe_trouble(kiln_trouble trouble);

/* Set these while no other thread runs. Each `_error` fails every such call. */
typedef struct kiln_fault_plan {
    kiln_trouble write_error; /* to files under `full_directory`, after half of the first write */
    kiln_trouble close_error; /* of those files; only POSIX reports errors so late */
    const char *full_directory;
    kiln_trouble lock_error;
    kiln_trouble unlink_error;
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
} kiln_fault_plan;
extern kiln_fault_plan faults;
/* Whether `is_on_another_node` has a meaning here. */
extern const bool kiln_has_node_faults;

typedef struct kiln_call_counts {
    atomic_uint all;
    atomic_uint directory_reads; /* one for each listing, and one for each name in it */
    atomic_uint locks;
    atomic_uint busy_locks;
    atomic_uint waits; /* for the turn to compile */
    atomic_uint renames;
    atomic_uint injected;
} kiln_call_counts;
extern kiln_call_counts calls;

/* The rest is for the wrappers. */

/* Starts the definition of one, which reaches the function itself as __real_NAME. */
#define KILN_WRAP(type, name, ...)                                                                 \
    type __real_##name(__VA_ARGS__);                                                               \
    type __wrap_##name(__VA_ARGS__);                                                               \
    type __wrap_##name(__VA_ARGS__)

/* Does not return if this is the call to be killed at. */
void kiln_count_call(void);
/* How much of a write of `size` bytes comes before the kill; 0 if the next call is not the one. */
size_t kiln_bytes_before_kill(size_t size);
/* Whether a rename that has happened is to report a failure. */
bool kiln_rename_lies(void);

#endif
