/* The kernels of a loaded program. Each reference to one holds that program and the application's,
 * which the kernel names as its own. */
#include "layer/calls.h"

#include <stdlib.h>
#include <string.h>

static cl_kernel CL_API_CALL create(cl_program program, const char *name, cl_int *code)
{
    const kiln_hold hold = kiln_hold_program(program);
    cl_kernel kernel = kiln_cl->clCreateKernel(kiln_built_handle(hold, program), name, code);
    if (!kernel || !hold.loaded)
        kiln_let_go(hold);
    return kernel;
}

static const kiln_kernel_answers *answers_of(const kiln_answers *all, cl_kernel kernel)
{
    kiln_arena arena = {0};
    const char *name =
        kiln_cl_text(&arena, (kiln_cl_subject){.kernel = kernel}, CL_KERNEL_FUNCTION_NAME, NULL);
    const kiln_kernel_answers *answers = kiln_map_get(&all->of_kernels, kiln_bytes_of(name));
    kiln_arena_free(&arena);
    return answers;
}

/* Each swap puts one kernel in its place for good. */
static void restore_order(const kiln_loaded *loaded, cl_kernel *kernels, size_t count)
{
    for (size_t i = 0, swaps = 0; i < count && swaps < count;) {
        const kiln_kernel_answers *answers = answers_of(loaded->answers, kernels[i]);
        if (!answers || answers->position == i || answers->position >= count) {
            i++;
            continue;
        }
        cl_kernel other = kernels[answers->position];
        kernels[answers->position] = kernels[i];
        kernels[i] = other;
        swaps++;
    }
}

static cl_int CL_API_CALL create_all(cl_program program, cl_uint room, cl_kernel *kernels,
                                     cl_uint *count)
{
    const kiln_hold hold = kiln_hold_program(program);
    cl_uint made = 0;
    if (hold.loaded && kernels && !count)
        count = &made;
    const cl_int code =
        kiln_cl->clCreateKernelsInProgram(kiln_built_handle(hold, program), room, kernels, count);
    if (code == CL_SUCCESS && hold.loaded && kernels) {
        kiln_hold_again(hold, KILN_MIN(*count, room));
        restore_order(hold.loaded, kernels, KILN_MIN(*count, room));
    }
    kiln_let_go(hold);
    return code;
}

static cl_kernel CL_API_CALL clone_kernel(cl_kernel kernel, cl_int *code)
{
    cl_kernel copy = kiln_cl->clCloneKernel(kernel, code);
    kiln_hold_kernel(copy);
    return copy;
}

static cl_int CL_API_CALL retain(cl_kernel kernel)
{
    const cl_int code = kiln_cl->clRetainKernel(kernel);
    if (code == CL_SUCCESS)
        kiln_hold_kernel(kernel);
    return code;
}

static cl_int CL_API_CALL release(cl_kernel kernel)
{
    const kiln_hold hold = kiln_hold_kernel(kernel);
    const cl_int code = kiln_cl->clReleaseKernel(kernel);
    if (code == CL_SUCCESS)
        kiln_let_go(hold);
    kiln_let_go(hold);
    return code;
}

static bool find_answer(kiln_hold hold, cl_kernel kernel, cl_uint name, cl_uint argument,
                        kiln_answer *answer)
{
    const kiln_kernel_answers *answers =
        hold.loaded ? answers_of(hold.loaded->answers, kernel) : NULL;
    return answers && kiln_find_answer(answers->encoded, name, argument, answer);
}

static cl_int CL_API_CALL get_info(cl_kernel kernel, cl_kernel_info name, size_t size, void *value,
                                   size_t *needed)
{
    const bool may_differ = name == CL_KERNEL_PROGRAM || name == CL_KERNEL_ATTRIBUTES;
    const kiln_hold hold = may_differ ? kiln_hold_kernel(kernel) : (kiln_hold){0};
    kiln_answer answer;
    const kiln_query query = {{.kernel = kernel}, name, size, value, needed};
    const cl_int code = name == CL_KERNEL_ATTRIBUTES && find_answer(hold, kernel, name, 0, &answer)
                            ? kiln_give_answer(query, answer)
                            : kiln_cl->clGetKernelInfo(kernel, name, size, value, needed);
    if (hold.tracked && code == CL_SUCCESS && value && name == CL_KERNEL_PROGRAM)
        memcpy(value, &hold.tracked->entry.handle, sizeof(cl_program));
    kiln_let_go(hold);
    return code;
}

static cl_int CL_API_CALL get_group_info(cl_kernel kernel, cl_device_id device,
                                         cl_kernel_work_group_info name, size_t size, void *value,
                                         size_t *needed)
{
    const cl_int code =
        kiln_cl->clGetKernelWorkGroupInfo(kernel, device, name, size, value, needed);
    if (code != CL_SUCCESS || !value || name != CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE)
        return code;
    const kiln_hold hold = kiln_hold_kernel(kernel);
    const kiln_loaded *loaded = hold.loaded;
    const kiln_kernel_answers *answers =
        loaded && loaded->driver->binary_loses_multiple
            ? answers_of(&loaded->answers[kiln_place_of_device(loaded, device)], kernel)
            : NULL;
    kiln_answer answer;
    if (answers && kiln_find_answer(answers->encoded, name, 0, &answer))
        memcpy(value, answer.value.data, KILN_MIN(size, answer.value.size));
    kiln_let_go(hold);
    return code;
}

/* A driver whose binaries lack argument info says so before it checks the query. */
static cl_int code_for_bad_query(kiln_hold hold, cl_kernel kernel, cl_uint argument)
{
    kiln_answer answer;
    return hold.loaded->driver->has_no_code_for_bad_argument ||
                   find_answer(hold, kernel, CL_KERNEL_ARG_NAME, argument, &answer)
               ? CL_INVALID_VALUE
               : CL_INVALID_ARG_INDEX;
}

static cl_int CL_API_CALL get_argument_info(cl_kernel kernel, cl_uint argument,
                                            cl_kernel_arg_info name, size_t size, void *value,
                                            size_t *needed)
{
    const kiln_hold hold = kiln_hold_kernel(kernel);
    const kiln_query query = {{.kernel = kernel, .argument = argument}, name, size, value, needed};
    kiln_answer answer;
    const bool is_kept =
        name != CL_KERNEL_ATTRIBUTES && find_answer(hold, kernel, name, argument, &answer);
    cl_int code = is_kept
                      ? kiln_give_answer(query, answer)
                      : kiln_cl->clGetKernelArgInfo(kernel, argument, name, size, value, needed);
    if (!is_kept && code == CL_KERNEL_ARG_INFO_NOT_AVAILABLE &&
        find_answer(hold, kernel, CL_KERNEL_ARG_NAME, 0, &answer))
        code = code_for_bad_query(hold, kernel, argument);
    kiln_let_go(hold);
    return code;
}

void kiln_fill_kernel_calls(cl_icd_dispatch *table)
{
    table->clCreateKernel = create;
    table->clCreateKernelsInProgram = create_all;
    table->clCloneKernel = clone_kernel;
    table->clRetainKernel = retain;
    table->clReleaseKernel = release;
    table->clGetKernelInfo = get_info;
    table->clGetKernelWorkGroupInfo = get_group_info;
    table->clGetKernelArgInfo = get_argument_info;
}
