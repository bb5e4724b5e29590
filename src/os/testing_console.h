/* What tests need to run the clkiln command as a user at a terminal does. A function that returns
 * false or NULL has set the cause. */
#ifndef KILN_OS_TESTING_CONSOLE_H
#define KILN_OS_TESTING_CONSOLE_H

#include "os/testing.h"

typedef struct kiln_terminal {
    kiln_descriptor stream; /* for a child's output */
    kiln_descriptor screen;
    void *console;
} kiln_terminal;

/* Children that start while it is open belong to it, and heed every request to stop. Open one at a
 * time. It holds a few thousand characters. */
bool kiln_terminal_open(kiln_terminal *terminal);
/* Whether it now acts on escape sequences. Windows does only once a program has asked for that. */
bool kiln_terminal_obeys_escapes(const kiln_terminal *terminal);
/* Call it when the children have ended. What they showed can then be read from the result, which
 * the caller closes. */
kiln_descriptor kiln_terminal_close(kiln_terminal *terminal);
/* Whether that is what they wrote. Windows draws it anew, with escape sequences of its choice. */
extern const bool kiln_terminal_shows_bytes;

typedef struct kiln_stop_request {
    int number;
    int status; /* of a process that obeys it */
} kiln_stop_request;

/* Ctrl-C and the like. The one after the last has status 0. */
extern const kiln_stop_request kiln_stop_requests[];
/* `child` belongs to the open terminal. */
bool kiln_request_stop(kiln_child child, kiln_stop_request request);

/* Makes a pipe's ends for reading and for writing. */
bool kiln_open_pipe(kiln_descriptor ends[2]);
/* That of the clkiln command when the reader of its output has gone. */
extern const int kiln_broken_pipe_status;

#endif
