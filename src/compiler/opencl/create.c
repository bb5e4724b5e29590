/* A program object for a unit, which is source text or SPIR-V. */
#include "compiler/opencl/opencl.h"

#include <string.h>

/* The function of OpenCL 2.1 would keep the library from loading with an older ICD loader. */
static cl_program create_from_spirv(const kiln_device *device, cl_context context,
                                    kiln_bytes module, clkiln_error *error)
{
    static const char name[] = "clCreateProgramWithILKHR";
    cl_program (*create)(cl_context, const void *, size_t, cl_int *) = NULL;
    cl_int code = CL_SUCCESS;
    cl_platform_id platform = NULL;
    kiln_cl_device_value(device->native, CL_DEVICE_PLATFORM, sizeof platform, &platform, &code);
    if (!kiln_cl_check(code, "clGetDeviceInfo", error))
        return NULL;
    const void *address = kiln_cl->clGetExtensionFunctionAddressForPlatform(platform, name);
    if (!address) {
        kiln_fail(error, CLKILN_ERROR_UNSUPPORTED, "%s takes no SPIR-V: its driver lacks %s",
                  device->facts.name, name);
        return NULL;
    }
    memcpy(&create, &address, sizeof create);
    cl_program made = create(context, module.data, module.size, &code);
    if (kiln_cl_check(code, name, error))
        return made;
    if (code == CL_INVALID_VALUE || code == CL_INVALID_BINARY) {
        error->status = CLKILN_ERROR_COMPILE;
        kiln_error_append(error, "; the driver does not take this module");
    }
    return NULL;
}

cl_program kiln_cl_create_program(const kiln_device *device, cl_context context,
                                  const kiln_unit *unit, clkiln_error *error)
{
    kiln_bytes source = unit->source;
    if (kiln_unit_is_spirv(unit))
        return create_from_spirv(device, context, source, error);
    cl_int code = CL_SUCCESS;
    cl_program made =
        kiln_cl->clCreateProgramWithSource(context, 1, &source.data, &source.size, &code);
    return kiln_cl_check(code, "clCreateProgramWithSource", error) ? made : NULL;
}
