#include "backend/opencl/cubin.h"

#include "backend/cuda/driver.h"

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

/* The two APIs may count GPUs differently. */
static bool find_same_gpu(const kiln_cuda *cuda, cl_device_id device, int *gpu)
{
    enum { DEVICE_UUID_KHR = 0x106A, UUID_SIZE = 16 };
    char wanted[UUID_SIZE];
    char uuid[UUID_SIZE];
    int count = 0;
    if (clGetDeviceInfo(device, DEVICE_UUID_KHR, sizeof wanted, wanted, NULL) != CL_SUCCESS ||
        !KILN_CUDA_CALL(cuda, NULL, cuDeviceGetCount, &count))
        return false;
    for (int i = 0; i < count; i++)
        if (KILN_CUDA_CALL(cuda, NULL, cuDeviceGet, gpu, i) &&
            KILN_CUDA_CALL(cuda, NULL, cuDeviceGetUuid, uuid, *gpu) &&
            memcmp(uuid, wanted, sizeof uuid) == 0)
            return true;
    return false;
}

/* In the current context. Empty on failure. */
static kiln_bytes link_ptx(const kiln_cuda *cuda, kiln_bytes ptx, kiln_arena *arena)
{
    kiln_cuda_link link;
    if (!KILN_CUDA_CALL(cuda, NULL, cuLinkCreate, 0, NULL, NULL, &link))
        return (kiln_bytes){0};
    kiln_bytes cubin = {0};
    void *data;
    size_t size;
    if (KILN_CUDA_CALL(cuda, NULL, cuLinkAddData, link, KILN_CU_JIT_INPUT_PTX, (void *)ptx.data,
                       ptx.size, "program", 0, NULL, NULL) &&
        KILN_CUDA_CALL(cuda, NULL, cuLinkComplete, link, &data, &size))
        cubin = kiln_copy_bytes(arena, (kiln_bytes){data, size});
    (void)cuda->cuLinkDestroy(link);
    return cubin;
}

static kiln_bytes make_cubin(cl_device_id device, kiln_bytes ptx, kiln_arena *arena)
{
    kiln_cuda cuda;
    int gpu;
    clkiln_cuda_context context;
    kiln_bytes cubin = {0};
    if (!kiln_cuda_open(&cuda, NULL) || !find_same_gpu(&cuda, device, &gpu) ||
        !KILN_CUDA_CALL(&cuda, NULL, cuDevicePrimaryCtxRetain, &context, gpu))
        return cubin;
    if (kiln_cuda_enter(&cuda, context, NULL)) {
        cubin = link_ptx(&cuda, ptx, arena);
        kiln_cuda_leave(&cuda);
    }
    (void)cuda.cuDevicePrimaryCtxRelease(gpu);
    return cubin;
}

/* A query's status and value. One too long for this fails, and so does the comparison. */
typedef struct answer {
    cl_int status;
    size_t size;
    char value[1024];
} answer;

typedef enum subject { KERNEL, WORK_GROUP, ARGUMENT } subject;

static answer ask(cl_kernel kernel, cl_device_id device, subject about, cl_uint query,
                  cl_uint argument)
{
    answer got = {0};
    const size_t room = sizeof got.value;
    if (about == KERNEL)
        got.status = clGetKernelInfo(kernel, query, room, got.value, &got.size);
    else if (about == WORK_GROUP)
        got.status = clGetKernelWorkGroupInfo(kernel, device, query, room, got.value, &got.size);
    else
        got.status = clGetKernelArgInfo(kernel, argument, query, room, got.value, &got.size);
    return got;
}

static bool answer_alike(const cl_kernel kernels[2], cl_device_id device, subject about,
                         cl_uint query, cl_uint argument)
{
    const answer a = ask(kernels[0], device, about, query, argument);
    const answer b = ask(kernels[1], device, about, query, argument);
    if (a.status != CL_SUCCESS || b.status != CL_SUCCESS)
        return a.status == CL_KERNEL_ARG_INFO_NOT_AVAILABLE;
    return a.size == b.size && memcmp(a.value, b.value, sizeof a.value) == 0;
}

static bool kernels_agree(const cl_kernel kernels[2], cl_device_id device)
{
    static const struct {
        subject about;
        cl_uint query;
    } queries[] = {{KERNEL, CL_KERNEL_NUM_ARGS},
                   {KERNEL, CL_KERNEL_ATTRIBUTES},
                   {WORK_GROUP, CL_KERNEL_WORK_GROUP_SIZE},
                   {WORK_GROUP, CL_KERNEL_COMPILE_WORK_GROUP_SIZE},
                   {WORK_GROUP, CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE},
                   {WORK_GROUP, CL_KERNEL_LOCAL_MEM_SIZE},
                   {WORK_GROUP, CL_KERNEL_PRIVATE_MEM_SIZE},
                   {ARGUMENT, CL_KERNEL_ARG_ADDRESS_QUALIFIER},
                   {ARGUMENT, CL_KERNEL_ARG_ACCESS_QUALIFIER},
                   {ARGUMENT, CL_KERNEL_ARG_TYPE_NAME},
                   {ARGUMENT, CL_KERNEL_ARG_TYPE_QUALIFIER},
                   {ARGUMENT, CL_KERNEL_ARG_NAME}};
    cl_uint argument_count = 0;
    if (clGetKernelInfo(kernels[0], CL_KERNEL_NUM_ARGS, sizeof argument_count, &argument_count,
                        NULL) != CL_SUCCESS)
        return false;
    for (size_t i = 0; i < KILN_COUNT(queries); i++)
        for (cl_uint n = 0; n < (queries[i].about == ARGUMENT ? argument_count : 1); n++)
            if (!answer_alike(kernels, device, queries[i].about, queries[i].query, n))
                return false;
    return true;
}

static bool programs_agree(cl_program source_built, cl_program loaded, cl_device_id device,
                           const kiln_strings *names)
{
    size_t count = 0;
    bool agree = clGetProgramInfo(loaded, CL_PROGRAM_NUM_KERNELS, sizeof count, &count, NULL) ==
                     CL_SUCCESS &&
                 count * 2 == names->count;
    for (size_t i = 0; agree && i < count; i++) {
        const char *symbol = names->items[2 * i + 1];
        const cl_kernel kernels[] = {clCreateKernel(source_built, symbol, NULL),
                                     clCreateKernel(loaded, symbol, NULL)};
        agree = kernels[0] && kernels[1] && kernels_agree(kernels, device);
        for (size_t k = 0; k < KILN_COUNT(kernels); k++)
            if (kernels[k])
                (void)clReleaseKernel(kernels[k]);
    }
    return agree;
}

void kiln_add_cubin(const kiln_device *device, cl_context context, cl_program source_built,
                    const kiln_strings *options, kiln_arena *arena, kiln_product *product)
{
    if (!stay_in_front_end(options))
        return;
    const kiln_product cubin = {.binary = make_cubin(device->native, product->binary, arena)};
    void *loaded = NULL;
    clkiln_error refusal;
    if (cubin.binary.size == 0 ||
        !device->backend->load(device, context, options, &cubin, &loaded, &refusal))
        return;
    if (programs_agree(source_built, loaded, device->native, &product->kernels))
        product->fast_binary = cubin.binary;
    device->backend->release(device, context, loaded);
}
