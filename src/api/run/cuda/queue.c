/* CUDA's devices, contexts and streams. */
#include "api/run/cuda/calls.h"

#include "device/select.h"
#include "pipeline/handle.h"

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
    if (!queue->cuda || !kiln_cuda_resolve(queue->cuda, &context, error))
        return false;
    queue->target = clkiln_cuda_target(context);
    return CALL(queue, error, cuCtxGetDevice, &queue->cuda_device) && read_limits(queue, error) &&
           start_stream(queue, error);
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

const kiln_runner kiln_cuda_runner = {
    .count_devices = count_devices,
    .open_choice = open_choice,
    .open_index = open_index,
    .start = start,
    .wait = synchronize,
    .close = close_queue,
    .kernels = &kiln_cuda_kernels,
    .memory = &kiln_cuda_memory,
};
