/* The queues, kernels and buffers of <clkiln/run.h> on OpenCL. */
#include "api/run/runner.h"

#include "compiler/opencl/opencl.h"

#include <stdlib.h>

#define CALL(error, call, ...) kiln_cl_check(kiln_cl->call(__VA_ARGS__), #call, (error))
/* For the clGet*Info() functions: the object or objects, the query, then where the answer goes. */
#define ASK(error, answer, call, ...)                                                              \
    CALL(error, call, __VA_ARGS__, sizeof(answer), &(answer), NULL)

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

static bool fail_not_found(const clkiln_function *function, clkiln_error *error)
{
    const clkiln_report *report = function->program->report;
    kiln_fail(error, CLKILN_ERROR_NOT_FOUND, "%s has no kernel \"%s\"",
              report ? report->name : "the program", function->name);
    for (size_t i = 0; report && i < report->kernel_count; i++)
        kiln_error_append(error, "%s%s", i ? ", " : "; it has ", report->kernels[i].name);
    return false;
}

/* Many drivers answer this query only for a program built from source with -cl-kernel-arg-info. */
static kiln_parameter describe_parameter(cl_kernel kernel, cl_uint index)
{
    cl_kernel_arg_address_qualifier space = 0;
    if (!ASK(NULL, space, clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER))
        return (kiln_parameter){0};
    if (space == CL_KERNEL_ARG_ADDRESS_PRIVATE)
        return (kiln_parameter){.has_kind = true, .kind = CLKILN_ARG_VALUE};
    const bool is_local = space == CL_KERNEL_ARG_ADDRESS_LOCAL;
    return (kiln_parameter){.has_kind = true,
                            .kind = is_local ? CLKILN_ARG_LOCAL : CLKILN_ARG_BUFFER};
}

/* Some drivers run larger work-groups than they report for a kernel, so clkiln refuses only those
 * that are above the device's limit too. */
static bool describe_function(clkiln_function *function, clkiln_error *error)
{
    cl_kernel kernel = function->native;
    cl_device_id device = function->program->queue->target.device;
    cl_uint count = 0;
    cl_ulong local_size = 0;
    if (!ASK(error, count, clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS) ||
        !ASK(error, function->required_size, clGetKernelWorkGroupInfo, kernel, device,
             CL_KERNEL_COMPILE_WORK_GROUP_SIZE) ||
        !ASK(error, function->largest_group, clGetDeviceInfo, device,
             CL_DEVICE_MAX_WORK_GROUP_SIZE) ||
        !ASK(error, function->assured_group, clGetKernelWorkGroupInfo, kernel, device,
             CL_KERNEL_WORK_GROUP_SIZE) ||
        !ASK(error, function->group_multiple, clGetKernelWorkGroupInfo, kernel, device,
             CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE) ||
        !ASK(error, local_size, clGetKernelWorkGroupInfo, kernel, device, CL_KERNEL_LOCAL_MEM_SIZE))
        return false;
    /* ROCm answers the device's query with the size that it prefers; a kernel may allow more. */
    function->largest_group = KILN_MAX(function->largest_group, function->assured_group);
    function->static_local_size = (size_t)local_size;
    function->has_parameters = true;
    for (cl_uint i = 0; i < count; i++)
        (void)KILN_PUSH(&function->program->arena, &function->parameters,
                        describe_parameter(kernel, i));
    return true;
}

static bool find_function(clkiln_function *function, clkiln_error *error)
{
    cl_int code = CL_SUCCESS;
    function->native = kiln_cl->clCreateKernel(function->program->native, function->name, &code);
    if (code == CL_INVALID_KERNEL_NAME)
        return fail_not_found(function, error);
    return kiln_cl_check(code, "clCreateKernel", error) && describe_function(function, error);
}

static void release_function(clkiln_function *function)
{
    kiln_cl->clReleaseKernel(function->native);
}

static bool set_argument(const clkiln_function *function, cl_uint index, const clkiln_arg *arg,
                         clkiln_error *error)
{
    cl_kernel kernel = function->native;
    const void *data = arg->kind == CLKILN_ARG_VALUE ? arg->data : NULL;
    size_t size = arg->size;
    if (arg->kind == CLKILN_ARG_BUFFER) {
        data = &((const clkiln_buffer *)arg->data)->native;
        size = sizeof(cl_mem);
    } else if (size == sizeof(cl_mem) && data && !function->parameters.items[index].has_kind &&
               kiln_cl->clSetKernelArg(kernel, index, size, NULL) == CL_SUCCESS) {
        /* Only a pointer may be NULL. The driver would have used this value as a cl_mem. */
        return kiln_fail_argument(function, index, CLKILN_ARG_BUFFER, error);
    }
    const cl_int code = kiln_cl->clSetKernelArg(kernel, index, size, data);
    if (code == CL_SUCCESS)
        return true;
    char call[256];
    (void)snprintf(call, sizeof call, "setting argument %u of %s (counted from 0) to %zu bytes",
                   index, function->name, size);
    return kiln_fail_driver(error, CLKILN_ERROR_INPUT, call, code, clkiln_opencl_error_name(code));
}

static bool launch_function(clkiln_function *function, const kiln_launch *launch,
                            clkiln_error *error)
{
    const clkiln_grid *grid = &launch->grid;
    if (grid->shared_size > 0)
        return kiln_fail(error, CLKILN_ERROR_INPUT,
                         "%s: shared_size is for CUDA C++; on OpenCL, use clkiln_arg_local()",
                         function->name);
    for (cl_uint i = 0; i < launch->arg_count; i++)
        if (!set_argument(function, i, &launch->args[i], error))
            return false;
    size_t items[KILN_DIMENSIONS];
    for (size_t d = 0; d < KILN_DIMENSIONS; d++)
        items[d] = grid->groups[d] * grid->group_size[d];
    return CALL(error, clEnqueueNDRangeKernel, function->program->queue->native, function->native,
                launch->dimensions, NULL, items, grid->group_size, 0, NULL, NULL);
}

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

const kiln_runner kiln_opencl_runner = {
    .count_devices = count_devices,
    .open_choice = open_choice,
    .open_index = open_index,
    .start = start,
    .wait = finish,
    .close = close_queue,
    .find_function = find_function,
    .release_function = release_function,
    .launch = launch_function,
    .allocate = allocate,
    .measure = measure,
    .release_buffer = release_buffer,
    .zero = zero,
    .copy = copy,
};
