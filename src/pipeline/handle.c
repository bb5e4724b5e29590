#include "pipeline/handle.h"

#include "runtime/runtime.h"

#include <stdlib.h>
#include <string.h>

bool kiln_check_handle(const clkiln *kiln, clkiln_error *error)
{
    return kiln || kiln_fail(error, CLKILN_ERROR_INPUT, "the handle is NULL: clkiln_open() failed");
}

void *kiln_handle_driver(clkiln *kiln, clkiln_backend backend, clkiln_error *error)
{
    const kiln_runtime *runtime =
        kiln_check_handle(kiln, error) ? kiln_runtime_for(backend, error) : NULL;
    if (!runtime)
        return NULL;
    kiln_mutex_lock(&kiln->lock);
    if (!kiln->drivers[backend])
        kiln->drivers[backend] = runtime->start(&kiln->environment, error);
    void *driver = kiln->drivers[backend];
    kiln_mutex_unlock(&kiln->lock);
    return driver;
}

static kiln_device *find_or_add_device(clkiln *kiln, const kiln_runtime *runtime,
                                       clkiln_target target, clkiln_error *error)
{
    for (kiln_device *device = kiln->devices; device; device = device->next)
        if (device->runtime == runtime && device->native == target.device &&
            strcmp(device->arch, target.arch ? target.arch : "") == 0)
            return device;
    kiln_device *device = kiln_calloc(1, sizeof *device, error);
    if (!device || !kiln_device_open(device, runtime, kiln->drivers[target.backend], target,
                                     &kiln->environment, error)) {
        free(device);
        return NULL;
    }
    device->next = kiln->devices;
    return kiln->devices = device;
}

kiln_device *kiln_handle_device(clkiln *kiln, clkiln_target *target, clkiln_error *error)
{
    void *driver = kiln_handle_driver(kiln, target->backend, error);
    const kiln_runtime *runtime = driver ? kiln_runtime_for(target->backend, error) : NULL;
    if (!runtime || !runtime->bind(driver, target, error))
        return NULL;
    kiln_mutex_lock(&kiln->lock);
    kiln_device *device = find_or_add_device(kiln, runtime, *target, error);
    kiln_mutex_unlock(&kiln->lock);
    return device;
}
