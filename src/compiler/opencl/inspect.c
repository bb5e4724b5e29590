/* What can be read from a program once it is built. */
#include "compiler/opencl/opencl.h"

#include <string.h>

/* The list holds pairs of a name and a symbol, which in OpenCL are the same. */
static void add_kernel(kiln_arena *arena, kiln_strings *kernels, const char *name)
{
    for (int copy = 0; *name && copy < 2; copy++)
        kiln_strings_add(arena, kernels, name);
}

static bool ask_each_kernel(cl_program program, cl_uint count, kiln_arena *arena,
                            kiln_strings *kernels, clkiln_error *error)
{
    cl_kernel *all = kiln_new(arena, count, sizeof *all);
    if (!all)
        return kiln_fail_memory(error);
    cl_int code = kiln_cl->clCreateKernelsInProgram(program, count, all, NULL);
    if (!kiln_cl_check(code, "clCreateKernelsInProgram", error))
        return false;
    for (cl_uint i = 0; i < count; i++) {
        const kiln_cl_subject kernel = {.kernel = all[i]};
        add_kernel(arena, kernels, kiln_cl_text(arena, kernel, CL_KERNEL_FUNCTION_NAME, &code));
        kiln_cl->clReleaseKernel(all[i]);
    }
    return kiln_cl_check(code, "clGetKernelInfo", error);
}

bool kiln_cl_read_kernel_names(cl_program program, kiln_arena *arena, kiln_strings *kernels,
                               clkiln_error *error)
{
    cl_uint count = 0;
    /* NVIDIA's driver crashes when asked for the kernel names of a program that has none. */
    const cl_int counted = kiln_cl->clCreateKernelsInProgram(program, 0, NULL, &count);
    if (counted == CL_SUCCESS && !count)
        return true;
    cl_int code = CL_SUCCESS;
    const char *names =
        kiln_cl_text(arena, (kiln_cl_subject){.program = program}, CL_PROGRAM_KERNEL_NAMES, &code);
    /* OpenCL 1.1 lacks the query. */
    if (code == CL_INVALID_VALUE)
        return kiln_cl_check(counted, "clCreateKernelsInProgram", error) &&
               ask_each_kernel(program, count, arena, kernels, error);
    /* Intel's CPU runtime says this of a program that has no kernel. */
    if (code == CL_INVALID_PROGRAM_EXECUTABLE)
        return true;
    while (*names) {
        const kiln_bytes name = {names, strcspn(names, ";")};
        add_kernel(arena, kernels, kiln_copy_bytes(arena, name).data);
        names += name.size + (names[name.size] == ';');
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
        /* The program was built for one device, but the binary may be in another's slot: PoCL
         * lists a sub-device's parent, and PoCL 3.1 always fills the first slot. */
        if (sizes[i] && (devices[i] == device || !binary->size))
            *binary = (kiln_bytes){binaries[i], sizes[i]};
    }
    if (code == CL_SUCCESS && binary->size)
        code = kiln_cl->clGetProgramInfo(program, CL_PROGRAM_BINARIES, count * sizeof *binaries,
                                         binaries, NULL);
    return kiln_cl_check(code, "clGetProgramInfo", error);
}

bool kiln_cl_binary_spoils(const kiln_device *device, cl_program program)
{
    enum { GLOBAL_VARIABLE_TOTAL_SIZE = 0x1185 }; /* of OpenCL 2.0 */
    size_t size = 0;
    if (device->quirks->binary_spoils_variables)
        kiln_cl->clGetProgramBuildInfo(program, device->native, GLOBAL_VARIABLE_TOTAL_SIZE,
                                       sizeof size, &size, NULL);
    return size > 0;
}
