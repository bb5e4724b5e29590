/* Finds and launches OpenCL kernels. */
#include "api/run/opencl/calls.h"

static void release_program(const clkiln_queue *queue, void *native)
{
    (void)queue;
    kiln_cl->clReleaseProgram(native);
}

static bool fail_not_found(const clkiln_function *function, clkiln_error *error)
{
    const clkiln_report *report = function->program->report;
    kiln_arena arena = {0};
    kiln_text known = {.arena = &arena};
    for (size_t i = 0; report && i < report->kernel_count; i++)
        kiln_text_format(&known, "%s%s", i ? ", " : "; it has ", report->kernels[i].name);
    kiln_fail(error, CLKILN_ERROR_NOT_FOUND, "%s has no kernel \"%s\"%s",
              report ? report->name : "the program", function->name, kiln_text_bytes(&known).data);
    kiln_arena_free(&arena);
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

const kiln_kernel_runner kiln_opencl_kernels = {
    .release_program = release_program,
    .find_function = find_function,
    .release_function = release_function,
    .launch = launch_function,
};
