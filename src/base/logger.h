/* Sends messages where the caller asked. Thread-safe. */
#ifndef KILN_LOGGER_H
#define KILN_LOGGER_H

#include "base/error.h"
#include "os/thread.h"

#include <stdatomic.h>

typedef struct kiln_logger {
    clkiln_log_fn *callback;
    void *user;
    FILE *file;
    clkiln_write_fn *writer; /* for `file`; NULL if that is of this C runtime */
    kiln_mutex lock;         /* guards the output and the members below */
    size_t causes[32];       /* the hashes of the latest warnings' causes */
    size_t cause_count;
} kiln_logger;

void kiln_log(kiln_logger *logger, clkiln_log_level level, const char *format, ...)
    KILN_PRINTF(3, 4);

/* Warns unless it has already warned about that `cause`. */
void kiln_warn_once(kiln_logger *logger, const char *cause, const char *format, ...)
    KILN_PRINTF(3, 4);

#endif
