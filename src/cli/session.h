/* A handle and a device, opened as the command line asks. */
#ifndef CLI_SESSION_H
#define CLI_SESSION_H

#include "arguments.h"

#include <clkiln/run.h>

typedef struct session {
    clkiln *kiln;
    clkiln_queue *queue; /* NULL with --arch */
    clkiln_target target;
} session;

/* The library lets a variable beat an option, but a flag that was typed should beat both. This
 * unsets those variables, so call it before any thread starts. */
void forget_overridden_variables(const arguments *args);

/* Returns NULL on failure. */
clkiln *open_handle(const arguments *args, clkiln_conventions conventions, clkiln_error *error);

/* Opens the device of a session that has its handle. */
bool session_open_device(session *open, const arguments *args, clkiln_error *error);
void session_close(session *open);

#endif
