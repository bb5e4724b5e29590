#include "runtime/runtime.h"

const kiln_runtime *kiln_runtime_for(clkiln_backend backend, clkiln_error *error)
{
    if (backend == CLKILN_BACKEND_OPENCL || backend == CLKILN_BACKEND_CUDA)
        return backend == CLKILN_BACKEND_CUDA ? &kiln_cuda_runtime : &kiln_opencl_runtime;
    kiln_fail(error, CLKILN_ERROR_INPUT, "%d is not a clkiln_backend", (int)backend);
    return NULL;
}

bool kiln_device_open(kiln_device *device, const kiln_runtime *runtime, void *driver,
                      clkiln_target target, const kiln_environment *environment,
                      clkiln_error *error)
{
    *device = (kiln_device){.runtime = runtime, .driver = driver, .native = target.device};
    kiln_mutex_init(&device->timing_lock);
    device->arch = kiln_copy(&device->arena, target.arch);
    if (runtime->describe(device, environment, error) && kiln_arena_ok(&device->arena, error))
        return true;
    kiln_device_close(device);
    return false;
}

void kiln_device_close(kiln_device *device)
{
    if (device->runtime->forget)
        device->runtime->forget(device);
    kiln_mutex_destroy(&device->timing_lock);
    kiln_arena_free(&device->arena);
}
