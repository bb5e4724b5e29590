/* CUDA's device and pinned memory. */
#include "api/run/cuda/calls.h"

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

const kiln_memory_runner kiln_cuda_memory = {
    .allocate = allocate,
    .measure = measure,
    .release_buffer = release_buffer,
    .zero = zero,
    .copy = copy,
};
