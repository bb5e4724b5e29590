/* Runs a command so that the user cannot tell this process from it. Only the clkiln command has
 * these functions, and it must have no other thread. */
#ifndef KILN_OS_COMMAND_H
#define KILN_OS_COMMAND_H

#include <stdbool.h>

typedef struct kiln_command_end {
    int status;
    int signal; /* or the exception, that killed it; else 0 */
} kiln_command_end;

typedef enum kiln_command_start {
    KILN_COMMAND_RAN,
    KILN_COMMAND_NO_PROCESS,
    KILN_COMMAND_NOT_EXECUTED,
    KILN_COMMAND_UNSAFE_FOR_BATCH /* cmd.exe would not take a word as text; no cause is set */
} kiln_command_start;

/* From here on no signal interrupts this process: each is kept for the command. */
void kiln_hold_signals(void);
/* Lets signals act on this process again. */
void kiln_release_signals(void);

/* Call kiln_hold_signals() first. `words` ends with NULL, and the first is looked for in PATH.
 * Returns when the command has ended, and so have the workers that it left behind. The command is
 * killed if this process is. After a failure the cause is set.
 *
 * This process lets go of its standard input, and of its standard output unless `keeps_output`, so
 * that the other end of a pipe notices when the command closes them. */
kiln_command_start kiln_run_command(const char *const *words, bool keeps_output,
                                    kiln_command_end *end);

/* The name by which the command's OpenCL loader can load the library at the absolute `path`. Its
 * last part stays as it is. The caller frees it. NULL means that memory has run out. */
char *kiln_path_for_loader(const char *path);

/* Ends this process by that signal, without a core dump. */
void kiln_die_by_signal(int number);

#endif
