#include "runtime/opencl/calls.h"

#include <stdlib.h>

static void *start(const kiln_environment *environment, clkiln_error *error)
{
    (void)environment;
    kiln_cl_state *state = kiln_calloc(1, sizeof *state, error);
    if (state)
        kiln_mutex_init(&state->lock);
    return state;
}

static void stop(void *driver)
{
    kiln_cl_state *state = driver;
    kiln_mutex_destroy(&state->lock);
    free(state);
}

/* A bound target has either a `device` or an `arch`. */
static bool bind_target(void *driver, clkiln_target *target, clkiln_error *error)
{
    (void)driver;
    if (target->device)
        target->arch = NULL;
    else
        target->context = NULL;
    return target->device || target->arch ||
           kiln_fail(error, CLKILN_ERROR_INPUT, "the cl_device_id is NULL");
}

static bool describe(kiln_device *device, const kiln_environment *environment, clkiln_error *error)
{
    return device->native ? kiln_cl_describe(device, environment, error)
                          : kiln_cl_describe_arch(device, environment, error);
}

static bool reopen(void *driver, kiln_bytes address, clkiln_target *target, clkiln_error *error)
{
    return kiln_cl_reopen_arch(driver, address, target) || kiln_cl_reopen(address, target, error);
}

static cl_device_id whole_device_of(cl_device_id device)
{
    cl_device_id parent = NULL;
    cl_int code = CL_SUCCESS;
    kiln_cl_device_value(device, CL_DEVICE_PARENT_DEVICE, sizeof parent, &parent, &code);
    return code == CL_SUCCESS && parent ? whole_device_of(parent) : device;
}

/* A context of sub-devices may list their parent in their place, as PoCL's does. */
static bool lists_device(const cl_device_id *listed, size_t count, cl_device_id device)
{
    for (size_t i = 0; i < count; i++)
        if (listed[i] == device)
            return true;
    for (size_t i = 0; i < count; i++)
        if (whole_device_of(listed[i]) == whole_device_of(device))
            return true;
    return false;
}

/* Drivers answer a build in the wrong context as if the source or the binary were at fault. */
static bool check_context(const kiln_device *device, void *context, clkiln_error *error)
{
    if (!device->native)
        return true;
    if (!context)
        return kiln_fail(error, CLKILN_ERROR_INPUT, "the cl_context is NULL");
    cl_device_id listed[64];
    size_t size = 0;
    const cl_int code =
        kiln_cl->clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof listed, listed, &size);
    if (code == CL_INVALID_CONTEXT)
        return kiln_fail(error, CLKILN_ERROR_INPUT, "the cl_context is not a valid context");
    /* If the query fails otherwise, the driver will have to find the mistake. */
    return code != CL_SUCCESS || lists_device(listed, size / sizeof *listed, device->native) ||
           kiln_fail(error, CLKILN_ERROR_INPUT,
                     "the cl_context does not hold the device %s; pass one that was created for it",
                     device->facts.name);
}

static void forget(kiln_device *device)
{
    if (device->extra)
        kiln_cl->clReleaseDevice(device->extra);
}

static bool load(const kiln_device *device, void *context, const char *options,
                 const kiln_artifact *artifact, void **program, clkiln_error *error)
{
    kiln_cl_lock(device, KILN_SERIAL_PROGRAMS);
    const bool is_loaded = kiln_cl_load(device, context, options, artifact, program, error);
    kiln_cl_unlock(device, KILN_SERIAL_PROGRAMS);
    return is_loaded;
}

static bool is_rejection(int driver_code)
{
    return driver_code == CL_INVALID_BINARY || driver_code == CL_BUILD_PROGRAM_FAILURE ||
           driver_code == CL_LINK_PROGRAM_FAILURE;
}

static void release(const kiln_device *device, void *context, void *program)
{
    (void)context;
    kiln_cl_lock(device, KILN_SERIAL_PROGRAMS);
    kiln_cl->clReleaseProgram(program);
    kiln_cl_unlock(device, KILN_SERIAL_PROGRAMS);
}

const kiln_runtime kiln_opencl_runtime = {
    .start = start,
    .stop = stop,
    .bind = bind_target,
    .describe = describe,
    .forget = forget,
    .reopen = reopen,
    .check_context = check_context,
    .load = load,
    .is_rejection = is_rejection,
    .release = release,
};
