/* Streams, memory and copies, which happen at once. */
#include "fake_cuda/objects.h"

#include <string.h>

static const size_t memory_size = (size_t)1 << 30;

static void *as_pointer(kiln_cuda_address address)
{
    return (void *)(uintptr_t)address;
}

bool fake_is_stream(kiln_cuda_stream stream)
{
    /* NULL, CU_STREAM_LEGACY and CU_STREAM_PER_THREAD need no creating. */
    return (uintptr_t)stream <= 2 || fake_find(FAKE_STREAM, stream, 1);
}

int cuStreamCreate(kiln_cuda_stream *stream, unsigned flags)
{
    FAKE_BEGIN(true);
    if (flags > KILN_CU_STREAM_NON_BLOCKING)
        return KILN_CUDA_ERROR_INVALID_VALUE;
    *stream = fake_new(FAKE_STREAM, 1);
    return 0;
}

int cuStreamDestroy_v2(kiln_cuda_stream stream)
{
    FAKE_BEGIN(true);
    return fake_delete(FAKE_STREAM, stream) ? 0 : KILN_CUDA_ERROR_INVALID_HANDLE;
}

int cuStreamSynchronize(kiln_cuda_stream stream)
{
    FAKE_BEGIN(true);
    fake_cuda.synchronize_count++;
    return fake_is_stream(stream) ? 0 : KILN_CUDA_ERROR_INVALID_HANDLE;
}

int cuStreamGetCtx(kiln_cuda_stream stream, clkiln_cuda_context *context)
{
    FAKE_BEGIN(false);
    const fake_object *object = fake_find(FAKE_STREAM, stream, 1);
    *context = object ? object->context : fake_current();
    if (!fake_is_stream(stream))
        return KILN_CUDA_ERROR_INVALID_HANDLE;
    return *context ? 0 : KILN_CUDA_ERROR_INVALID_CONTEXT;
}

static int allocate(fake_kind kind, void **memory, size_t size)
{
    if (size == 0 || size > memory_size)
        return size == 0 ? KILN_CUDA_ERROR_INVALID_VALUE : KILN_CUDA_ERROR_OUT_OF_MEMORY;
    /* New memory holds anything but zeros. */
    *memory = memset(fake_new(kind, size), 0xA5, size);
    return 0;
}

int cuMemAlloc_v2(kiln_cuda_address *address, size_t size)
{
    FAKE_BEGIN(true);
    void *memory = NULL;
    const int result = allocate(FAKE_DEVICE, &memory, size);
    *address = (uintptr_t)memory;
    return result;
}

int cuMemFree_v2(kiln_cuda_address address)
{
    FAKE_BEGIN(true);
    return fake_delete(FAKE_DEVICE, as_pointer(address)) ? 0 : KILN_CUDA_ERROR_INVALID_VALUE;
}

int cuMemGetAddressRange_v2(kiln_cuda_address *base, size_t *size, kiln_cuda_address address)
{
    FAKE_BEGIN(true);
    const fake_object *object = fake_find(FAKE_DEVICE, as_pointer(address), 1);
    if (object && base)
        *base = (uintptr_t)object->memory;
    if (object && size)
        *size = object->size;
    return object ? 0 : KILN_CUDA_ERROR_NOT_FOUND;
}

int cuMemAllocHost_v2(void **memory, size_t size)
{
    FAKE_BEGIN(true);
    return allocate(FAKE_PINNED, memory, size);
}

int cuMemFreeHost(void *memory)
{
    FAKE_BEGIN(true);
    return fake_delete(FAKE_PINNED, memory) ? 0 : KILN_CUDA_ERROR_INVALID_VALUE;
}

/* A module's variables are device memory too. */
static int check_access(kiln_cuda_address address, size_t size, kiln_cuda_stream stream)
{
    if (!fake_is_stream(stream))
        return KILN_CUDA_ERROR_INVALID_HANDLE;
    const bool is_held = fake_find(FAKE_DEVICE, as_pointer(address), size) ||
                         fake_find(FAKE_MODULE, as_pointer(address), size);
    return is_held ? 0 : KILN_CUDA_ERROR_INVALID_VALUE;
}

static int copy_unless(int refusal, void *to, const void *from, size_t size)
{
    if (!refusal)
        memmove(to, from, size);
    return refusal;
}

int cuMemcpyHtoDAsync_v2(kiln_cuda_address to, const void *from, size_t size,
                         kiln_cuda_stream stream)
{
    FAKE_BEGIN(true);
    return copy_unless(check_access(to, size, stream), as_pointer(to), from, size);
}

int cuMemcpyDtoHAsync_v2(void *to, kiln_cuda_address from, size_t size, kiln_cuda_stream stream)
{
    FAKE_BEGIN(true);
    return copy_unless(check_access(from, size, stream), to, as_pointer(from), size);
}

int cuMemcpyDtoDAsync_v2(kiln_cuda_address to, kiln_cuda_address from, size_t size,
                         kiln_cuda_stream stream)
{
    FAKE_BEGIN(true);
    const int result = check_access(to, size, stream);
    return copy_unless(result ? result : check_access(from, size, stream), as_pointer(to),
                       as_pointer(from), size);
}

int cuMemsetD8Async(kiln_cuda_address to, unsigned char value, size_t size, kiln_cuda_stream stream)
{
    FAKE_BEGIN(true);
    const int result = check_access(to, size, stream);
    if (!result)
        memset(as_pointer(to), value, size);
    return result;
}
