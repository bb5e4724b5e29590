/* Opens a handle and a device as the command line asks. */
#ifndef CLI_SESSION_H
#define CLI_SESSION_H

#include "arguments.h"

#include <clkiln/run.h>

typedef struct opened_device {
    clkiln_queue *queue; /* NULL with --arch; close it with clkiln_queue_close() */
    clkiln_target target;
} opened_device;

/* It takes the conventions and the handle's defines from `shared`. Returns NULL on failure. */
clkiln *open_handle(const arguments *args, const settings *shared, clkiln_error *error);

bool open_device(opened_device *device, clkiln *kiln, const arguments *args, clkiln_backend backend,
                 clkiln_error *error);

#endif
