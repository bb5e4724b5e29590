/* Finds the runtime of an API, and opens devices through it. */
#ifndef KILN_RUNTIMES_H
#define KILN_RUNTIMES_H

#include "runtime/runtime.h"

/* NULL if there is no such API. */
const kiln_runtime *kiln_runtime_for(clkiln_backend backend, clkiln_error *error);

/* `target` is bound. A device that fails to open needs no closing. */
bool kiln_device_open(kiln_device *device, const kiln_runtime *runtime, void *driver,
                      clkiln_target target, const kiln_environment *environment,
                      clkiln_error *error);
void kiln_device_close(kiln_device *device);

#endif
