#include "runtime/cuda/driver.h"

#include "os/library.h"
#include "os/vendor_files.h"

#define REQUIRED(name, suffix, parameters) {#name #suffix, offsetof(kiln_cuda, name), false},
#define OPTIONAL(name, suffix, parameters) {#name #suffix, offsetof(kiln_cuda, name), true},
static const kiln_symbol symbols[] = {KILN_CUDA_CALLS(REQUIRED) KILN_CUDA_NEWER_CALLS(OPTIONAL)};

bool kiln_cuda_open(kiln_cuda *cuda, clkiln_error *error)
{
    const char *complaint =
        kiln_load_symbols(kiln_cuda_driver_name, symbols, KILN_COUNT(symbols), cuda);
    if (complaint)
        return kiln_fail(error, CLKILN_ERROR_NO_DEVICE,
                         "no NVIDIA driver for CUDA 11.4 or later (%s); install one, or name an "
                         "architecture such as sm_90 to compile without a GPU",
                         complaint);
    if (KILN_CUDA_CALL(cuda, error, cuInit, 0))
        return true;
    if (error)
        error->status = CLKILN_ERROR_NO_DEVICE;
    kiln_error_append(error,
                      ": no NVIDIA GPU is usable; check nvidia-smi and CUDA_VISIBLE_DEVICES");
    return false;
}

bool kiln_cuda_check(const kiln_cuda *cuda, const char *call, int result, clkiln_error *error)
{
    if (result == KILN_CUDA_SUCCESS)
        return true;
    const char *name = NULL;
    if (cuda->cuGetErrorName(result, &name) != KILN_CUDA_SUCCESS || !name)
        name = "an unknown CUDA error";
    return kiln_fail_driver(error, CLKILN_ERROR_DRIVER, call, result, name);
}

bool kiln_cuda_capability(const kiln_cuda *cuda, int device, int *capability, clkiln_error *error)
{
    int major = 0;
    int minor = 0;
    if (!KILN_CUDA_CALL(cuda, error, cuDeviceGetAttribute, &major,
                        KILN_CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device) ||
        !KILN_CUDA_CALL(cuda, error, cuDeviceGetAttribute, &minor,
                        KILN_CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device))
        return false;
    *capability = major * 10 + minor;
    return true;
}

static bool resolve(const kiln_cuda *cuda, clkiln_cuda_context *context, clkiln_error *error)
{
    if (!*context && !KILN_CUDA_CALL(cuda, error, cuCtxGetCurrent, context))
        return false;
    return *context || kiln_fail(error, CLKILN_ERROR_INPUT,
                                 "this thread has no current CUDA context; pass one, or make one "
                                 "current (with the runtime API, call cudaSetDevice() first)");
}

bool kiln_cuda_enter(const kiln_cuda *cuda, clkiln_cuda_context context, clkiln_error *error)
{
    return resolve(cuda, &context, error) && KILN_CUDA_CALL(cuda, error, cuCtxPushCurrent, context);
}

bool kiln_cuda_leave(const kiln_cuda *cuda, bool result)
{
    /* This undoes a push that succeeded, so it fails only once the driver is shutting down. */
    clkiln_cuda_context popped;
    (void)cuda->cuCtxPopCurrent(&popped);
    return result;
}

bool kiln_cuda_find_gpu(const kiln_cuda *cuda, clkiln_cuda_context *context, int *gpu,
                        clkiln_error *error)
{
    return resolve(cuda, context, error) &&
           KILN_CUDA_CALL_IN(cuda, *context, error, cuCtxGetDevice, gpu);
}
