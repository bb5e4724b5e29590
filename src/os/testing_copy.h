/* Several processes of one test program. */
#ifndef KILN_OS_TESTING_COPY_H
#define KILN_OS_TESTING_COPY_H

#include "os/testing.h"

/* Starts a process that calls `run` and exits. It is a fork where the system has that. Elsewhere
 * this executable starts anew with `argument`, for which its main() must do the same. */
bool kiln_start_copy(kiln_child *child, void (*run)(void), const char *argument);

#endif
