/* Opens a handle and a device as the command line asks. */
#ifndef CLI_SESSION_H
#define CLI_SESSION_H

#include "arguments.h"

#include <clkiln/run.h>

/* Building needs a context and no command queue, which some drivers' devices do not have. */
typedef struct opened_device {
    clkiln_target target;
    clkiln_queue *cuda; /* it holds the context of a CUDA device */
} opened_device;

/* It takes the conventions and the handle's defines from `shared`. Returns NULL on failure. */
clkiln *open_handle(const arguments *args, const settings *shared, clkiln_error *error);

/* The first opens the device of --device and the environment; `index` is as for
 * clkiln_queue_open_at(). Call close_device() even after a failure. */
bool open_device(opened_device *device, clkiln *kiln, const arguments *args, clkiln_backend backend,
                 clkiln_error *error);
bool open_device_at(opened_device *device, clkiln *kiln, clkiln_backend backend, size_t index,
                    clkiln_error *error);
void close_device(opened_device *device);

/* Fails unless there is a compiler for each architecture of --arch. */
bool check_archs(clkiln *kiln, const arguments *args, clkiln_error *error);

#endif
