/* The command line's own failures, and the exit status for any failure. */
#ifndef CLI_FAILURE_H
#define CLI_FAILURE_H

#include "memory.h"

#include <clkiln/report.h>

/* If several apply, the highest is returned. */
typedef enum exit_status {
    EXIT_DONE = 0,
    EXIT_FAILED = 1,
    EXIT_BAD_INPUT = 2,
    EXIT_NO_DEVICE = 3,
    /* These are for `clkiln run`, and mean what they do for env. */
    EXIT_RUN_FAILED = 125,
    EXIT_CANNOT_EXECUTE = 126,
    EXIT_NO_SUCH_COMMAND = 127
} exit_status;

exit_status exit_status_of(clkiln_status status);

/* Returns NULL if `error` has a failure already, so that the first one is kept. */
clkiln_error *unless_failed(clkiln_error *error);
/* Records bad input. Returns false. */
#define refuse(error, ...) kiln_fail(unless_failed(error), CLKILN_ERROR_INPUT, __VA_ARGS__)

/* Returns whether the build succeeded, and otherwise copies its error. `report` may be NULL. */
bool check_report(const clkiln_report *report, clkiln_error *error);

#endif
