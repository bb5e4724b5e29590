#include "backend/backend.h"

const kiln_backend *kiln_backend_for(clkiln_backend backend, clkiln_error *error)
{
    if (backend == CLKILN_BACKEND_OPENCL || backend == CLKILN_BACKEND_CUDA)
        return backend == CLKILN_BACKEND_CUDA ? &kiln_cuda_backend : &kiln_opencl_backend;
    kiln_fail(error, CLKILN_ERROR_INPUT, "%d is no clkiln_backend", (int)backend);
    return NULL;
}

bool kiln_device_open(kiln_device *device, const kiln_backend *backend, void *driver,
                      clkiln_target target, const kiln_environment *environment,
                      clkiln_error *error)
{
    *device = (kiln_device){.backend = backend, .driver = driver, .native = target.device};
    device->arch = kiln_copy(&device->arena, target.arch);
    if (backend->describe(device, environment, error) && kiln_arena_ok(&device->arena, error))
        return true;
    kiln_device_close(device);
    return false;
}

void kiln_device_close(kiln_device *device)
{
    device->backend->forget(device);
    kiln_arena_free(&device->arena);
}
