/* Starting processes. A function that returns false or NULL has set the cause. */
#ifndef KILN_OS_WINDOWS_SPAWN_H
#define KILN_OS_WINDOWS_SPAWN_H

#include "os/windows/wide.h"

/* Joins `words`, which ends with NULL, so that a C runtime splits the line into the same words. A
 * word is quoted if it is empty, or has a blank, a quote or one of `special`. The caller frees it.
 */
char *kiln_command_line(const char *const *words, const char *special);

enum { KILN_STANDARD_STREAMS = 3, KILN_MOST_PASSED_HANDLES = 2 };

typedef struct kiln_spawn_plan {
    const char *executable; /* a path; nothing is searched */
    const char *command_line;
    const char *directory; /* NULL for ours */
    DWORD flags;           /* of CreateProcess() */
    HANDLE job;            /* that it is born in, or NULL */
    /* The process inherits these handles and no others. A stream that is NULL is the null device.
     * They become inheritable here too, so close them afterwards. */
    HANDLE streams[KILN_STANDARD_STREAMS];
    HANDLE passed[KILN_MOST_PASSED_HANDLES];
    /* In place of those, it gets our streams and whatever else we have inherited. */
    bool inherits_all;
} kiln_spawn_plan;

/* The caller closes `started->hProcess`. There is no handle to its thread. */
bool kiln_spawn(const kiln_spawn_plan *plan, PROCESS_INFORMATION *started);

/* A job whose processes are killed when its handle closes. `limits` are further JOB_OBJECT_LIMITs.
 */
HANDLE kiln_make_job(DWORD limits);
/* Replaces the job's limits, that one included. */
bool kiln_limit_job(HANDLE job, DWORD limits);

/* Whether an exit code is the system's word for an error, and not a number that main() returned. */
static inline bool kiln_is_exception(DWORD exit_code)
{
    return exit_code >> 28 == 0xc;
}

/* Leaves errno as it was. `handle` may be NULL. */
static inline void kiln_close_handle(HANDLE handle)
{
    kiln_close(kiln_descriptor_of(handle));
}

#endif
