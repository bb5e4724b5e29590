/* What can be read from a program once it is built. */
#include "compiler/opencl/opencl.h"

#include <string.h>

bool kiln_cl_read_log(cl_program program, cl_device_id device, kiln_arena *arena, kiln_bytes *log,
                      clkiln_error *error)
{
    size_t size = 0;
    cl_int code =
        kiln_cl->clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *text = code == CL_SUCCESS && size ? kiln_new(arena, size + 1, 1) : NULL;
    if (text)
        code =
            kiln_cl->clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, size, text, NULL);
    *log = kiln_bytes_of(text);
    return kiln_cl_check(code, "clGetProgramBuildInfo", error);
}

/* A kernel's symbol is its name. */
static void add_kernel(kiln_arena *arena, kiln_strings *kernels, const char *name)
{
    for (int copy = 0; *name && copy < 2; copy++)
        kiln_strings_add(arena, kernels, name);
}

static cl_int add_name_of(cl_kernel kernel, kiln_arena *arena, kiln_strings *kernels)
{
    size_t size = 0;
    cl_int code = kiln_cl->clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, 0, NULL, &size);
    char *name = code == CL_SUCCESS ? kiln_new(arena, size + 1, 1) : NULL;
    if (!name)
        return code;
    code = kiln_cl->clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, size, name, NULL);
    add_kernel(arena, kernels, name);
    return code;
}

static bool ask_each_kernel(cl_program program, kiln_arena *arena, kiln_strings *kernels,
                            clkiln_error *error)
{
    cl_uint count = 0;
    cl_int code = kiln_cl->clCreateKernelsInProgram(program, 0, NULL, &count);
    cl_kernel *all = code == CL_SUCCESS && count ? kiln_new(arena, count, sizeof *all) : NULL;
    if (all)
        code = kiln_cl->clCreateKernelsInProgram(program, count, all, NULL);
    if (!kiln_cl_check(code, "clCreateKernelsInProgram", error))
        return false;
    for (cl_uint i = 0; all && i < count; i++) {
        if (code == CL_SUCCESS)
            code = add_name_of(all[i], arena, kernels);
        kiln_cl->clReleaseKernel(all[i]);
    }
    return kiln_cl_check(code, "clGetKernelInfo", error);
}

bool kiln_cl_read_kernel_names(cl_program program, kiln_arena *arena, kiln_strings *kernels,
                               clkiln_error *error)
{
    cl_uint count = 0;
    /* NVIDIA's driver crashes when asked for the names of no kernels. */
    cl_int code = kiln_cl->clCreateKernelsInProgram(program, 0, NULL, &count);
    if (code == CL_SUCCESS && !count)
        return true;
    size_t size = 0;
    code = kiln_cl->clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, 0, NULL, &size);
    /* OpenCL 1.1 lacks the query. */
    if (code == CL_INVALID_VALUE)
        return ask_each_kernel(program, arena, kernels, error);
    /* Intel's CPU runtime says this of a program that has no kernel. */
    if (code == CL_INVALID_PROGRAM_EXECUTABLE)
        return true;
    char *names = code == CL_SUCCESS && size ? kiln_new(arena, size + 1, 1) : NULL;
    if (names)
        code = kiln_cl->clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, size, names, NULL);
    for (char *next = NULL; names; names = next) {
        if ((next = strchr(names, ';')))
            *next++ = '\0';
        add_kernel(arena, kernels, names);
    }
    return kiln_cl_check(code, "clGetProgramInfo", error);
}

/* A program from source belongs to every device of its context, and has a slot for each. */
bool kiln_cl_read_binary(cl_program program, cl_device_id device, kiln_arena *arena,
                         kiln_bytes *binary, clkiln_error *error)
{
    cl_uint count = 0;
    cl_int code =
        kiln_cl->clGetProgramInfo(program, CL_PROGRAM_NUM_DEVICES, sizeof count, &count, NULL);
    cl_device_id *devices = kiln_new(arena, count, sizeof *devices);
    size_t *sizes = kiln_new(arena, count, sizeof *sizes);
    char **binaries = kiln_new(arena, count, sizeof *binaries);
    if (!devices || !sizes || !binaries)
        return kiln_fail_memory(error);
    if (code == CL_SUCCESS)
        code = kiln_cl->clGetProgramInfo(program, CL_PROGRAM_DEVICES, count * sizeof *devices,
                                         devices, NULL);
    if (code == CL_SUCCESS)
        code = kiln_cl->clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, count * sizeof *sizes,
                                         sizes, NULL);
    /* Every slot gets memory: some drivers write through a NULL that the standard lets us pass. */
    for (cl_uint i = 0; code == CL_SUCCESS && i < count; i++) {
        if (!(binaries[i] = kiln_alloc(arena, sizes[i] + 1)))
            return kiln_fail_memory(error);
        binaries[i][sizes[i]] = '\0';
        /* Only one device was built for, but its slot may bear another's name: PoCL lists a
         * sub-device's parent, and PoCL 3.1 always fills the first. */
        if (sizes[i] && (devices[i] == device || !binary->size))
            *binary = (kiln_bytes){binaries[i], sizes[i]};
    }
    if (code == CL_SUCCESS && binary->size)
        code = kiln_cl->clGetProgramInfo(program, CL_PROGRAM_BINARIES, count * sizeof *binaries,
                                         binaries, NULL);
    return kiln_cl_check(code, "clGetProgramInfo", error);
}
