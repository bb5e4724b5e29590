/* The examples of api.md, conventions.md, linking.md, migrating.md and sources.md. Each returns a
 * program. */
#include <clkiln/clkiln.h>

static cl_program with_report(clkiln *kiln, cl_context context, cl_device_id device)
{
    const clkiln_define defines[] = {clkiln_define_float("FACTOR", 0.1f),
                                     clkiln_define_raw("SQUARE(x)", "((x) * (x))")};
    clkiln_report *report = NULL;
    cl_program program = clkiln_build(
        kiln, context, device,
        CLKILN_REQUEST(.file = "scale.cl", .defines = defines, .define_count = 2), &report);
    if (report && !program)
        fprintf(stderr, "%s\n%s", report->error.message, report->log);
    else if (report && report->origin == CLKILN_ORIGIN_COMPILED)
        printf("compiled in %.0f ms: %s\n", report->milliseconds, report->reason);
    clkiln_report_free(report);
    return program;
}

static cl_program in_a_batch(clkiln *kiln, cl_context context, cl_device_id device)
{
    const clkiln_target target = clkiln_opencl_target(context, device);
    clkiln_batch *batch = clkiln_batch_open(kiln, NULL, NULL, NULL);
    const size_t twice = clkiln_batch_add(batch, target, CLKILN_REQUEST(.file = "scale.cl"));
    clkiln_batch_add(batch, target, CLKILN_REQUEST(.file = "scale.cl", .options = "-DFACTOR=3"));
    /* Read the input meanwhile. */
    cl_program program = NULL;
    if (clkiln_batch_wait_all(batch) == CLKILN_OK)
        program = clkiln_batch_take_program(batch, twice);
    clkiln_batch_close(batch);
    return program;
}

static cl_program from_memory(clkiln *kiln, cl_context context, cl_device_id device)
{
    const clkiln_file files[] = {{.name = "factor.h", .text = "#define FACTOR 5.0f\n"}};
    const clkiln_request *request =
        CLKILN_REQUEST(.file = "scale.cl", .files = files, .file_count = 1);
    return clkiln_build(kiln, context, device, request, NULL);
}

static cl_program linked(clkiln *kiln, cl_context context, cl_device_id device)
{
    const char *parts[] = {"lib/random.cl", "lib/tables.cl"};
    cl_program program =
        clkiln_build(kiln, context, device,
                     CLKILN_REQUEST(.file = "walk.cl", .link = parts, .link_count = 2), NULL);
    return program;
}

static cl_program with_other_choices(clkiln *kiln, cl_context context, cl_device_id device)
{
    const clkiln_request *request =
        CLKILN_REQUEST(.file = "update.cl", .precision = CLKILN_PRECISION_SINGLE,
                       /* Another device's defines, warp size and math mode. */
                       .as_device = "amd-gpu",
                       /* One choice, for one request. */
                       .overrides = CLKILN_OVERRIDES(.use_mad = CLKILN_OFF));
    return clkiln_build(kiln, context, device, request, NULL);
}

static cl_program like_gromacs(FILE *log, cl_context context, cl_device_id device)
{
    const char *extra_defines = "-DFACTOR=4.0f -DEL_RF";
    clkiln *kiln =
        clkiln_open(CLKILN_OPTIONS(.conventions = CLKILN_CONVENTIONS_GROMACS, .app = "gromacs",
                                   .library = "libgromacs", .log_file = log),
                    NULL);
    cl_program program = clkiln_build(
        kiln, context, device, CLKILN_REQUEST(.file = "scale.cl", .options = extra_defines), NULL);
    clkiln_close(kiln);
    return program;
}

static cl_program like_clblast(cl_context context, cl_device_id device)
{
    const char *common_header = "#if PRECISION == 32\ntypedef float real;\n#endif\n";
    const char *source =
        "#ifdef ROUTINE_SCAL\nkernel void scal(global real *x) { *x *= 2; }\n#endif\n";
    clkiln *kiln = clkiln_open(CLKILN_OPTIONS(.conventions = CLKILN_CONVENTIONS_CLBLAST,
                                              .env_prefix = "CLBLAST_", .preamble = common_header),
                               NULL);
    cl_program program =
        clkiln_build(kiln, context, device,
                     CLKILN_REQUEST(.source = source, .name = "scal", .routine = "SCAL",
                                    .precision = CLKILN_PRECISION_SINGLE),
                     NULL);
    clkiln_close(kiln);
    return program;
}

int main(void)
{
    clkiln *kiln = clkiln_open(CLKILN_OPTIONS(.log_file = stderr), NULL);
    cl_device_id device = clkiln_select_device(kiln, NULL, NULL);
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_program programs[] = {
        with_report(kiln, context, device),    in_a_batch(kiln, context, device),
        from_memory(kiln, context, device),    with_other_choices(kiln, context, device),
        like_gromacs(stderr, context, device), like_clblast(context, device),
        linked(kiln, context, device)};
    int failures = 0;
    for (size_t i = 0; i < sizeof programs / sizeof *programs; i++) {
        size_t kernels = 0;
        clGetProgramInfo(programs[i], CL_PROGRAM_NUM_KERNELS, sizeof kernels, &kernels, NULL);
        failures += kernels != 1;
        clReleaseProgram(programs[i]);
    }
    clReleaseContext(context);
    clkiln_close(kiln);
    return failures;
}
