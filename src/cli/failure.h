/* Failures of the command line's own, and the exit status for any failure. */
#ifndef CLI_FAILURE_H
#define CLI_FAILURE_H

#include "pool.h"

#include <clkiln/core.h>

/* When several apply, the highest counts. */
typedef enum exit_status {
    EXIT_DONE = 0,
    EXIT_FAILED = 1,
    EXIT_BAD_INPUT = 2,
    EXIT_NO_DEVICE = 3
} exit_status;

exit_status exit_status_of(clkiln_status status);

/* Records bad input, unless `error` already holds a failure. Returns false. */
bool refuse(clkiln_error *error, const char *format, ...) PRINTF(2, 3);

#endif
