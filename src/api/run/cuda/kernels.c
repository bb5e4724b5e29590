/* Finds and launches CUDA kernels. */
#include "api/run/cuda/calls.h"

#include <stdlib.h>

/* These must agree with cl/clkiln/opencl_as_cuda.h. A `local` pointer is passed as an offset into
 * dynamic shared memory, and a kernel's required group size is in a variable of its module. */
enum { LOCAL_ALIGNMENT = 128 };
#define GROUP_SIZE_PREFIX "__kiln_group_size_"

static void release_program(const clkiln_queue *queue, void *native)
{
    clkiln_cuda_unload(queue->kiln, queue->target.context, native, NULL);
}

static bool read_attribute(const clkiln_function *function, int attribute, size_t *answer,
                           clkiln_error *error)
{
    int value = 0;
    const bool is_read = CALL(function->program->queue, error, cuFuncGetAttribute, &value,
                              attribute, function->native);
    *answer = (size_t)value;
    return is_read;
}

/* The driver gives no count: the list ends at the first index that it refuses. */
static bool read_parameters(clkiln_function *function, clkiln_error *error)
{
    const clkiln_queue *queue = function->program->queue;
    function->has_parameters = queue->cuda->cuFuncGetParamInfo != NULL;
    for (size_t index = 0; function->has_parameters; index++) {
        clkiln_error refusal;
        size_t offset = 0;
        kiln_parameter parameter = {0};
        if (!CALL(queue, &refusal, cuFuncGetParamInfo, function->native, index, &offset,
                  &parameter.size))
            return refusal.driver_code == KILN_CUDA_ERROR_INVALID_VALUE ||
                   kiln_cuda_check(queue->cuda, "cuFuncGetParamInfo", refusal.driver_code, error);
        (void)KILN_PUSH(&function->program->arena, &function->parameters, parameter);
    }
    return true;
}

static bool read_required_size(clkiln_function *function, clkiln_error *error)
{
    clkiln_program *program = function->program;
    const clkiln_queue *queue = program->queue;
    const char *variable = kiln_format(&program->arena, GROUP_SIZE_PREFIX "%s", function->name);
    clkiln_error refusal;
    kiln_cuda_address address = 0;
    size_t size = 0;
    unsigned required[KILN_DIMENSIONS] = {0};
    if (!kiln_arena_ok(&program->arena, error))
        return false;
    if (!CALL(queue, &refusal, cuModuleGetGlobal, &address, &size, program->native, variable))
        return refusal.driver_code == KILN_CUDA_ERROR_NOT_FOUND ||
               kiln_cuda_check(queue->cuda, "cuModuleGetGlobal", refusal.driver_code, error);
    if (!CALL(queue, error, cuMemcpyDtoHAsync, required, address, sizeof required, queue->native) ||
        !queue->runner->wait(queue, error))
        return false;
    for (size_t d = 0; d < KILN_DIMENSIONS; d++)
        function->required_size[d] = required[d];
    return true;
}

static bool find_function(clkiln_function *function, clkiln_error *error)
{
    const clkiln_program *program = function->program;
    const clkiln_queue *queue = program->queue;
    function->native = clkiln_cuda_kernel(queue->kiln, queue->target.context, program->native,
                                          program->report, function->name, error);
    if (!function->native ||
        !read_attribute(function, KILN_CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES,
                        &function->static_local_size, error) ||
        !read_attribute(function, KILN_CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK,
                        &function->largest_group, error))
        return false;
    function->assured_group = function->largest_group;
    function->group_multiple = queue->cuda_warp_size;
    return read_parameters(function, error) && read_required_size(function, error);
}

/* A CUfunction is released with its module. */
static void release_function(clkiln_function *function)
{
    (void)function;
}

/* To use more than 48 KiB of shared memory in all, a kernel must have its limit raised. */
static bool allow_shared_size(const clkiln_function *function, size_t size, clkiln_error *error)
{
    const int attribute = KILN_CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
    size_t allowed = 0;
    if (size > 0 && !read_attribute(function, attribute, &allowed, error))
        return false;
    return size <= allowed || CALL(function->program->queue, error, cuFuncSetAttribute,
                                   function->native, attribute, (int)size);
}

/* The driver takes a pointer to each argument, so addresses and offsets go in `addresses`. */
static bool enqueue(const clkiln_function *function, const kiln_launch *launch, void **pointers,
                    uint64_t *addresses, clkiln_error *error)
{
    const clkiln_queue *queue = function->program->queue;
    const clkiln_grid *grid = &launch->grid;
    size_t shared_size = grid->shared_size;
    for (size_t i = 0; i < launch->arg_count; i++) {
        const clkiln_arg *arg = &launch->args[i];
        pointers[i] = arg->kind == CLKILN_ARG_VALUE ? (void *)arg->data : &addresses[i];
        if (arg->kind == CLKILN_ARG_BUFFER)
            addresses[i] = address_of(clkiln_buffer_native(arg->data));
        if (arg->kind == CLKILN_ARG_LOCAL) {
            addresses[i] = (shared_size + LOCAL_ALIGNMENT - 1) / LOCAL_ALIGNMENT * LOCAL_ALIGNMENT;
            shared_size = addresses[i] + arg->size;
        }
    }
    return allow_shared_size(function, shared_size, error) &&
           CALL(queue, error, cuLaunchKernel, function->native, (unsigned)grid->groups[0],
                (unsigned)grid->groups[1], (unsigned)grid->groups[2], (unsigned)grid->group_size[0],
                (unsigned)grid->group_size[1], (unsigned)grid->group_size[2], (unsigned)shared_size,
                queue->native, pointers, NULL);
}

static bool launch_function(clkiln_function *function, const kiln_launch *launch,
                            clkiln_error *error)
{
    void **pointers = kiln_calloc(launch->arg_count + 1, sizeof *pointers, error);
    uint64_t *addresses = kiln_calloc(launch->arg_count + 1, sizeof *addresses, error);
    const bool is_queued =
        pointers && addresses && enqueue(function, launch, pointers, addresses, error);
    free(pointers);
    free(addresses);
    return is_queued;
}

const kiln_kernel_runner kiln_cuda_kernels = {
    .release_program = release_program,
    .find_function = find_function,
    .release_function = release_function,
    .launch = launch_function,
};
