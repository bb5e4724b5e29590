/* Requests to stop, such as Ctrl-C. Only the clkiln command has these functions. */
#ifndef KILN_STOP_SIGNAL_H
#define KILN_STOP_SIGNAL_H

#include <stdbool.h>

/* From now on such a request is only recorded, so that the caller can clean up. A second Ctrl-C or
 * SIGTERM kills the process. */
void kiln_catch_stop_signals(void);

/* Returns the name of the first request, or NULL if there has been none. */
const char *kiln_stop_signal(void);
/* Returns whether that request came because the reader of our output has gone. */
bool kiln_stop_signal_is_broken_pipe(void);

/* If there has been a request, this flushes standard output and ends the process as the request
 * would have. A shell stops its script only then. */
void kiln_obey_stop_signal(void);

#endif
