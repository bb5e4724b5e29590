/* A runtime describes a device and loads artifacts on it. There is one for OpenCL and one for CUDA.
 * Every function may be called from several threads at once. */
#ifndef KILN_RUNTIME_H
#define KILN_RUNTIME_H

#include "base/environment.h"
#include "compiler/compiler.h"

typedef struct kiln_runtime {
    /* State for one handle or worker; `environment` outlives it. NULL on failure. */
    void *(*start)(const kiln_environment *environment, clkiln_error *error);
    void (*stop)(void *driver);

    /* Checks a caller's target and completes it, on the caller's thread. Afterwards `device` and
     * `arch` tell distinct devices apart. */
    bool (*bind)(void *driver, clkiln_target *target, clkiln_error *error);
    /* Chooses the compiler, and fills the members from `facts` to `extra`. forget() follows every
     * describe(), even a failed one; it may be NULL. */
    bool (*describe)(kiln_device *device, const kiln_environment *environment, clkiln_error *error);
    void (*forget)(kiln_device *device);
    /* In a worker: a bound target to compile with. It lasts until the process ends, and may point
     * into `address`. A failure that will last is CLKILN_ERROR_NO_DEVICE. */
    bool (*reopen)(void *driver, kiln_bytes address, clkiln_target *target, clkiln_error *error);

    /* Whether a build for the device can use a bound target's context, which may be NULL. This
     * member is NULL if bind() takes the device from the context. */
    bool (*check_context)(const kiln_device *device, void *context, clkiln_error *error);
    bool (*load)(const kiln_device *device, void *context, const char *options,
                 const kiln_artifact *artifact, void **program, clkiln_error *error);
    /* Whether a load that failed with this code blames the binary, and not the call. */
    bool (*is_rejection)(int driver_code);
    void (*release)(const kiln_device *device, void *context, void *program);
} kiln_runtime;

extern const kiln_runtime kiln_opencl_runtime;
extern const kiln_runtime kiln_cuda_runtime;

/* Returns NULL if there is no such API. */
const kiln_runtime *kiln_runtime_for(clkiln_backend backend, clkiln_error *error);

/* `target` must be bound. A device that fails to open need not be closed. */
bool kiln_device_open(kiln_device *device, const kiln_runtime *runtime, void *driver,
                      clkiln_target target, const kiln_environment *environment,
                      clkiln_error *error);
void kiln_device_close(kiln_device *device);

/* Adds to the device's identity, for describe(). It borrows both strings. */
static inline void kiln_device_identify(kiln_device *device, const char *label, const char *value)
{
    kiln_strings_add(&device->arena, &device->identity, label);
    kiln_strings_add(&device->arena, &device->identity, value);
}

#endif
