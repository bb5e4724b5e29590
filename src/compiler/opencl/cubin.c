/* NVIDIA's OpenCL gives PTX as its binary, which every new node must compile again. It also accepts
 * the cubin that its assembler makes of that PTX, though it does not document this. */
#include "compiler/opencl/opencl.h"

#include "compiler/opencl/assembler.h"

#include <string.h>

/* Whether all that the options ask for is in the PTX. Others, such as -cl-nv-maxrregcount and
 * -cl-opt-disable, go to the assembler, and the cubin would silently lose them. */
static bool stay_in_front_end(const kiln_strings *options)
{
    static const char *known[] = {"-cl-fast-relaxed-math",
                                  "-cl-denorms-are-zero",
                                  "-cl-mad-enable",
                                  "-cl-no-signed-zeros",
                                  "-cl-finite-math-only",
                                  "-cl-unsafe-math-optimizations",
                                  "-cl-single-precision-constant",
                                  "-cl-fp32-correctly-rounded-divide-sqrt",
                                  "-cl-kernel-arg-info",
                                  "-w",
                                  "-Werror"};
    const kiln_strings list = {.items = known, .count = KILN_COUNT(known)};
    for (size_t i = 0; i < options->count; i++)
        if (!kiln_strings_have(&list, options->items[i]) &&
            !kiln_starts_with(options->items[i], "-cl-std="))
            return false;
    return true;
}

static bool answer_alike(const cl_kernel kernels[2], kiln_cl_subject about, cl_uint query,
                         kiln_arena *arena)
{
    kiln_bytes answers[2];
    cl_int codes[2] = {CL_SUCCESS, CL_SUCCESS};
    for (size_t k = 0; k < KILN_COUNT(answers); k++) {
        about.kernel = kernels[k];
        answers[k] = kiln_cl_bytes(arena, about, query, &codes[k]);
    }
    if (codes[0] != CL_SUCCESS || codes[1] != CL_SUCCESS)
        return codes[0] == CL_KERNEL_ARG_INFO_NOT_AVAILABLE;
    return answers[0].size == answers[1].size &&
           memcmp(answers[0].data, answers[1].data, answers[0].size) == 0;
}

static bool kernels_agree(const cl_kernel kernels[2], cl_device_id device, kiln_arena *arena)
{
    static const cl_uint of_group[] = {CL_KERNEL_WORK_GROUP_SIZE, CL_KERNEL_COMPILE_WORK_GROUP_SIZE,
                                       CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE,
                                       CL_KERNEL_LOCAL_MEM_SIZE, CL_KERNEL_PRIVATE_MEM_SIZE};
    static const cl_uint of_argument[] = {CL_KERNEL_ARG_ADDRESS_QUALIFIER,
                                          CL_KERNEL_ARG_ACCESS_QUALIFIER, CL_KERNEL_ARG_TYPE_NAME,
                                          CL_KERNEL_ARG_TYPE_QUALIFIER, CL_KERNEL_ARG_NAME};
    cl_uint argument_count = 0;
    bool agree = kiln_cl->clGetKernelInfo(kernels[0], CL_KERNEL_NUM_ARGS, sizeof argument_count,
                                          &argument_count, NULL) == CL_SUCCESS &&
                 answer_alike(kernels, (kiln_cl_subject){0}, CL_KERNEL_NUM_ARGS, arena) &&
                 answer_alike(kernels, (kiln_cl_subject){0}, CL_KERNEL_ATTRIBUTES, arena);
    for (size_t i = 0; agree && i < KILN_COUNT(of_group); i++)
        agree = answer_alike(kernels, (kiln_cl_subject){.device = device}, of_group[i], arena);
    for (cl_uint n = 0; n < argument_count; n++)
        for (size_t i = 0; agree && i < KILN_COUNT(of_argument); i++)
            agree = answer_alike(kernels, (kiln_cl_subject){.argument = n}, of_argument[i], arena);
    return agree;
}

static bool programs_agree(cl_program source_built, cl_program loaded, cl_device_id device,
                           const kiln_strings *names, kiln_arena *arena)
{
    size_t count = 0;
    bool agree = kiln_cl->clGetProgramInfo(loaded, CL_PROGRAM_NUM_KERNELS, sizeof count, &count,
                                           NULL) == CL_SUCCESS &&
                 count * 2 == names->count;
    for (size_t i = 0; agree && i < count; i++) {
        const char *symbol = names->items[2 * i + 1];
        const cl_kernel kernels[] = {kiln_cl->clCreateKernel(source_built, symbol, NULL),
                                     kiln_cl->clCreateKernel(loaded, symbol, NULL)};
        agree = kernels[0] && kernels[1] && kernels_agree(kernels, device, arena);
        for (size_t k = 0; k < KILN_COUNT(kernels); k++)
            if (kernels[k])
                (void)kiln_cl->clReleaseKernel(kernels[k]);
    }
    return agree;
}

void kiln_add_cubin(const kiln_device *device, cl_context context, cl_program source_built,
                    const kiln_strings *options, kiln_arena *arena, kiln_artifact *artifact)
{
    if (!stay_in_front_end(options))
        return;
    const kiln_assembly made = kiln_assemble(artifact->binary, device->facts.compute_capability,
                                             &(kiln_strings){0}, arena);
    const kiln_artifact cubin = {.binary = made.cubin};
    void *loaded = NULL;
    if (cubin.binary.size == 0 ||
        !kiln_cl_load(device, context, artifact->options, &cubin, &loaded, NULL))
        return;
    if (programs_agree(source_built, loaded, device->native, &artifact->kernels, arena))
        artifact->fast_binary = cubin.binary;
    kiln_cl->clReleaseProgram(loaded);
}
