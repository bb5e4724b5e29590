#include "api/run/runner.h"

#include <stdlib.h>
#include <string.h>

static clkiln_buffer *add_buffer(clkiln_queue *queue, size_t size, clkiln_error *error)
{
    if (!kiln_given(queue, "queue", error))
        return NULL;
    clkiln_buffer *buffer = malloc(sizeof *buffer);
    if (!buffer) {
        kiln_fail_memory(error);
        return NULL;
    }
    *buffer = (clkiln_buffer){.queue = queue, .size = size, .owns_native = true};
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

/* Drivers refuse 0 bytes, but a rank with no particles has empty arrays. */
static size_t allocated_size(size_t size)
{
    return size ? size : 1;
}

clkiln_buffer *clkiln_buffer_new(clkiln_queue *queue, size_t size, const void *data,
                                 clkiln_error *error)
{
    clkiln_buffer *buffer = add_buffer(queue, size, error);
    if (!buffer || !queue->runner->memory->allocate(buffer, allocated_size(size), error))
        return keep_if(false, buffer);
    if (data)
        return keep_if(clkiln_buffer_write(buffer, 0, size, data, error) == CLKILN_OK, buffer);
    /* Waits, since another queue may be the first to use it. */
    return keep_if(clkiln_buffer_zero(buffer, error) == CLKILN_OK &&
                       queue->runner->wait(queue, error),
                   buffer);
}

clkiln_buffer *clkiln_buffer_new_pinned(clkiln_queue *queue, size_t size, clkiln_error *error)
{
    clkiln_buffer *buffer = add_buffer(queue, size, error);
    if (!buffer || !queue->runner->memory->allocate_pinned(buffer, allocated_size(size), error))
        return keep_if(false, buffer);
    memset(buffer->host, 0, size);
    return buffer;
}

static bool check_wrapped(const clkiln_buffer *buffer, clkiln_error *error)
{
    size_t size = 0;
    if (!buffer->queue->runner->memory->measure(buffer, &size, error))
        return false;
    return buffer->size <= size ||
           kiln_fail(error, CLKILN_ERROR_INPUT, "the memory to wrap has %zu bytes, not %zu", size,
                     buffer->size);
}

clkiln_buffer *clkiln_buffer_wrap(clkiln_queue *queue, void *native, size_t size,
                                  clkiln_error *error)
{
    if (!kiln_given(native, "memory to wrap", error))
        return NULL;
    clkiln_buffer *buffer = add_buffer(queue, size, error);
    if (!buffer)
        return NULL;
    buffer->native = native;
    buffer->owns_native = false;
    return keep_if(check_wrapped(buffer, error), buffer);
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
        return queue->runner->memory->copy(queue, to, from, size, error);
    if (!queue->runner->wait(queue, error))
        return false;
    memmove(to.host, from.host, size);
    return true;
}

static bool check_transfer(const clkiln_buffer *buffer, size_t offset, size_t size,
                           const void *data, clkiln_error *error)
{
    return check_range(buffer, offset, size, error) &&
           (size == 0 || kiln_given(data, "host memory", error));
}

clkiln_status clkiln_buffer_write(clkiln_buffer *buffer, size_t offset, size_t size,
                                  const void *data, clkiln_error *error)
{
    error = KILN_ERROR_OR_SCRATCH(error);
    const kiln_place from = {.host = (void *)data};
    return kiln_status_of(check_transfer(buffer, offset, size, data, error) &&
                              copy(buffer->queue, place_in(buffer, offset), from, size, error) &&
                              buffer->queue->runner->wait(buffer->queue, error),
                          error);
}

clkiln_status clkiln_buffer_read(const clkiln_buffer *buffer, size_t offset, size_t size,
                                 void *data, clkiln_error *error)
{
    error = KILN_ERROR_OR_SCRATCH(error);
    const kiln_place to = {.host = data};
    return kiln_status_of(check_transfer(buffer, offset, size, data, error) &&
                              copy(buffer->queue, to, place_in(buffer, offset), size, error) &&
                              buffer->queue->runner->wait(buffer->queue, error),
                          error);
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
        return queue->runner->memory->zero(buffer, error);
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
        queue->runner->memory->release_buffer(buffer);
    kiln_link_remove(&buffer->link);
    free(buffer);
}
