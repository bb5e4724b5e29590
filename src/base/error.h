/* Recording failures. Each kiln_fail function returns false, so that its caller can return that.
 * `error` may be NULL. */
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

/* Adds ": " and the system's text for errno, and leaves errno as it was. */
bool kiln_fail_errno(clkiln_error *error, clkiln_status status, const char *format, ...)
    KILN_PRINTF(3, 4);

/* Says "<call> failed: <name>". */
bool kiln_fail_driver(clkiln_error *error, clkiln_status status, const char *call, int code,
                      const char *name);

/* Adds to the message of a recorded failure, and keeps its codes. */
void kiln_error_append(clkiln_error *error, const char *format, ...) KILN_PRINTF(2, 3);

bool kiln_fail_memory(clkiln_error *error);
/* Returns zeroed memory for the caller to free(), or records the failure and returns NULL. */
void *kiln_calloc(size_t count, size_t size, clkiln_error *error);

/* A public function that returns a status needs an error to read it from, even if given NULL. */
#define KILN_ERROR_OR_SCRATCH(error) ((error) ? (error) : &(clkiln_error){0})

static inline clkiln_status kiln_status_of(bool succeeded, const clkiln_error *error)
{
    return succeeded ? CLKILN_OK : error->status;
}

/* Copies a caller's struct, which starts with its size, into this release's layout. Members that
 * the caller's struct lacks become zero. It is an error to set a member that this release lacks.
 * If `theirs` is NULL, every member is zero. */
bool kiln_adopt_struct(void *ours, size_t our_size, const void *theirs, const char *type,
                       clkiln_error *error);

#endif
