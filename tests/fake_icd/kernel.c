#include "fake_icd/fake.h"

static void destroy_kernel(void *self)
{
    free(((cl_kernel)self)->name);
}

static const char *next_name(const char *names)
{
    const char *end = kiln_find_or_end(names, ';');
    return end + (*end != '\0');
}

static cl_kernel new_kernel(cl_program program, const char *names)
{
    cl_kernel kernel = object_new(sizeof *kernel, program, destroy_kernel);
    kernel->name = copy_part(names, strcspn(names, ";"));
    return kernel;
}

cl_uint kernel_count(cl_program program)
{
    cl_uint count = 0;
    for (const char *names = program->code.kernels; *names; names = next_name(names))
        count++;
    return count;
}

cl_uint listed_kernel_count(cl_program program)
{
    const bool sees_none = (program->devices[0]->model->platform->quirks & FIRST_DEVICE) &&
                           program->status[0] != CL_BUILD_SUCCESS;
    return sees_none ? 0 : kernel_count(program);
}

static cl_kernel create_kernel(cl_program program, const char *name, cl_int *status)
{
    cl_int code =
        built_device(program) ? injected_failure("clCreateKernel") : CL_INVALID_PROGRAM_EXECUTABLE;
    if (code)
        return created(NULL, code, status);
    if (strstr(program->code.text, FAKE_UNDEFINED))
        return created(NULL, CL_INVALID_KERNEL_NAME, status);
    for (const char *names = program->code.kernels; *names; names = next_name(names))
        if (strcspn(names, ";") == strlen(name) && strncmp(names, name, strlen(name)) == 0)
            return created(new_kernel(program, names), CL_SUCCESS, status);
    return created(NULL, CL_INVALID_KERNEL_NAME, status);
}

static cl_int create_kernels(cl_program program, cl_uint capacity, cl_kernel *made, cl_uint *count)
{
    cl_int code = built_device(program) ? injected_failure("clCreateKernelsInProgram")
                                        : CL_INVALID_PROGRAM_EXECUTABLE;
    if (code)
        return code;
    cl_context context = program->base.owner;
    if (context->loads_in_progress && (program->devices[0]->model->platform->quirks & ONE_THREAD))
        abort();
    const cl_uint listed = listed_kernel_count(program);
    if (made && capacity < listed)
        return CL_INVALID_VALUE;
    for (const char *names = program->code.kernels; made && listed && *names;
         names = next_name(names))
        *made++ = new_kernel(program, names);
    if (count)
        *count = listed;
    return CL_SUCCESS;
}

static cl_int get_kernel_info(cl_kernel kernel, cl_kernel_info name, size_t capacity, void *value,
                              size_t *size)
{
    reply to = {capacity, value, size};
    cl_int code = injected_failure("clGetKernelInfo");
    if (code)
        return code;
    switch (name) {
    case CL_KERNEL_FUNCTION_NAME:
        return answer_text(to, kernel->name);
    case CL_KERNEL_ATTRIBUTES:
        return answer_text(to, "");
    case CL_KERNEL_PROGRAM:
        return ANSWER(to, cl_program, kernel->base.owner);
    case CL_KERNEL_NUM_ARGS:
        return ANSWER(to, cl_uint, 1);
    default:
        return CL_INVALID_VALUE;
    }
}

static cl_int get_argument_info(cl_kernel kernel, cl_uint index, cl_kernel_arg_info name,
                                size_t capacity, void *value, size_t *size)
{
    (void)kernel, (void)index, (void)name, (void)capacity, (void)value, (void)size;
    return CL_KERNEL_ARG_INFO_NOT_AVAILABLE;
}

static size_t preferred_multiple(cl_program program)
{
    const fake_model *model = built_device(program)->model;
    journal("probe", model, &program->code);
    return model->multiple;
}

/* In one dimension, and for the whole program. 0 if there is none. */
static size_t required_size(cl_program program)
{
    static const char attribute[] = "reqd_work_group_size(";
    const char *found = strstr(program->code.text, attribute);
    return found ? strtoul(found + strlen(attribute), NULL, 10) : 0;
}

static size_t largest_group(cl_program program)
{
    const bool is_rocm = built_device(program)->model->platform->quirks & ROCM_RULES;
    return is_rocm && required_size(program) ? required_size(program) : MAX_GROUP_SIZE;
}

static cl_int get_work_group_info(cl_kernel kernel, cl_device_id device,
                                  cl_kernel_work_group_info name, size_t capacity, void *value,
                                  size_t *size)
{
    (void)device;
    const size_t required = required_size(kernel->base.owner);
    reply to = {capacity, value, size};
    cl_int code = injected_failure("clGetKernelWorkGroupInfo");
    if (code)
        return code;
    switch (name) {
    case CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE:
        return ANSWER(to, size_t, preferred_multiple(kernel->base.owner));
    case CL_KERNEL_WORK_GROUP_SIZE:
        return ANSWER(to, size_t, largest_group(kernel->base.owner));
    case CL_KERNEL_COMPILE_WORK_GROUP_SIZE:
        return answer(to, (size_t[]){required, required > 0, required > 0}, 3 * sizeof(size_t));
    case CL_KERNEL_LOCAL_MEM_SIZE:
    case CL_KERNEL_PRIVATE_MEM_SIZE:
        return ANSWER(to, cl_ulong, 0);
    default:
        return CL_INVALID_VALUE;
    }
}

static cl_int set_argument(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    (void)kernel, (void)index, (void)size, (void)value;
    return injected_failure("clSetKernelArg");
}

void add_kernel_calls(void)
{
    dispatch.clCreateKernel = create_kernel;
    dispatch.clCreateKernelsInProgram = create_kernels;
    dispatch.clGetKernelInfo = get_kernel_info;
    dispatch.clGetKernelWorkGroupInfo = get_work_group_info;
    dispatch.clGetKernelArgInfo = get_argument_info;
    dispatch.clSetKernelArg = set_argument;
    ADD_COUNTING(Kernel);
}
