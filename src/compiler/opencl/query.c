/* Queries about platforms, devices, programs and kernels. */
#include "compiler/opencl/opencl.h"

static void keep_first(cl_int *code, cl_int result)
{
    if (code && *code == CL_SUCCESS)
        *code = result;
}

cl_int kiln_cl_ask(kiln_cl_subject about, cl_uint name, size_t size, void *value, size_t *needed)
{
    if (about.kernel && about.device)
        return kiln_cl->clGetKernelWorkGroupInfo(about.kernel, about.device, name, size, value,
                                                 needed);
    if (about.kernel && name >= CL_KERNEL_ARG_ADDRESS_QUALIFIER && name <= CL_KERNEL_ARG_NAME)
        return kiln_cl->clGetKernelArgInfo(about.kernel, about.argument, name, size, value, needed);
    if (about.kernel)
        return kiln_cl->clGetKernelInfo(about.kernel, name, size, value, needed);
    if (about.program && about.device)
        return kiln_cl->clGetProgramBuildInfo(about.program, about.device, name, size, value,
                                              needed);
    if (about.program)
        return kiln_cl->clGetProgramInfo(about.program, name, size, value, needed);
    return about.device ? kiln_cl->clGetDeviceInfo(about.device, name, size, value, needed)
                        : kiln_cl->clGetPlatformInfo(about.platform, name, size, value, needed);
}

kiln_bytes kiln_cl_bytes(kiln_arena *arena, kiln_cl_subject about, cl_uint name, cl_int *code)
{
    size_t size = 0;
    cl_int result = kiln_cl_ask(about, name, 0, NULL, &size);
    char *value = result == CL_SUCCESS && size ? kiln_new(arena, size + 1, 1) : NULL;
    if (value)
        result = kiln_cl_ask(about, name, size, value, NULL);
    keep_first(code, result);
    return value ? (kiln_bytes){value, size} : kiln_bytes_of("");
}

const char *kiln_cl_text(kiln_arena *arena, kiln_cl_subject about, cl_uint name, cl_int *code)
{
    return kiln_cl_bytes(arena, about, name, code).data;
}

const char *kiln_cl_platform_text(kiln_arena *arena, cl_platform_id platform, cl_platform_info name,
                                  cl_int *code)
{
    return kiln_cl_text(arena, (kiln_cl_subject){.platform = platform}, name, code);
}

const char *kiln_cl_device_text(kiln_arena *arena, cl_device_id device, cl_device_info name,
                                cl_int *code)
{
    return kiln_cl_text(arena, (kiln_cl_subject){.device = device}, name, code);
}

void kiln_cl_device_value(cl_device_id device, cl_device_info name, size_t size, void *value,
                          cl_int *code)
{
    keep_first(code, kiln_cl->clGetDeviceInfo(device, name, size, value, NULL));
}

clkiln_device_type kiln_cl_device_type(cl_device_id device, cl_int *code)
{
    cl_device_type bits = 0;
    kiln_cl_device_value(device, CL_DEVICE_TYPE, sizeof bits, &bits, code);
    /* Oclgrind sets every bit, and is none of them. */
    switch (bits & (CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_ACCELERATOR)) {
    case CL_DEVICE_TYPE_CPU:
        return CLKILN_DEVICE_CPU;
    case CL_DEVICE_TYPE_GPU:
        return CLKILN_DEVICE_GPU;
    case CL_DEVICE_TYPE_ACCELERATOR:
        return CLKILN_DEVICE_ACCELERATOR;
    default:
        return CLKILN_DEVICE_OTHER;
    }
}

kiln_cl_platforms kiln_cl_list_platforms(kiln_arena *arena)
{
    cl_uint count = 0;
    cl_platform_id *items = NULL;
    if (kiln_cl->clGetPlatformIDs(0, NULL, &count) != CL_SUCCESS || !count ||
        !(items = kiln_new(arena, count, sizeof *items)) ||
        kiln_cl->clGetPlatformIDs(count, items, NULL) != CL_SUCCESS)
        return (kiln_cl_platforms){0};
    return (kiln_cl_platforms){items, count, count};
}

void kiln_cl_list_devices(kiln_arena *arena, cl_platform_id platform, kiln_cl_devices *devices)
{
    cl_uint count = 0;
    cl_device_id *items = NULL;
    if (kiln_cl->clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, NULL, &count) != CL_SUCCESS ||
        !count || !(items = kiln_new(arena, count, sizeof *items)) ||
        kiln_cl->clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, count, items, NULL) != CL_SUCCESS)
        return;
    for (cl_uint i = 0; i < count; i++)
        (void)KILN_PUSH(arena, devices, items[i]);
}

cl_context kiln_cl_make_context(cl_device_id device, clkiln_error *error)
{
    cl_int code = CL_SUCCESS;
    cl_platform_id platform = NULL;
    kiln_cl_device_value(device, CL_DEVICE_PLATFORM, sizeof platform, &platform, &code);
    if (!kiln_cl_check(code, "clGetDeviceInfo", error))
        return NULL;
    /* Without this, the standard leaves the platform to the loader. */
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                                (cl_context_properties)platform, 0};
    cl_context context = kiln_cl->clCreateContext(properties, 1, &device, NULL, NULL, &code);
    return kiln_cl_check(code, "clCreateContext", error) ? context : NULL;
}
