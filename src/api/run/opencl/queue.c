/* OpenCL's devices, contexts and command queues. */
#include "api/run/opencl/calls.h"

#include <stdlib.h>

static size_t count_devices(clkiln *kiln, clkiln_error *error)
{
    return clkiln_list_devices(kiln, NULL, 0, error);
}

static bool make_context(clkiln_queue *queue, cl_device_id device, clkiln_error *error)
{
    queue->target = clkiln_opencl_target(kiln_cl_make_context(device, error), device);
    queue->owns_context = queue->target.context != NULL;
    return queue->owns_context;
}

static bool open_choice(clkiln_queue *queue, const char *choice, clkiln_error *error)
{
    cl_device_id device = clkiln_select_device(queue->kiln, choice, error);
    return device && make_context(queue, device, error);
}

static bool open_index(clkiln_queue *queue, size_t index, clkiln_error *error)
{
    cl_device_id *devices = kiln_calloc(index + 1, sizeof *devices, error);
    const bool is_open = devices &&
                         clkiln_list_devices(queue->kiln, devices, index + 1, error) > 0 &&
                         make_context(queue, devices[index], error);
    free(devices);
    return is_open;
}

static bool read_limits(cl_device_id device, kiln_limits *limits, clkiln_error *error)
{
    size_t group_size[16] = {1, 1, 1}; /* a device may have more than three dimensions */
    cl_uint address_bits = 0;
    cl_ulong local_size = 0;
    if (!ASK(error, group_size, clGetDeviceInfo, device, CL_DEVICE_MAX_WORK_ITEM_SIZES) ||
        !ASK(error, address_bits, clGetDeviceInfo, device, CL_DEVICE_ADDRESS_BITS) ||
        !ASK(error, local_size, clGetDeviceInfo, device, CL_DEVICE_LOCAL_MEM_SIZE))
        return false;
    /* OpenCL has no query for the number of work-groups, but drivers count them in 32 bits. */
    *limits = (kiln_limits){.group_size = {group_size[0], group_size[1], group_size[2]},
                            .groups = {UINT32_MAX, UINT32_MAX, UINT32_MAX},
                            .items = address_bits == 32 ? UINT32_MAX : SIZE_MAX,
                            .local_size = (size_t)local_size};
    return true;
}

static bool check_adopted(const clkiln_queue *queue, clkiln_error *error)
{
    cl_context context = NULL;
    cl_device_id device = NULL;
    cl_command_queue_properties properties = 0;
    if (!ASK(error, context, clGetCommandQueueInfo, queue->native, CL_QUEUE_CONTEXT) ||
        !ASK(error, device, clGetCommandQueueInfo, queue->native, CL_QUEUE_DEVICE) ||
        !ASK(error, properties, clGetCommandQueueInfo, queue->native, CL_QUEUE_PROPERTIES))
        return false;
    if (context != queue->target.context || device != queue->target.device)
        return kiln_fail(error, CLKILN_ERROR_INPUT,
                         "the command queue does not belong to the target's context and device");
    return !(properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) ||
           kiln_fail(error, CLKILN_ERROR_INPUT,
                     "the command queue runs out of order; pass an in-order one, or NULL");
}

static bool start(clkiln_queue *queue, clkiln_error *error)
{
    const clkiln_target target = queue->target;
    if (!kiln_given(target.context, "target's context", error) ||
        !kiln_given(target.device, "target's device", error) ||
        !read_limits(target.device, &queue->limits, error))
        return false;
    if (queue->native)
        return check_adopted(queue, error);
    cl_int code = CL_SUCCESS;
    queue->native = kiln_cl->clCreateCommandQueue(target.context, target.device, 0, &code);
    queue->owns_native = kiln_cl_check(code, "clCreateCommandQueue", error);
    return queue->owns_native;
}

static bool finish(const clkiln_queue *queue, clkiln_error *error)
{
    return CALL(error, clFinish, queue->native);
}

static void close_queue(clkiln_queue *queue)
{
    if (queue->owns_native)
        kiln_cl->clReleaseCommandQueue(queue->native);
    if (queue->owns_context)
        kiln_cl->clReleaseContext(queue->target.context);
}

const kiln_runner kiln_opencl_runner = {
    .count_devices = count_devices,
    .open_choice = open_choice,
    .open_index = open_index,
    .start = start,
    .wait = finish,
    .close = close_queue,
    .kernels = &kiln_opencl_kernels,
    .memory = &kiln_opencl_memory,
};
