#include "fake_icd/fake.h"

#include "os/path.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

static void free_code(fake_code *old)
{
    free(old->options);
    free(old->kernels);
    free(old->text);
    *old = (fake_code){0};
}

static void destroy_program(void *self)
{
    cl_program program = self;
    free_code(&program->code);
    free(program->source);
    free(program->log);
    free(program->given_options);
}

cl_program new_program(cl_context context, const cl_device_id *devices, cl_uint count)
{
    cl_program program = object_new(sizeof *program, context, destroy_program);
    program->device_count = count;
    for (cl_uint i = 0; i < count; i++) {
        program->devices[i] = devices[i];
        program->status[i] = CL_BUILD_NONE;
    }
    return program;
}

static cl_program create_from_source(cl_context context, cl_uint count, const char **strings,
                                     const size_t *lengths, cl_int *status)
{
    cl_int code =
        count && strings ? injected_failure("clCreateProgramWithSource") : CL_INVALID_VALUE;
    if (code)
        return created(NULL, code, status);
    cl_program program = new_program(context, context->devices, context->device_count);
    builder source = {0};
    for (cl_uint i = 0; i < count; i++)
        add_bytes(&source, strings[i], lengths && lengths[i] ? lengths[i] : strlen(strings[i]));
    program->source = text_of(&source);
    return created(program, CL_SUCCESS, status);
}

/* Takes a binary for one device only. */
static cl_program create_from_binary(cl_context context, cl_uint count, const cl_device_id *devices,
                                     const size_t *sizes, const unsigned char **binaries,
                                     cl_int *binary_status, cl_int *status)
{
    cl_int code =
        count == 1 && sizes[0] ? injected_failure("clCreateProgramWithBinary") : CL_INVALID_VALUE;
    if (!code && device_index(context->devices, context->device_count, devices[0]) < 0)
        code = CL_INVALID_DEVICE;
    if (code)
        return created(NULL, code, status);
    cl_program program = new_program(context, devices, 1);
    bool ok = binary_decode(devices[0]->model, (const char *)binaries[0], sizes[0], &program->code);
    journal("load", devices[0]->model, &program->code);
    if (context->loads_in_progress++ && (devices[0]->model->platform->quirks & ONE_THREAD))
        kiln_end_abruptly(KILN_STATUS_ABORTED);
    ok &= act(kiln_get_variable("FAKE_ICD_ON_LOAD"), ";", NULL);
    ok &= !is_object(&program->code) || !objects_lack("load");
    context->loads_in_progress--;
    if (!ok)
        object_release(program);
    code = ok ? CL_SUCCESS : CL_INVALID_BINARY;
    return created(created(ok ? program : NULL, code, binary_status), code, status);
}

/* Also enters it there. */
static bool is_in_own_cache(const fake_model *model, const char *source)
{
    const char *directory = kiln_get_variable("FAKE_ICD_OWN_CACHE");
    if (!directory || !(model->platform->quirks & OWN_CACHE))
        return false;
    char path[KILN_LONGEST_PATH + 1];
    snprintf(path, sizeof path, "%s/%s-%llx", directory, model->id,
             (unsigned long long)XXH3_64bits(source, strlen(source)));
    return kiln_exists(path) || !kiln_append_to_file(path, (kiln_bytes){"", 0});
}

cl_int resolve_symbols(const fake_model *model, const fake_code *code, builder *log)
{
    const unsigned quirks = model->platform->quirks;
    if (!strstr(code->text, FAKE_UNDEFINED) || (quirks & LINKS_LATE))
        return CL_SUCCESS;
    add_format(log, "error : unresolved external symbol " FAKE_UNDEFINED "\n");
    return quirks & BLAMES_BINARY ? CL_INVALID_BINARY : CL_BUILD_PROGRAM_FAILURE;
}

static cl_int build_for(cl_program program, const fake_model *model, const char *options,
                        builder *log)
{
    const unsigned quirks = model->platform->quirks;
    free(program->given_options);
    program->given_options = copy_whole(options);
    if (!accepts_options(model, options, log))
        return quirks & OPTIONS_FAIL_BUILD ? CL_BUILD_PROGRAM_FAILURE : CL_INVALID_BUILD_OPTIONS;
    program->needs_uniform_groups =
        strstr(options, "-cl-uniform-work-group-size") ||
        (names_c_1(options) && (program->source || !(quirks & ROCM_RULES)));
    if (!program->source)
        return CL_SUCCESS;
    free_code(&program->code);
    program->code.options = copy_whole(options);
    if (quirks & ROCM_RULES)
        blank_word(program->code.options, "-g");
    return compile(model, program->source, &program->code, log)
               ? resolve_symbols(model, &program->code, log)
               : CL_BUILD_PROGRAM_FAILURE;
}

static cl_int build(cl_program program, cl_uint count, const cl_device_id *devices,
                    const char *options, void (*notify)(cl_program, void *), void *user)
{
    cl_int code = injected_failure("clBuildProgram");
    for (cl_uint i = 0; !code && i < (devices ? count : program->device_count); i++) {
        cl_device_id device = devices ? devices[i] : program->devices[i];
        int index = device_index(program->devices, program->device_count, device);
        if (index < 0)
            return CL_INVALID_DEVICE;
        builder log = {0};
        code = build_for(program, device->model, options ? options : "", &log);
        free(program->log);
        program->log = text_of(&log);
        if (!code && program->source && is_in_own_cache(device->model, program->source))
            program->log[0] = '\0';
        program->status[index] = code ? CL_BUILD_ERROR : CL_BUILD_SUCCESS;
    }
    if (notify)
        notify(program, user);
    return code;
}

cl_device_id built_device(cl_program program)
{
    for (cl_uint i = 0; i < program->device_count; i++)
        if (program->status[i] == CL_BUILD_SUCCESS)
            return program->devices[i];
    return NULL;
}

/* There is a slot for each of the program's devices, built or not. */
static cl_int answer_binaries(cl_program program, bool sizes_only, reply to)
{
    size_t sizes[MAX_DEVICES] = {0};
    if (to.value && to.capacity < program->device_count * sizeof(size_t))
        return CL_INVALID_VALUE;
    for (cl_uint i = 0; to.value && i < program->device_count; i++) {
        void *out = sizes_only ? NULL : ((void **)to.value)[i];
        const fake_model *model = program->devices[i]->model;
        const bool is_built = program->status[i] == CL_BUILD_SUCCESS;
        if (!is_built && !sizes_only && (model->platform->quirks & FRAIL_BINARIES))
            kiln_end_abruptly(KILN_STATUS_ABORTED);
        if (!is_built || (!sizes_only && !out) ||
            (is_object(&program->code) && objects_lack("binary")))
            continue;
        if (out)
            journal("binary", model, &program->code);
        if (out && !act(kiln_get_variable("FAKE_ICD_ON_BINARY"), ";", NULL))
            return CL_OUT_OF_RESOURCES;
        char *binary = binary_encode(model, &program->code, &sizes[i]);
        if (out)
            memcpy(out, binary, sizes[i]);
        free(binary);
    }
    to.value = sizes_only ? to.value : NULL;
    return answer(to, sizes, program->device_count * sizeof(size_t));
}

static cl_int answer_kernels(cl_program program, cl_program_info name, reply to)
{
    const fake_model *model = program->devices[0]->model;
    if (model->c_version < 120)
        return CL_INVALID_VALUE;
    if (!built_device(program) ||
        (!kernel_count(program) && (model->platform->quirks & NEEDS_A_KERNEL)))
        return CL_INVALID_PROGRAM_EXECUTABLE;
    if (name == CL_PROGRAM_KERNEL_NAMES && !kernel_count(program) &&
        strcmp(model->id, "nvidia") == 0)
        kiln_end_abruptly(KILN_STATUS_ABORTED); /* as the real one crashes */
    const cl_uint listed = listed_kernel_count(program);
    return name == CL_PROGRAM_KERNEL_NAMES ? answer_text(to, listed ? program->code.kernels : "")
                                           : ANSWER(to, size_t, listed);
}

static cl_int get_program_info(cl_program program, cl_program_info name, size_t capacity,
                               void *value, size_t *size)
{
    reply to = {capacity, value, size};
    if (name == FAKE_PROGRAM_TEXT || name == FAKE_PROGRAM_OPTIONS)
        return answer_text(to,
                           name == FAKE_PROGRAM_TEXT ? program->code.text : program->code.options);
    cl_int code = injected_failure("clGetProgramInfo");
    if (code)
        return code;
    switch (name) {
    case CL_PROGRAM_REFERENCE_COUNT:
        return ANSWER(to, cl_uint, program->base.references);
    case CL_PROGRAM_CONTEXT:
        return ANSWER(to, cl_context, program->base.owner);
    case CL_PROGRAM_NUM_DEVICES:
        return ANSWER(to, cl_uint, program->device_count);
    case CL_PROGRAM_DEVICES:
        return answer(to, program->devices, program->device_count * sizeof(cl_device_id));
    case CL_PROGRAM_SOURCE:
        return answer_text(to, program->source);
    case CL_PROGRAM_BINARY_SIZES:
    case CL_PROGRAM_BINARIES:
        return answer_binaries(program, name == CL_PROGRAM_BINARY_SIZES, to);
    case CL_PROGRAM_NUM_KERNELS:
    case CL_PROGRAM_KERNEL_NAMES:
        return answer_kernels(program, name, to);
    default:
        return CL_INVALID_VALUE;
    }
}

static cl_int get_build_info(cl_program program, cl_device_id device, cl_program_build_info name,
                             size_t capacity, void *value, size_t *size)
{
    reply to = {capacity, value, size};
    int index = device_index(program->devices, program->device_count, device);
    cl_int code = index < 0 ? CL_INVALID_DEVICE : injected_failure("clGetProgramBuildInfo");
    if (code)
        return code;
    bool was_built = program->status[index] != CL_BUILD_NONE;
    switch (name) {
    case CL_PROGRAM_BUILD_STATUS:
        return ANSWER(to, cl_build_status, program->status[index]);
    case CL_PROGRAM_BUILD_OPTIONS:
        return answer_text(to, was_built ? program->given_options : "");
    case CL_PROGRAM_BUILD_LOG:
        return answer_text(to, was_built ? program->log : "");
    default:
        return CL_INVALID_VALUE;
    }
}

void add_program_calls(void)
{
    dispatch.clCreateProgramWithSource = create_from_source;
    dispatch.clCreateProgramWithBinary = create_from_binary;
    dispatch.clBuildProgram = build;
    dispatch.clGetProgramInfo = get_program_info;
    dispatch.clGetProgramBuildInfo = get_build_info;
    ADD_COUNTING(Program);
}
