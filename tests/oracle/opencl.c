/* On OpenCL, the outcome is what the kernel computes. */
#include "oracle/compiler.h"
#include "oracle/program.h"

static test_device device;

const char *run_program(cl_program program)
{
    if (!program)
        return DOES_NOT_COMPILE;
    static cl_long seen[MOST_OBSERVATIONS];
    run_kernel_into(device, program, "observe", seen, sizeof seen);
    assert_int_equal(clReleaseProgram(program), CL_SUCCESS);
    assert_true(seen[0] != 0);
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    for (const cl_long *each = seen; *each; each++)
        fprintf(out, "observed %lld\n", (long long)*each);
    assert_int_equal(fclose(out), 0);
    return keep(text);
}

static const char *log_of(cl_program program)
{
    size_t size = 0;
    clGetProgramBuildInfo(program, device.id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = keep(calloc(size + 1, 1));
    clGetProgramBuildInfo(program, device.id, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    return log;
}

static const char *link_bare(const char *const sources[2], const char *options, const char **log)
{
    cl_program objects[2];
    bool compiles = true;
    *log = "";
    for (size_t i = 0; i < COUNT(objects); i++) {
        const char *source = sources[i];
        objects[i] = clCreateProgramWithSource(device.context, 1, &source, NULL, NULL);
        const cl_int code =
            clCompileProgram(objects[i], 1, &device.id, options, 0, NULL, NULL, NULL, NULL);
        assert_true(code == CL_SUCCESS || code == CL_COMPILE_PROGRAM_FAILURE ||
                    code == CL_BUILD_PROGRAM_FAILURE);
        compiles &= code == CL_SUCCESS;
        *log = format("%s%s", *log, log_of(objects[i]));
    }
    cl_int code = CL_SUCCESS;
    const char *outcome =
        run_program(compiles ? clLinkProgram(device.context, 1, &device.id, NULL, COUNT(objects),
                                             objects, NULL, NULL, &code)
                             : NULL);
    assert_int_equal(code, CL_SUCCESS);
    for (size_t i = 0; i < COUNT(objects); i++)
        clReleaseProgram(objects[i]);
    return outcome;
}

static const char *build_bare(const bare_input *input, const char **log)
{
    const char *options = "";
    for (size_t i = 0; i < input->option_count; i++)
        options = format("%s%s%s", options, i ? " " : "", input->options[i]);
    if (input->part)
        return link_bare((const char *[]){input->source, input->part}, options, log);
    const char *source = input->source;
    cl_int code = CL_SUCCESS;
    cl_program program = clCreateProgramWithSource(device.context, 1, &source, NULL, &code);
    assert_int_equal(code, CL_SUCCESS);
    code = clBuildProgram(program, 1, &device.id, options, NULL, NULL);
    *log = log_of(program);
    if (code == CL_SUCCESS)
        return run_program(program);
    assert_int_equal(code, CL_BUILD_PROGRAM_FAILURE);
    clReleaseProgram(program);
    return DOES_NOT_COMPILE;
}

static const char *build(clkiln *kiln, const clkiln_request *request, clkiln_report **report)
{
    return run_program(clkiln_build(kiln, device.context, device.id, request, report));
}

static const char *take(clkiln_batch *batch, size_t index)
{
    return run_program(clkiln_batch_take_program(batch, index));
}

compiler open_opencl(test_device opened)
{
    device = opened;
    return (compiler){.keeps_single_quotes = !platform_is(device, "NVIDIA"),
                      .searches_working_directory = true,
                      .target = clkiln_opencl_target(device.context, device.id),
                      .build_bare = build_bare,
                      .build = build,
                      .take = take};
}
