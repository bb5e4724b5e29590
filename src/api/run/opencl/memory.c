/* OpenCL's device and pinned buffers. */
#include "api/run/opencl/calls.h"

/* OpenCL has no call for pinned memory, but drivers pin a host buffer that stays mapped. */
static bool allocate(clkiln_buffer *buffer, size_t size, bool is_pinned, clkiln_error *error)
{
    const cl_mem_flags flags = CL_MEM_READ_WRITE | (is_pinned ? CL_MEM_ALLOC_HOST_PTR : 0);
    cl_int code = CL_SUCCESS;
    buffer->native =
        kiln_cl->clCreateBuffer(buffer->queue->target.context, flags, size, NULL, &code);
    if (code != CL_SUCCESS || !is_pinned)
        return kiln_cl_check(code, "clCreateBuffer", error);
    buffer->host =
        kiln_cl->clEnqueueMapBuffer(buffer->queue->native, buffer->native, CL_TRUE,
                                    CL_MAP_READ | CL_MAP_WRITE, 0, size, 0, NULL, NULL, &code);
    return kiln_cl_check(code, "clEnqueueMapBuffer", error);
}

static bool measure(const clkiln_buffer *buffer, size_t *size, clkiln_error *error)
{
    cl_context context = NULL;
    if (!ASK(error, context, clGetMemObjectInfo, buffer->native, CL_MEM_CONTEXT))
        return false;
    if (context != buffer->queue->target.context)
        return kiln_fail(error, CLKILN_ERROR_INPUT, "the cl_mem belongs to another context");
    return ASK(error, *size, clGetMemObjectInfo, buffer->native, CL_MEM_SIZE);
}

static void release_buffer(clkiln_buffer *buffer)
{
    if (buffer->host) {
        kiln_cl->clEnqueueUnmapMemObject(buffer->queue->native, buffer->native, buffer->host, 0,
                                         NULL, NULL);
        kiln_cl->clFinish(buffer->queue->native);
    }
    kiln_cl->clReleaseMemObject(buffer->native);
}

static bool zero(const clkiln_buffer *buffer, clkiln_error *error)
{
    static const cl_uchar nothing = 0;
    return CALL(error, clEnqueueFillBuffer, buffer->queue->native, buffer->native, &nothing,
                sizeof nothing, 0, buffer->size, 0, NULL, NULL);
}

static bool copy(const clkiln_queue *queue, kiln_place to, kiln_place from, size_t size,
                 clkiln_error *error)
{
    if (from.host)
        return CALL(error, clEnqueueWriteBuffer, queue->native, to.device, CL_FALSE, to.offset,
                    size, from.host, 0, NULL, NULL);
    if (to.host)
        return CALL(error, clEnqueueReadBuffer, queue->native, from.device, CL_FALSE, from.offset,
                    size, to.host, 0, NULL, NULL);
    return CALL(error, clEnqueueCopyBuffer, queue->native, from.device, to.device, from.offset,
                to.offset, size, 0, NULL, NULL);
}

const kiln_memory_runner kiln_opencl_memory = {
    .allocate = allocate,
    .measure = measure,
    .release_buffer = release_buffer,
    .zero = zero,
    .copy = copy,
};
