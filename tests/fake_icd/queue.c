/* Queues and buffers. Every command is done at once, and there are no events. */
#include "fake_icd/fake.h"

#define NO_EVENTS cl_uint wait_count, const cl_event *waits, cl_event *event
#define START(call) start((call), wait_count || waits || event)

struct _cl_command_queue {
    object base;
    cl_device_id device;
    cl_command_queue_properties properties;
};

struct _cl_mem {
    object base;
    size_t size;
    _Alignas(max_align_t) char bytes[];
};

static cl_int start(const char *call, bool has_events)
{
    return has_events ? CL_INVALID_OPERATION : injected_failure(call);
}

static cl_command_queue create_queue(cl_context context, cl_device_id device,
                                     cl_command_queue_properties properties, cl_int *status)
{
    cl_int code = injected_failure("clCreateCommandQueue");
    if (code)
        return created(NULL, code, status);
    cl_command_queue queue = object_new(sizeof *queue, context, NULL);
    queue->device = device;
    queue->properties = properties;
    return created(queue, CL_SUCCESS, status);
}

static cl_int get_queue_info(cl_command_queue queue, cl_command_queue_info name, size_t capacity,
                             void *value, size_t *size)
{
    reply to = {capacity, value, size};
    cl_int code = injected_failure("clGetCommandQueueInfo");
    if (code)
        return code;
    switch (name) {
    case CL_QUEUE_CONTEXT:
        return ANSWER(to, cl_context, queue->base.owner);
    case CL_QUEUE_DEVICE:
        return ANSWER(to, cl_device_id, queue->device);
    case CL_QUEUE_PROPERTIES:
        return ANSWER(to, cl_command_queue_properties, queue->properties);
    default:
        return CL_INVALID_VALUE;
    }
}

static cl_int finish(cl_command_queue queue)
{
    (void)queue;
    return injected_failure("clFinish");
}

static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t size, void *host,
                            cl_int *status)
{
    cl_int code =
        size && size <= 1 << 30 ? injected_failure("clCreateBuffer") : CL_INVALID_BUFFER_SIZE;
    if (code)
        return created(NULL, code, status);
    cl_mem buffer = object_new(sizeof *buffer + size, context, NULL);
    buffer->size = size;
    if (flags & CL_MEM_COPY_HOST_PTR)
        memcpy(buffer->bytes, host, size);
    return created(buffer, CL_SUCCESS, status);
}

static bool holds(cl_mem buffer, size_t offset, size_t size)
{
    return offset <= buffer->size && size <= buffer->size - offset;
}

static cl_int read_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                          size_t size, void *host, NO_EVENTS)
{
    (void)queue, (void)blocking;
    cl_int code = holds(buffer, offset, size) ? START("clEnqueueReadBuffer") : CL_INVALID_VALUE;
    if (!code)
        memcpy(host, buffer->bytes + offset, size);
    return code;
}

static cl_int write_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                           size_t size, const void *host, NO_EVENTS)
{
    (void)queue, (void)blocking;
    cl_int code = holds(buffer, offset, size) ? START("clEnqueueWriteBuffer") : CL_INVALID_VALUE;
    if (!code)
        memcpy(buffer->bytes + offset, host, size);
    return code;
}

static cl_int fill_buffer(cl_command_queue queue, cl_mem buffer, const void *pattern,
                          size_t pattern_size, size_t offset, size_t size, NO_EVENTS)
{
    (void)queue;
    cl_int code = holds(buffer, offset, size) ? START("clEnqueueFillBuffer") : CL_INVALID_VALUE;
    for (size_t i = 0; !code && i < size; i++)
        buffer->bytes[offset + i] = ((const char *)pattern)[i % pattern_size];
    return code;
}

static void *map_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, cl_map_flags flags,
                        size_t offset, size_t size, NO_EVENTS, cl_int *status)
{
    (void)queue, (void)blocking, (void)flags;
    cl_int code = holds(buffer, offset, size) ? START("clEnqueueMapBuffer") : CL_INVALID_VALUE;
    return created(code ? NULL : buffer->bytes + offset, code, status);
}

static cl_int unmap(cl_command_queue queue, cl_mem buffer, void *mapped, NO_EVENTS)
{
    (void)queue, (void)buffer, (void)mapped;
    return START("clEnqueueUnmapMemObject");
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                     const size_t *offset, const size_t *global, const size_t *local, NO_EVENTS)
{
    (void)queue, (void)offset;
    cl_program program = kernel->base.owner;
    for (cl_uint d = 0; local && program->needs_uniform_groups && d < dimensions; d++)
        if (!local[d] || global[d] % local[d])
            return CL_INVALID_WORK_GROUP_SIZE;
    return START("clEnqueueNDRangeKernel");
}

void add_queue_calls(void)
{
    dispatch.clCreateCommandQueue = create_queue;
    dispatch.clGetCommandQueueInfo = get_queue_info;
    dispatch.clFinish = finish;
    dispatch.clCreateBuffer = create_buffer;
    dispatch.clEnqueueReadBuffer = read_buffer;
    dispatch.clEnqueueWriteBuffer = write_buffer;
    dispatch.clEnqueueFillBuffer = fill_buffer;
    dispatch.clEnqueueMapBuffer = map_buffer;
    dispatch.clEnqueueUnmapMemObject = unmap;
    dispatch.clEnqueueNDRangeKernel = launch;
    ADD_COUNTING(CommandQueue);
    ADD_COUNTING(MemObject);
}
