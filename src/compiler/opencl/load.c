/* Building a program object, and making one from a binary. */
#include "compiler/opencl/opencl.h"

#include "device/vendors.h"

cl_int kiln_cl_build(const kiln_device *device, cl_program program, const char *options)
{
    const bool is_serial = !kiln_implementations[device->facts.implementation].builds_in_parallel;
    cl_device_id id = device->native;
    if (is_serial)
        kiln_mutex_lock(device->driver);
    const cl_int code = kiln_cl->clBuildProgram(program, 1, &id, options, NULL, NULL);
    if (is_serial)
        kiln_mutex_unlock(device->driver);
    return code;
}

static bool load_binary(const kiln_device *device, void *context, const char *options,
                        kiln_bytes binary, void **program, clkiln_error *error)
{
    cl_device_id id = device->native;
    const unsigned char *data = (const unsigned char *)binary.data;
    cl_int code = CL_SUCCESS;
    cl_program made =
        kiln_cl->clCreateProgramWithBinary(context, 1, &id, &binary.size, &data, NULL, &code);
    if (!kiln_cl_check(code, "clCreateProgramWithBinary", error))
        return false;
    if (!kiln_cl_check(kiln_cl_build(device, made, options), "clBuildProgram", error)) {
        kiln_cl->clReleaseProgram(made);
        return false;
    }
    *program = made;
    return true;
}

bool kiln_cl_load(const kiln_device *device, void *context, const kiln_strings *options,
                  const kiln_artifact *artifact, void **program, clkiln_error *error)
{
    kiln_arena arena = {0};
    const char *joined = kiln_cl_load_options(device, options, &arena);
    const bool ok = kiln_arena_ok(&arena, error) &&
                    ((artifact->fast_binary.size &&
                      load_binary(device, context, joined, artifact->fast_binary, program, NULL)) ||
                     load_binary(device, context, joined, artifact->binary, program, error));
    kiln_arena_free(&arena);
    return ok;
}
