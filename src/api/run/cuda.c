/* The queues, kernels and buffers of <clkiln/run.h> on the CUDA driver. */
#include "api/run/runner.h"

#include "device/select.h"
#include "pipeline/handle.h"
#include "runtime/cuda/driver.h"

#include <stdlib.h>
#include <string.h>

/* Makes one call in the queue's context. */
#define CALL(queue, ...) KILN_CUDA_CALL_IN((queue)->cuda, (queue)->target.context, __VA_ARGS__)

static kiln_cuda_address address_of(const void *native)
{
    return (uintptr_t)native;
}

static size_t count_devices(clkiln *kiln, clkiln_error *error)
{
    const kiln_cuda *cuda = kiln_cuda_of(kiln, error);
    int count = 0;
    if (!cuda || !KILN_CUDA_CALL(cuda, error, cuDeviceGetCount, &count))
        return 0;
    if (count == 0)
        kiln_fail(error, CLKILN_ERROR_NO_DEVICE, "the CUDA driver has no device");
    return (size_t)count;
}

static bool open_index(clkiln_queue *queue, size_t index, clkiln_error *error)
{
    const kiln_cuda *cuda = queue->cuda = kiln_cuda_of(queue->kiln, error);
    clkiln_cuda_context context = NULL;
    queue->owns_context =
        cuda && KILN_CUDA_CALL(cuda, error, cuDeviceGet, &queue->cuda_device, (int)index) &&
        KILN_CUDA_CALL(cuda, error, cuDevicePrimaryCtxRetain, &context, queue->cuda_device);
    queue->target = clkiln_cuda_target(context);
    return queue->owns_context;
}

static bool list_candidates(const kiln_cuda *cuda, kiln_arena *arena, kiln_candidate *candidates,
                            size_t count, clkiln_error *error)
{
    for (size_t i = 0; candidates && i < count; i++) {
        char name[256] = "";
        int device = 0;
        if (!KILN_CUDA_CALL(cuda, error, cuDeviceGet, &device, (int)i) ||
            !KILN_CUDA_CALL(cuda, error, cuDeviceGetName, name, (int)sizeof name - 1, device))
            return false;
        candidates[i] = (kiln_candidate){kiln_copy(arena, name), "NVIDIA", CLKILN_DEVICE_GPU};
    }
    return kiln_arena_ok(arena, error);
}

static bool open_choice(clkiln_queue *queue, const char *choice, clkiln_error *error)
{
    const size_t count = count_devices(queue->kiln, error);
    if (count == 0)
        return false;
    const kiln_setting setting = kiln_device_choice(&queue->kiln->environment, choice);
    kiln_arena arena = {0};
    kiln_candidate *candidates = kiln_new(&arena, count, sizeof *candidates);
    size_t index = 0;
    const bool is_chosen =
        list_candidates(kiln_cuda_of(queue->kiln, error), &arena, candidates, count, error) &&
        kiln_select(candidates, count, setting, "device", &index, error);
    kiln_arena_free(&arena);
    return is_chosen && open_index(queue, index, error);
}

/* Keeps the larger value, if `limit` has one already. */
static bool read_limit(const clkiln_queue *queue, int attribute, size_t *limit, clkiln_error *error)
{
    int value = 0;
    const bool is_read = KILN_CUDA_CALL(queue->cuda, error, cuDeviceGetAttribute, &value, attribute,
                                        queue->cuda_device);
    *limit = KILN_MAX(*limit, (size_t)value);
    return is_read;
}

static bool read_limits(clkiln_queue *queue, clkiln_error *error)
{
    kiln_limits *limits = &queue->limits;
    limits->items = SIZE_MAX;
    for (int d = 0; d < KILN_DIMENSIONS; d++)
        if (!read_limit(queue, KILN_CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X + d, &limits->group_size[d],
                        error) ||
            !read_limit(queue, KILN_CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X + d, &limits->groups[d],
                        error))
            return false;
    return read_limit(queue, KILN_CU_DEVICE_ATTRIBUTE_WARP_SIZE, &queue->cuda_warp_size, error) &&
           read_limit(queue, KILN_CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK,
                      &limits->local_size, error) &&
           read_limit(queue, KILN_CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN,
                      &limits->local_size, error);
}

static bool start_stream(clkiln_queue *queue, clkiln_error *error)
{
    if (queue->native) {
        clkiln_cuda_context context = NULL;
        return CALL(queue, error, cuStreamGetCtx, queue->native, &context) &&
               (context == queue->target.context ||
                kiln_fail(error, CLKILN_ERROR_INPUT,
                          "the stream does not belong to the target's context"));
    }
    /* This stream synchronises with the default one, where the caller's cudaMemcpy() runs. */
    kiln_cuda_stream stream = NULL;
    queue->owns_native = CALL(queue, error, cuStreamCreate, &stream, KILN_CU_STREAM_DEFAULT);
    queue->native = stream;
    return queue->owns_native;
}

static bool start(clkiln_queue *queue, clkiln_error *error)
{
    clkiln_cuda_context context = queue->target.context;
    queue->cuda = kiln_cuda_of(queue->kiln, error);
    if (!queue->cuda || !kiln_cuda_find_gpu(queue->cuda, &context, &queue->cuda_device, error))
        return false;
    queue->target = clkiln_cuda_target(context);
    return read_limits(queue, error) && start_stream(queue, error);
}

static bool synchronize(const clkiln_queue *queue, clkiln_error *error)
{
    return CALL(queue, error, cuStreamSynchronize, queue->native);
}

static void close_queue(clkiln_queue *queue)
{
    if (queue->owns_native)
        (void)CALL(queue, NULL, cuStreamDestroy, queue->native);
    if (queue->owns_context)
        queue->cuda->cuDevicePrimaryCtxRelease(queue->cuda_device);
}

/* These must agree with cl/clkiln/opencl_as_cuda.h. A `local` pointer is passed as an offset into
 * dynamic shared memory, and a kernel's required group size is in a variable of its module. */
enum { LOCAL_ALIGNMENT = 128 };
#define GROUP_SIZE_PREFIX "__kiln_group_size_"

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

/* The two differ if C++ or CUDA has taken the name. */
static const char *symbol_of(const clkiln_function *function)
{
    const clkiln_report *report = function->program->report;
    for (size_t i = 0; report && i < report->kernel_count; i++)
        if (strcmp(report->kernels[i].name, function->name) == 0)
            return report->kernels[i].symbol;
    return function->name;
}

static bool read_required_size(clkiln_function *function, clkiln_error *error)
{
    clkiln_program *program = function->program;
    const clkiln_queue *queue = program->queue;
    const char *variable =
        kiln_format(&program->arena, GROUP_SIZE_PREFIX "%s", symbol_of(function));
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

static bool allocate(clkiln_buffer *buffer, size_t size, bool is_pinned, clkiln_error *error)
{
    kiln_cuda_address address = 0;
    if (is_pinned ? !CALL(buffer->queue, error, cuMemAllocHost, &buffer->host, size)
                  : !CALL(buffer->queue, error, cuMemAlloc, &address, size))
        return false;
    buffer->native = is_pinned ? buffer->host : (void *)(uintptr_t)address;
    return true;
}

static bool measure(const clkiln_buffer *buffer, size_t *size, clkiln_error *error)
{
    const kiln_cuda_address address = address_of(buffer->native);
    kiln_cuda_address base = 0;
    size_t whole_size = 0;
    if (!CALL(buffer->queue, error, cuMemGetAddressRange, &base, &whole_size, address))
        return false;
    *size = whole_size - (size_t)(address - base);
    return true;
}

static void release_buffer(clkiln_buffer *buffer)
{
    if (buffer->host)
        (void)CALL(buffer->queue, NULL, cuMemFreeHost, buffer->host);
    else
        (void)CALL(buffer->queue, NULL, cuMemFree, address_of(buffer->native));
}

static bool zero(const clkiln_buffer *buffer, clkiln_error *error)
{
    return CALL(buffer->queue, error, cuMemsetD8Async, address_of(buffer->native), 0, buffer->size,
                buffer->queue->native);
}

static bool copy(const clkiln_queue *queue, kiln_place to, kiln_place from, size_t size,
                 clkiln_error *error)
{
    const kiln_cuda_address target = address_of(to.device) + to.offset;
    const kiln_cuda_address source = address_of(from.device) + from.offset;
    if (from.host)
        return CALL(queue, error, cuMemcpyHtoDAsync, target, from.host, size, queue->native);
    if (to.host)
        return CALL(queue, error, cuMemcpyDtoHAsync, to.host, source, size, queue->native);
    return CALL(queue, error, cuMemcpyDtoDAsync, target, source, size, queue->native);
}

const kiln_runner kiln_cuda_runner = {
    .count_devices = count_devices,
    .open_choice = open_choice,
    .open_index = open_index,
    .start = start,
    .wait = synchronize,
    .close = close_queue,
    .find_function = find_function,
    .launch = launch_function,
    .allocate = allocate,
    .measure = measure,
    .release_buffer = release_buffer,
    .zero = zero,
    .copy = copy,
};
