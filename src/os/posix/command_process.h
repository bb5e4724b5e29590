/* The steps of kiln_run_command() that are the same on every POSIX system. */
#ifndef KILN_OS_POSIX_COMMAND_PROCESS_H
#define KILN_OS_POSIX_COMMAND_PROCESS_H

#include "os/command.h"

#include <sys/types.h>

typedef struct kiln_command_process {
    pid_t id;
    int channel;
} kiln_command_process;

/* The child calls `prepare`, which may be NULL, and then waits for kiln_command_execute(). */
bool kiln_command_fork(kiln_command_process *command, const char *const *words, bool keeps_output,
                       void (*prepare)(void));
void kiln_command_execute(const kiln_command_process *command);
/* Call it once the child has ended. Tells whether the command was ever executed. */
kiln_command_start kiln_command_finish(const kiln_command_process *command);

/* `status` comes from waitpid(). */
kiln_command_end kiln_command_end_of(int status);
/* Takes the default action of a blocked signal, once. */
void kiln_obey_signal(int number);

#endif
