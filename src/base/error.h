/* Each function here records a failure and returns false, so that callers can return it. `error`
 * may be NULL. */
#ifndef KILN_ERROR_H
#define KILN_ERROR_H

#include "os/attributes.h"
#include "os/cause.h"

#include <clkiln/core.h>

#define KILN_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define KILN_MIN(a, b) ((a) < (b) ? (a) : (b))
#define KILN_MAX(a, b) ((a) > (b) ? (a) : (b))

bool kiln_fail(clkiln_error *error, clkiln_status status, const char *format, ...)
    KILN_PRINTF(3, 4);

/* Adds ": " and the text for the last cause, which it keeps. */
bool kiln_fail_errno(clkiln_error *error, clkiln_status status, const char *format, ...)
    KILN_PRINTF(3, 4);

/* Says "<call> failed: <name>". */
bool kiln_fail_driver(clkiln_error *error, clkiln_status status, const char *call, int code,
                      const char *name);

/* Adds to the message of a recorded failure, and keeps its codes. */
void kiln_error_append(clkiln_error *error, const char *format, ...) KILN_PRINTF(2, 3);

bool kiln_fail_memory(clkiln_error *error);

/* Copies a caller's struct, which starts with its size, into this release's layout. Members that
 * the caller's lacks are zero; members that this release lacks must be. NULL gives all zeros. */
bool kiln_adopt_struct(void *ours, size_t our_size, const void *theirs, const char *type,
                       clkiln_error *error);

#endif
