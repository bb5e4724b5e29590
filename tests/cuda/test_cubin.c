/* The cubin for NVIDIA's OpenCL, on the fake driver. The fake assembler hands back its input, or
 * what the test gives it. */
#include "compiler/opencl/opencl.h"
#include "fake_cuda/assembler.h"
#include "runtime/runtime.h"
#include "support/fake.h"
#include "support/resources.h"

#define SOURCE "kernel void k(global int *out) { *out = 1; }\n"
#define CUBIN_TEST(function) cmocka_unit_test_setup_teardown(function, set_up, tear_down)

static kiln_arena arena;
static test_device gpu;

static int set_up(void **state)
{
    const int status = scratch_setup(state);
    fake_assembler = (fake_assembler_state){0};
    gpu = open_fake_device("nvidia");
    return status;
}

static int tear_down(void **state)
{
    close_device(gpu);
    kiln_arena_free(&arena);
    arena = (kiln_arena){0};
    return live_fake_objects() != 0 || fake_assembler.live_jobs != 0 || scratch_teardown(state);
}

static cl_program build(const char *source, const char *options, kiln_bytes *binary)
{
    cl_program program = clCreateProgramWithSource(gpu.context, 1, &source, NULL, NULL);
    assert_int_equal(clBuildProgram(program, 1, &gpu.id, options, NULL, NULL), CL_SUCCESS);
    clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof binary->size, &binary->size, NULL);
    binary->data = keep(malloc(binary->size));
    clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary->data, &binary->data, NULL);
    return program;
}

static bool gets_cubin(const char *option)
{
    const kiln_device device = {.driver = kiln_opencl_runtime.start(NULL, NULL),
                                .native = gpu.id,
                                .quirks = &kiln_implementations[CLKILN_IMPLEMENTATION_UNKNOWN],
                                .facts.compute_capability = 90};
    kiln_strings options = {0};
    kiln_artifact artifact = {0};
    kiln_strings_add(&arena, &options, option);
    kiln_strings_add(&arena, &artifact.kernels, "k");
    kiln_strings_add(&arena, &artifact.kernels, "k");
    cl_program program = build(SOURCE, option, &artifact.binary);
    kiln_add_cubin(&device, gpu.context, program, &options, &arena, &artifact);
    clReleaseProgram(program);
    kiln_opencl_runtime.stop(device.driver);
    return artifact.fast_binary.size > 0;
}

static void assembles_as_the_driver_does(void **state)
{
    (void)state;
    assert_true(gets_cubin("-cl-fast-relaxed-math"));
    assert_string_equal(fake_assembler.options,
                        " --gpu-name=sm_90a --reserve-null-pointer -pic=false");
}

static void leaves_alone_what_the_assembler_would_need(void **state)
{
    (void)state;
    assert_false(gets_cubin("-cl-nv-maxrregcount=32"));
    assert_false(gets_cubin("-cl-opt-disable"));
    assert_int_equal(fake_assembler.job_count, 0);
}

static void make_assembler_yield(const char *source)
{
    kiln_bytes other;
    clReleaseProgram(build(source, "", &other));
    fake_assembler.output = other.data;
    fake_assembler.output_size = other.size;
}

static void drops_a_cubin_that_differs_or_is_refused(void **state)
{
    (void)state;
    make_assembler_yield("kernel void other(global int *out) {}\n");
    assert_false(gets_cubin("-w"));
    make_assembler_yield(SOURCE "kernel void extra(global int *out) {}\n");
    assert_false(gets_cubin("-w"));
    make_assembler_yield(SOURCE);
    assert_true(gets_cubin("-w"));
    setenv("FAKE_ICD_FAIL", "clGetKernelWorkGroupInfo:2", 1);
    assert_false(gets_cubin("-w"));
    setenv("FAKE_ICD_ON_LOAD", "fail", 1);
    assert_false(gets_cubin("-w"));
}

static void survives_each_failed_assembler_call(void **state)
{
    (void)state;
    const char *const calls[] = {"nvPTXCompilerCreate", "nvPTXCompilerCompile",
                                 "nvPTXCompilerGetCompiledProgramSize",
                                 "nvPTXCompilerGetCompiledProgram"};
    for (size_t i = 0; i < COUNT(calls); i++) {
        fake_assembler.failing_call = calls[i];
        assert_false(gets_cubin("-w"));
    }
}

static void only_warming_makes_one_and_only_in_a_worker(void **state)
{
    (void)state;
    const clkiln_request *request = CLKILN_REQUEST(.source = SOURCE);
    setenv("LD_LIBRARY_PATH", FAKE_CUDA_DIRECTORY, 1);
    clkiln *kiln = clkiln_open(CLKILN_OPTIONS(.worker = WORKER), NULL);
    clReleaseProgram(clkiln_build(kiln, gpu.context, gpu.id, request, NULL));
    assert_int_equal(clkiln_warm(kiln, clkiln_opencl_target(gpu.context, gpu.id), request, NULL),
                     CLKILN_OK);
    clkiln_close(kiln);
    assert_int_equal(fake_assembler.job_count, 0);

    /* A driver that refuses everything is offered the cubin, then the PTX, then the source. */
    start_journal();
    setenv("FAKE_ICD_ON_LOAD", "fail", 1);
    kiln = clkiln_open(CLKILN_OPTIONS(.worker = WORKER), NULL);
    cl_program program = clkiln_build(kiln, gpu.context, gpu.id, request, NULL);
    assert_non_null(program);
    assert_int_equal(journal_count("load", ""), 2);
    clReleaseProgram(program);
    clkiln_close(kiln);
}

static int64_t registers_with(const char *options)
{
    clkiln *kiln = clkiln_open(NULL, NULL);
    clkiln_report *report;
    clReleaseProgram(clkiln_build(
        kiln, gpu.context, gpu.id,
        CLKILN_REQUEST(.source = SOURCE, .options = options, .flags = CLKILN_RESOURCES), &report));
    assert_lacks(report->log, "ptxas");
    const int64_t registers = figures_of(report, "k")[CLKILN_REGISTERS];
    clkiln_report_free(report);
    clkiln_close(kiln);
    return registers;
}

static void the_assembler_tells_registers_if_its_options_are_known(void **state)
{
    (void)state;
    fake_assembler.log = "ptxas info    : Compiling entry function 'k' for 'sm_90a'\n"
                         "ptxas info    : Used 29 registers\n";
    assert_int_equal(registers_with("-cl-nv-maxrregcount=32 -cl-opt-disable"), 29);
    assert_contains(fake_assembler.options, " --verbose --maxrregcount=32 --opt-level=0");
    assert_int_equal(registers_with("-g"), 29);
    assert_int_equal(registers_with("-cl-nv-something-new"), CLKILN_NOT_TOLD);
    fake_assembler.failing_call = "nvPTXCompilerCompile";
    assert_int_equal(registers_with(""), CLKILN_NOT_TOLD);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CUBIN_TEST(assembles_as_the_driver_does),
        CUBIN_TEST(leaves_alone_what_the_assembler_would_need),
        CUBIN_TEST(drops_a_cubin_that_differs_or_is_refused),
        CUBIN_TEST(survives_each_failed_assembler_call),
        CUBIN_TEST(only_warming_makes_one_and_only_in_a_worker),
        CUBIN_TEST(the_assembler_tells_registers_if_its_options_are_known),
    };
    use_fake_driver();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
