/* Compiling apart, and linking. A link joins the texts of its objects. */
#include "fake_icd/fake.h"

/* In place of the list of kernels. */
static const char object_mark[] = "(object)";

bool is_object(const fake_code *code)
{
    return code->kernels && strcmp(code->kernels, object_mark) == 0;
}

bool objects_lack(const char *ability)
{
    const char *lacking = kiln_get_variable("FAKE_ICD_OBJECTS_LACK");
    return lacking && strcmp(lacking, ability) == 0;
}

static cl_int compile_object(cl_program program, cl_uint count, const cl_device_id *devices,
                             const char *options, cl_uint header_count, const cl_program *headers,
                             const char **header_names, void (*notify)(cl_program, void *),
                             void *user)
{
    if (count != 1 || header_count || headers || header_names || notify || user || !program->source)
        return CL_INVALID_VALUE;
    cl_int code = injected_failure("clCompileProgram");
    if (code)
        return code;
    builder log = {0};
    program->code.options = copy_whole(options ? options : "");
    if (!accepts_options(devices[0]->model, program->code.options, &log))
        code = CL_INVALID_COMPILER_OPTIONS;
    else if (!compile(devices[0]->model, program->source, &program->code, &log))
        code = CL_COMPILE_PROGRAM_FAILURE;
    program->log = text_of(&log);
    free(program->code.kernels);
    program->code.kernels = copy_whole(object_mark);
    program->status[device_index(program->devices, program->device_count, devices[0])] =
        code ? CL_BUILD_ERROR : CL_BUILD_SUCCESS;
    return code;
}

static bool accepts_link_options(unsigned quirks, const char *options)
{
    static const char standard[] = "-cl-denorms-are-zero -cl-no-signed-zeros -cl-finite-math-only "
                                   "-cl-unsafe-math-optimizations -cl-fast-relaxed-math";
    char *copy = copy_whole(options);
    bool ok = true;
    for (char *rest = copy, *word; ok && (word = next_word(&rest, " "));)
        ok = !(quirks & NO_LINK_OPTIONS) && matches_any(standard, word);
    free(copy);
    return ok;
}

static cl_int join(cl_program linked, const cl_program *inputs, cl_uint count)
{
    const fake_model *model = linked->devices[0]->model;
    builder text = {0};
    for (cl_uint i = 0; i < count; i++)
        add_format(&text, "%s", inputs[i]->code.text);
    linked->code.text = text_of(&text);
    journal("link", model, &linked->code);
    builder log = {0};
    const bool ok = act(kiln_get_variable("FAKE_ICD_ON_LINK"), ";", &log) &&
                    resolve_symbols(model, &linked->code, &log) == CL_SUCCESS;
    linked->code.kernels = find_kernels(linked->code.text, 0, &log);
    linked->log = text_of(&log);
    linked->status[0] = ok ? CL_BUILD_SUCCESS : CL_BUILD_ERROR;
    return ok ? CL_SUCCESS : CL_LINK_PROGRAM_FAILURE;
}

static cl_program link_objects(cl_context context, cl_uint device_count,
                               const cl_device_id *devices, const char *options, cl_uint count,
                               const cl_program *inputs, void (*notify)(cl_program, void *),
                               void *user, cl_int *status)
{
    options = options ? options : "";
    cl_int code = device_count == 1 ? injected_failure("clLinkProgram") : CL_INVALID_VALUE;
    if (!code && !accepts_link_options(devices[0]->model->platform->quirks, options))
        code = CL_INVALID_LINKER_OPTIONS;
    for (cl_uint i = 0; !code && i < count; i++)
        if (!is_object(&inputs[i]->code) || (!inputs[i]->source && objects_lack("link")))
            code = CL_INVALID_OPERATION;
    if (code)
        return created(NULL, code, status);
    cl_program linked = new_program(context, devices, 1);
    linked->code.options = copy_whole(options);
    linked->given_options = copy_whole(options);
    code = join(linked, inputs, count);
    if (notify)
        notify(linked, user);
    return created(linked, code, status);
}

void add_link_calls(void)
{
    dispatch.clCompileProgram = compile_object;
    dispatch.clLinkProgram = link_objects;
}
