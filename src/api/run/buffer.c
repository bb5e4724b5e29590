#include "api/run/runner.h"

#include <stdlib.h>
#include <string.h>

static clkiln_buffer *add_buffer(clkiln_queue *queue, size_t size, clkiln_error *error)
{
    clkiln_buffer *buffer =
        kiln_given(queue, "queue", error) ? kiln_calloc(1, sizeof *buffer, error) : NULL;
    if (!buffer)
        return NULL;
    *buffer = (clkiln_buffer){.queue = queue, .size = size};
    kiln_link_add(&queue->buffers, &buffer->link);
    return buffer;
}

static clkiln_buffer *keep_if(bool is_made, clkiln_buffer *buffer)
{
    if (is_made)
        return buffer;
    clkiln_buffer_free(buffer);
    return NULL;
}

static clkiln_buffer *allocate(clkiln_queue *queue, size_t size, bool is_pinned,
                               clkiln_error *error)
{
    clkiln_buffer *buffer = add_buffer(queue, size, error);
    if (!buffer)
        return NULL;
    buffer->owns_native = true;
    /* Drivers refuse 0 bytes, but an application may have empty arrays. */
    return keep_if(queue->runner->allocate(buffer, KILN_MAX(size, 1), is_pinned, error), buffer);
}

clkiln_buffer *clkiln_buffer_new(clkiln_queue *queue, size_t size, const void *data,
                                 clkiln_error *error)
{
    clkiln_buffer *buffer = allocate(queue, size, false, error);
    if (!buffer)
        return NULL;
    if (data)
        return keep_if(clkiln_buffer_write(buffer, 0, size, data, error) == CLKILN_OK, buffer);
    /* It waits, because another queue may be the first to use the buffer. */
    return keep_if(clkiln_buffer_zero(buffer, error) == CLKILN_OK &&
                       queue->runner->wait(queue, error),
                   buffer);
}

clkiln_buffer *clkiln_buffer_new_pinned(clkiln_queue *queue, size_t size, clkiln_error *error)
{
    clkiln_buffer *buffer = allocate(queue, size, true, error);
    if (buffer)
        memset(buffer->host, 0, size);
    return buffer;
}

clkiln_buffer *clkiln_buffer_wrap(clkiln_queue *queue, void *native, size_t size,
                                  clkiln_error *error)
{
    clkiln_buffer *buffer =
        kiln_given(native, "memory to wrap", error) ? add_buffer(queue, size, error) : NULL;
    if (!buffer)
        return NULL;
    buffer->native = native;
    size_t available = 0;
    const bool fits = queue->runner->measure(buffer, &available, error) &&
                      (size <= available ||
                       kiln_fail(error, CLKILN_ERROR_INPUT,
                                 "the memory to wrap has %zu bytes, not %zu", available, size));
    return keep_if(fits, buffer);
}

size_t clkiln_buffer_size(const clkiln_buffer *buffer)
{
    return buffer ? buffer->size : 0;
}

void *clkiln_buffer_host(const clkiln_buffer *buffer)
{
    return buffer ? buffer->host : NULL;
}

void *clkiln_buffer_native(const clkiln_buffer *buffer)
{
    return buffer && !buffer->host ? buffer->native : NULL;
}

static bool check_range(const clkiln_buffer *buffer, size_t offset, size_t size,
                        clkiln_error *error)
{
    if (!kiln_given(buffer, "buffer", error))
        return false;
    return (offset <= buffer->size && size <= buffer->size - offset) ||
           kiln_fail(error, CLKILN_ERROR_INPUT,
                     "%zu bytes at offset %zu do not fit in a buffer of %zu bytes", size, offset,
                     buffer->size);
}

static kiln_place place_in(const clkiln_buffer *buffer, size_t offset)
{
    if (buffer->host)
        return (kiln_place){.host = (char *)buffer->host + offset};
    return (kiln_place){.device = buffer->native, .offset = offset};
}

static bool copy(const clkiln_queue *queue, kiln_place to, kiln_place from, size_t size,
                 clkiln_error *error)
{
    if (size == 0)
        return true;
    if (!to.host || !from.host)
        return queue->runner->copy(queue, to, from, size, error);
    if (!queue->runner->wait(queue, error))
        return false;
    memmove(to.host, from.host, size);
    return true;
}

/* Copies between a buffer and the caller's memory, and waits for that. */
static clkiln_status transfer(const clkiln_buffer *buffer, size_t offset, size_t size, void *data,
                              bool is_write, clkiln_error *error)
{
    error = KILN_ERROR_OR_SCRATCH(error);
    if (!check_range(buffer, offset, size, error) ||
        (size > 0 && !kiln_given(data, "host memory", error)))
        return error->status;
    const clkiln_queue *queue = buffer->queue;
    const kiln_place ours = place_in(buffer, offset);
    const kiln_place theirs = {.host = data};
    const bool is_queued =
        is_write ? copy(queue, ours, theirs, size, error) : copy(queue, theirs, ours, size, error);
    return kiln_status_of(is_queued && queue->runner->wait(queue, error), error);
}

clkiln_status clkiln_buffer_write(clkiln_buffer *buffer, size_t offset, size_t size,
                                  const void *data, clkiln_error *error)
{
    return transfer(buffer, offset, size, (void *)data, true, error);
}

clkiln_status clkiln_buffer_read(const clkiln_buffer *buffer, size_t offset, size_t size,
                                 void *data, clkiln_error *error)
{
    return transfer(buffer, offset, size, data, false, error);
}

static bool check_copy(const clkiln_buffer *to, size_t to_offset, const clkiln_buffer *from,
                       size_t from_offset, size_t size, clkiln_error *error)
{
    if (!check_range(to, to_offset, size, error) || !check_range(from, from_offset, size, error))
        return false;
    if (to->queue->target.context != from->queue->target.context)
        return kiln_fail(error, CLKILN_ERROR_INPUT,
                         "the buffers are in two contexts; read from one and write to the other");
    if (to->native == from->native && to_offset < from_offset + size &&
        from_offset < to_offset + size)
        return kiln_fail(error, CLKILN_ERROR_INPUT,
                         "%zu bytes at offsets %zu and %zu of one buffer overlap", size,
                         from_offset, to_offset);
    return true;
}

clkiln_status clkiln_buffer_copy(clkiln_buffer *to, size_t to_offset, const clkiln_buffer *from,
                                 size_t from_offset, size_t size, clkiln_error *error)
{
    error = KILN_ERROR_OR_SCRATCH(error);
    return kiln_status_of(
        check_copy(to, to_offset, from, from_offset, size, error) &&
            copy(to->queue, place_in(to, to_offset), place_in(from, from_offset), size, error),
        error);
}

static bool zero(const clkiln_buffer *buffer, clkiln_error *error)
{
    const clkiln_queue *queue = buffer->queue;
    if (buffer->size == 0)
        return true;
    if (!buffer->host)
        return queue->runner->zero(buffer, error);
    if (!queue->runner->wait(queue, error))
        return false;
    memset(buffer->host, 0, buffer->size);
    return true;
}

clkiln_status clkiln_buffer_zero(clkiln_buffer *buffer, clkiln_error *error)
{
    error = KILN_ERROR_OR_SCRATCH(error);
    return kiln_status_of(kiln_given(buffer, "buffer", error) && zero(buffer, error), error);
}

void clkiln_buffer_free(clkiln_buffer *buffer)
{
    if (!buffer)
        return;
    const clkiln_queue *queue = buffer->queue;
    queue->runner->wait(queue, NULL);
    if (buffer->owns_native && buffer->native)
        queue->runner->release_buffer(buffer);
    kiln_link_remove(&buffer->link);
    free(buffer);
}
