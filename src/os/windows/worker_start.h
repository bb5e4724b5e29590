/* How a host starts a supervisor, and a supervisor its compiler. Both run the worker executable. */
#ifndef KILN_OS_WINDOWS_WORKER_START_H
#define KILN_OS_WINDOWS_WORKER_START_H

#include "os/windows/spawn.h"

#define KILN_AS_SUPERVISOR "--supervise"
#define KILN_AS_COMPILER "--compile"

/* The words of the command line. A handle is a decimal number. */
enum {
    KILN_WORD_ROLE = 1,
    KILN_WORD_CHANNEL,
    KILN_WORD_LIFELINE,
    KILN_WORD_DIRECTORY,
    KILN_WORKER_WORDS
};

/* `plan->passed` holds the channel and, for a supervisor, the lifeline: a pipe that carries nothing
 * and breaks when the host lets go. `directory` is the host's working directory. The command line
 * and the directory of `plan` are ignored. After a failure the cause is set. */
bool kiln_start_worker(kiln_spawn_plan plan, const char *role, const char *directory,
                       PROCESS_INFORMATION *started);

#endif
