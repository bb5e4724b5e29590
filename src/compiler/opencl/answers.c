#include "compiler/opencl/answers.h"

/* Any other failure is passing trouble, and must not be repeated by every hit. */
static bool is_answer(cl_int code)
{
    return code == CL_SUCCESS || code == CL_KERNEL_ARG_INFO_NOT_AVAILABLE ||
           code == CL_INVALID_VALUE || code == CL_INVALID_PROGRAM_EXECUTABLE;
}

static void record(kiln_text *out, kiln_cl_subject about, cl_uint query, cl_int *trouble)
{
    cl_int code = CL_SUCCESS;
    const kiln_bytes value = kiln_cl_bytes(out->arena, about, query, &code);
    kiln_put_number(out, query);
    kiln_put_number(out, about.argument);
    kiln_put_number(out, (cl_uint)-code);
    kiln_put_bytes(out, value);
    *trouble = is_answer(code) ? *trouble : code;
}

/* A query that fails may reach the application's context callback, so the first is the last. */
static bool has_argument_info(kiln_cl_subject about)
{
    size_t size = 0;
    return kiln_cl_ask(about, CL_KERNEL_ARG_NAME, 0, NULL, &size) !=
           CL_KERNEL_ARG_INFO_NOT_AVAILABLE;
}

static void record_kernel(kiln_text *out, const kiln_device *device, cl_kernel kernel,
                          bool *with_arguments, cl_int *trouble)
{
    kiln_cl_subject about = {.kernel = kernel};
    kiln_text answers = {.arena = out->arena};
    record(&answers, about, CL_KERNEL_ATTRIBUTES, trouble);
    /* If the driver does not know the device as the program's, the answer is empty. */
    if (device->quirks->binary_loses_multiple)
        record(&answers, (kiln_cl_subject){.kernel = kernel, .device = device->native},
               CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, &(cl_int){0});
    cl_uint count = 0;
    const cl_int code =
        kiln_cl->clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL);
    *trouble = code == CL_SUCCESS ? *trouble : code;
    kiln_put_string(out, kiln_cl_text(out->arena, about, CL_KERNEL_FUNCTION_NAME, trouble));
    *with_arguments = *with_arguments && (!count || has_argument_info(about));
    for (; *with_arguments && about.argument < count; about.argument++)
        for (cl_uint query = CL_KERNEL_ARG_ADDRESS_QUALIFIER; query <= CL_KERNEL_ARG_NAME; query++)
            record(&answers, about, query, trouble);
    kiln_put_bytes(out, kiln_text_bytes(&answers));
}

bool kiln_cl_record_answers(const kiln_device *device, cl_program program, size_t kernel_count,
                            kiln_arena *arena, kiln_bytes *encoded, clkiln_error *error)
{
    /* NVIDIA's driver crashes when asked for the kernel names of a program that has none. */
    if (!kernel_count)
        return true;
    cl_kernel *kernels = kiln_new(arena, kernel_count, sizeof *kernels);
    if (!kernels)
        return kiln_fail_memory(error);
    cl_uint count = 0;
    cl_int code =
        kiln_cl->clCreateKernelsInProgram(program, (cl_uint)kernel_count, kernels, &count);
    if (!kiln_cl_check(code, "clCreateKernelsInProgram", error))
        return false;
    kiln_text of_program = {.arena = arena};
    record(&of_program, (kiln_cl_subject){.program = program}, CL_PROGRAM_KERNEL_NAMES, &code);
    kiln_text out = {.arena = arena};
    kiln_put_bytes(&out, kiln_text_bytes(&of_program));
    bool with_arguments = !device->quirks->binary_keeps_argument_info;
    for (cl_uint i = 0; i < count; i++) {
        record_kernel(&out, device, kernels[i], &with_arguments, &code);
        kiln_cl->clReleaseKernel(kernels[i]);
    }
    *encoded = kiln_text_bytes(&out);
    return kiln_cl_check(code, "clGetKernelInfo", error);
}

kiln_answers kiln_read_answers(kiln_bytes encoded, kiln_arena *arena)
{
    kiln_reader in = {.rest = encoded};
    kiln_answers all = {.of_program = kiln_get_bytes(&in)};
    for (kiln_kernel_answers *each = NULL;
         in.rest.size && !in.failed && (each = kiln_alloc(arena, sizeof *each));) {
        const kiln_bytes name = kiln_get_bytes(&in);
        *each = (kiln_kernel_answers){all.of_kernels.count, kiln_get_bytes(&in)};
        kiln_map_set(arena, &all.of_kernels, name, each);
    }
    return all;
}

bool kiln_find_answer(kiln_bytes encoded, cl_uint query, cl_uint argument, kiln_answer *answer)
{
    for (kiln_reader in = {.rest = encoded}; in.rest.size && !in.failed;) {
        const bool has_query = kiln_get_number(&in) == query;
        const bool has_argument = kiln_get_number(&in) == argument;
        answer->code = -(cl_int)kiln_get_number(&in);
        answer->value = kiln_get_bytes(&in);
        if (has_query && has_argument)
            return !in.failed;
    }
    return false;
}
