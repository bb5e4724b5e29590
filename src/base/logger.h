/* Sends messages where the caller asked. Thread-safe. */
#ifndef KILN_LOGGER_H
#define KILN_LOGGER_H

#include "base/error.h"

#include <pthread.h>
#include <stdatomic.h>

typedef struct kiln_logger {
    clkiln_log_fn *callback;
    void *user;
    FILE *file;
    pthread_mutex_t lock;
} kiln_logger;

void kiln_log(kiln_logger *logger, clkiln_log_level level, const char *format, ...)
    KILN_PRINTF(3, 4);

/* Warns unless `said` shows that it has. */
void kiln_warn_once(kiln_logger *logger, atomic_bool *said, const char *trouble,
                    const char *consequence);

#endif
