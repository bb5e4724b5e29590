#include "contender.h"

#include <stdlib.h>
#include <string.h>

static void check(cl_int code, const char *call)
{
    if (code != CL_SUCCESS)
        die(call, clkiln_opencl_error_name(code));
}

static bool is_chosen(cl_platform_id platform)
{
    const char *choice = getenv("CLKILN_PLATFORM");
    char name[256] = "";
    check(clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof name, name, NULL),
          "clGetPlatformInfo");
    return !choice || strcmp(name, choice) == 0;
}

static clkiln_target open_first_device(void)
{
    cl_platform_id platforms[32];
    cl_uint count = 0;
    cl_device_id device = NULL;
    check(clGetPlatformIDs(32, platforms, &count), "clGetPlatformIDs");
    for (cl_uint i = 0; i < count && !device; i++)
        if (is_chosen(platforms[i]))
            clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    cl_int code = CL_SUCCESS;
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &code);
    check(code, "clCreateContext");
    return clkiln_opencl_target(context, device);
}

static cl_program build_source(clkiln_target target, const char *source, const char *options)
{
    cl_int code = CL_SUCCESS;
    cl_program made = clCreateProgramWithSource(target.context, 1, &source, NULL, &code);
    check(code, "clCreateProgramWithSource");
    check(clBuildProgram(made, 0, NULL, options, NULL, NULL), "clBuildProgram");
    return made;
}

static void compile(clkiln_target target, program *item, bool saves_binary)
{
    size_t size = 0;
    char *source = read_whole(item->file, &size);
    item->native = build_source(target, source, item->options);
    free(source);
    if (!saves_binary)
        return;
    check(clGetProgramInfo(item->native, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL),
          "sizes");
    void *binary = allocate(size);
    check(clGetProgramInfo(item->native, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL),
          "binaries");
    write_whole(item->binary_file, binary, size);
    free(binary);
}

static void load(clkiln_target target, program *item)
{
    size_t size = 0;
    char *binary = read_whole(item->binary_file, &size);
    const unsigned char *bytes = (const unsigned char *)binary;
    cl_device_id device = target.device;
    cl_int code = CL_SUCCESS;
    item->native =
        clCreateProgramWithBinary(target.context, 1, &device, &size, &bytes, NULL, &code);
    check(code, "clCreateProgramWithBinary");
    check(clBuildProgram(item->native, 0, NULL, "", NULL, NULL), "clBuildProgram");
    free(binary);
}

static size_t create_kernels(void *native)
{
    enum { MOST_KERNELS = 4096 };
    static cl_kernel kernels[MOST_KERNELS];
    cl_uint count = 0;
    check(clCreateKernelsInProgram(native, MOST_KERNELS, kernels, &count),
          "clCreateKernelsInProgram");
    for (cl_uint i = 0; i < count; i++)
        clReleaseKernel(kernels[i]);
    return count;
}

static void release(void *native)
{
    clReleaseProgram(native);
}

static void probe_warp(clkiln_target target)
{
    cl_program probe = build_source(target, "kernel void probe(global int *a) { a[0] = 0; }", "");
    cl_int code = CL_SUCCESS;
    cl_kernel kernel = clCreateKernel(probe, "probe", &code);
    check(code, "clCreateKernel");
    size_t multiple = 0;
    check(clGetKernelWorkGroupInfo(kernel, target.device,
                                   CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, sizeof multiple,
                                   &multiple, NULL),
          "clGetKernelWorkGroupInfo");
    clReleaseKernel(kernel);
    clReleaseProgram(probe);
}

const bare_driver bare_opencl = {open_first_device, compile, load,
                                 create_kernels,    release, probe_warp};
