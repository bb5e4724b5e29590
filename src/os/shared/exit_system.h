/* The exit guard's state, for the folder of each system, which knows when the process exits. */
#ifndef KILN_OS_SHARED_EXIT_SYSTEM_H
#define KILN_OS_SHARED_EXIT_SYSTEM_H

#include "os/exit.h"

void kiln_exit_list_hook(kiln_exit_hook *hook);

/* Counts the calling thread as in a driver, unless the process is exiting. */
bool kiln_exit_count_in(void);
void kiln_exit_count_out(void);

/* Runs the hooks, and waits until no thread is in a driver. */
void kiln_exit_prepare(void);

/* For the child of a fork, whose only thread is the calling one. */
void kiln_exit_forget_parent(bool is_in_driver);

#endif
