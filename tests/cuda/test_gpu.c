/* A real NVIDIA GPU, through CUDA and through NVIDIA's OpenCL. */
#include "cuda/cuda_support.h"

#include <clkiln/clkiln.h>
#include <clkiln/run.h>

enum { POINTS = 4096 };

typedef struct outcome {
    clkiln_origin origin;
    bool is_cubin; /* OpenCL only */
    float values[POINTS];
} outcome;

static clkiln_error error;

#define assert_made(pointer)                                                                       \
    if (!(pointer))                                                                                \
    fail_msg("%s", error.message)

static void launch(clkiln_queue *queue, clkiln_program *program, const char *name, float *values)
{
    clkiln_function *function = clkiln_program_function(program, name, &error);
    assert_made(function);
    const size_t size = POINTS * sizeof *values;
    clkiln_buffer *buffer = clkiln_buffer_new(queue, size, values, NULL);
    const clkiln_grid grid = {.groups = {POINTS / 64}, .group_size = {64}};
    if (clkiln_launch(function, &grid, CLKILN_ARGS(clkiln_arg_buffer(buffer)), &error) ||
        clkiln_buffer_read(buffer, 0, size, values, &error))
        fail_msg("%s", error.message);
}

/* Whether NVIDIA's own cache holds these very bytes, from a build of the source. */
static bool driver_has_made(const char *cubin, size_t size)
{
    char *paths = keep(strdup(RUN("find", getenv("CUDA_CACHE_PATH"), "-type", "f").out));
    for (const char *path; (path = strtok_r(paths, "\n", &paths));) {
        size_t entry_size;
        const char *entry = read_file(path, &entry_size);
        if (memmem(entry, entry_size, cubin, size))
            return true;
    }
    return false;
}

static bool holds_a_cubin(cl_program program)
{
    size_t size = 0;
    assert_int_equal(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL),
                     0);
    char *binary = keep(calloc(1, size + 4));
    assert_int_equal(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL),
                     0);
    if (memcmp(binary, "\177ELF", 4) != 0)
        return false;
    assert_true(driver_has_made(binary, size));
    return true;
}

/* Builds with a new handle, and runs the kernel `name` over seeded values of every magnitude. */
static const outcome *run(clkiln_backend backend, const clkiln_request *request, const char *name)
{
    outcome *result = keep(calloc(1, sizeof *result));
    test_random random = {7};
    for (size_t i = 0; i < POINTS; i++) {
        const size_t exponent =
            i % 4 ? 120 + random_below(&random, 12) : random_below(&random, 200);
        const uint32_t bits = (uint32_t)(exponent << 23 | random_below(&random, 1 << 23));
        memcpy(&result->values[i], &bits, sizeof bits);
    }
    clkiln_queue *queue = open_gpu(open_kiln(), backend);
    clkiln_report *report;
    clkiln_program *program = clkiln_program_build(queue, request, &report);
    result->origin = succeeded(keep_report(report))->origin;
    launch(queue, program, name, result->values);
    result->is_cubin =
        backend == CLKILN_BACKEND_OPENCL && holds_a_cubin(clkiln_program_native(program));
    clkiln_queue_close(queue);
    return result;
}

/* Returns what the cached program gave, once it is known to equal the source build's. */
static const outcome *compare_cached(clkiln_backend backend, clkiln_request request)
{
    request.flags = CLKILN_NO_CACHE;
    const outcome *from_source = run(backend, &request, "k");
    request.flags = 0;
    clkiln *kiln = open_kiln();
    clkiln_queue *queue = open_gpu(kiln, backend);
    assert_int_equal(clkiln_warm(kiln, clkiln_queue_target(queue), &request, NULL), CLKILN_OK);
    clkiln_queue_close(queue);
    const outcome *cached = run(backend, &request, "k");
    assert_int_equal(from_source->origin, CLKILN_ORIGIN_COMPILED);
    assert_int_equal(cached->origin, CLKILN_ORIGIN_CACHE);
    assert_memory_equal(cached->values, from_source->values, sizeof cached->values);
    return cached;
}

/* Each work-item of a group shows another place where compilers may round differently. */
static const char arithmetic[] =
    "kernel void k(global float *values) {\n"
    "    local float tile[64];\n"
    "    const int me = get_local_id(0);\n"
    "    const float x = tile[me] = values[get_global_id(0)];\n"
    "    barrier(CLK_LOCAL_MEM_FENCE);\n"
    "    const float y = tile[(me + 1) % 64], z = tile[(me + 2) % 64];\n"
    "    const float product = x * z;\n"
    "    const float results[] = {x * y + z, product - y, x / y, sqrt(x), sin(x) * exp(-y),\n"
    "                             (float)((double)x * 0.1 * y + z), x + y + z - x};\n"
    "    values[get_global_id(0)] = results[me % 7];\n"
    "}\n";

static void compare_math_modes(clkiln_backend backend)
{
    for (clkiln_math math = CLKILN_MATH_STRICT; math <= CLKILN_MATH_FAST; math++) {
        const clkiln_request *request =
            CLKILN_REQUEST(.file = "k.cl", .source = arithmetic, .math = math);
        assert_int_equal(compare_cached(backend, *request)->is_cubin,
                         backend == CLKILN_BACKEND_OPENCL);
    }
}

static void cuda_from_the_cache_is_bit_identical(void **state)
{
    (void)state;
    compare_math_modes(CLKILN_BACKEND_CUDA);
}

static void opencl_from_a_cubin_is_bit_identical(void **state)
{
    (void)state;
    compare_math_modes(CLKILN_BACKEND_OPENCL);
    const char *const options[] = {
        "-cl-mad-enable -cl-std=CL1.2 -w", "-cl-denorms-are-zero -cl-kernel-arg-info",
        "-cl-unsafe-math-optimizations -cl-no-signed-zeros -cl-finite-math-only",
        "-cl-single-precision-constant -cl-fp32-correctly-rounded-divide-sqrt"};
    for (size_t i = 0; i < COUNT(options); i++)
        assert_true(compare_cached(CLKILN_BACKEND_OPENCL,
                                   *CLKILN_REQUEST(.source = arithmetic, .options = options[i]))
                        ->is_cubin);
    assert_false(
        compare_cached(CLKILN_BACKEND_OPENCL,
                       *CLKILN_REQUEST(.source = arithmetic, .options = "-cl-nv-maxrregcount=24"))
            ->is_cubin);
}

/* The square is 1 + 2^-11 + 2^-24, whose last part only a fused multiply-add keeps. */
static void check_contraction(clkiln_backend backend)
{
    clkiln_request request = *CLKILN_REQUEST(
            .file = "k.cl", .math = CLKILN_MATH_DEFAULT,
            .source =
                "kernel void k(global float *values) {\n"
                "    const float one = values[get_global_id(0)] >= 0;\n"
                "    const float a = one + 0x1p-12f, c = -one - 0x1p-11f;\n"
                "    const float square = a * a;\n"
                "    values[get_global_id(0)] = get_global_id(0) % 2 ? square + c : a * a + c;\n"
                "}\n");
    assert_true(run(backend, &request, "k")->values[0] == 0x1p-24F);
    request.math = CLKILN_MATH_STRICT;
    const outcome *strict = compare_cached(backend, request);
    assert_true(strict->values[0] == 0 && strict->values[1] == 0);
}

static void strict_cuda_does_not_contract(void **state)
{
    (void)state;
    check_contraction(CLKILN_BACKEND_CUDA);
}

static void strict_opencl_does_not_contract(void **state)
{
    (void)state;
    check_contraction(CLKILN_BACKEND_OPENCL);
}

static void a_crash_of_the_opencl_compiler_is_a_failed_program(void **state)
{
    (void)state;
    clkiln_queue *queue = open_gpu(open_kiln(), CLKILN_BACKEND_OPENCL);
    clkiln_report *report;
    assert_null(clkiln_program_build(
        queue, CLKILN_REQUEST(.source = "#pragma clang __debug crash\n", .flags = CLKILN_ISOLATE),
        &report));
    clkiln_queue_close(queue);
    assert_int_equal(keep_report(report)->error.status, CLKILN_ERROR_CRASH);
}

#define FILL "{ values[blockIdx.x * 64 + threadIdx.x] = N; }"
static const char cpp_source[] =
    "namespace heat { template <int N> __global__ void fill(float *values)" FILL "\n"
    "namespace { const int N = 5; __global__ void hidden(float *values)" FILL "}\n"
    "__global__ void five(float *values)" FILL "}\n";

static void runs_cpp_kernels(void **state)
{
    (void)state;
    const char *const instances[] = {"heat::fill<3>", "heat::fill<4>"};
    const clkiln_request *request =
        CLKILN_REQUEST(.source = cpp_source, .instances = instances, .instance_count = 2);
    assert_true(run(CLKILN_BACKEND_CUDA, request, "heat::fill<3>")->values[POINTS - 1] == 3);
    assert_true(run(CLKILN_BACKEND_CUDA, request, "heat::fill<4>")->values[POINTS - 1] == 4);
    assert_true(run(CLKILN_BACKEND_CUDA, request, "heat::hidden")->values[POINTS - 1] == 5);
}

static const char *own_arch(const char *kind)
{
    clkiln *kiln = open_kiln();
    clkiln_queue *queue = open_gpu(kiln, CLKILN_BACKEND_CUDA);
    const clkiln_facts *facts = clkiln_device_facts(kiln, clkiln_queue_target(queue), NULL);
    clkiln_queue_close(queue);
    return format("%s_%d", kind, facts->compute_capability);
}

static void hits_what_was_warmed_without_the_gpu(void **state)
{
    (void)state;
    const clkiln_request *request = CLKILN_REQUEST(.source = cpp_source);
    succeeded(warm_for(own_arch("sm"), request));
    const outcome *result = run(CLKILN_BACKEND_CUDA, request, "heat::five");
    assert_int_equal(result->origin, CLKILN_ORIGIN_CACHE);
    assert_true(result->values[0] == 5);
}

static void run_file(const char *path)
{
    clkiln *kiln = open_kiln();
    clkiln_queue *queue = open_gpu(kiln, CLKILN_BACKEND_CUDA);
    clkiln_cuda_context context = clkiln_queue_target(queue).context;
    clkiln_cuda_module module = clkiln_cuda_load(kiln, context, path, &error);
    assert_made(module);
    clkiln_program *program = clkiln_program_wrap(queue, module, NULL);
    float *values = keep(calloc(POINTS, sizeof *values));
    launch(queue, program, "heat::five", values);
    assert_true(values[POINTS - 1] == 5);
    clkiln_program_free(program);
    assert_int_equal(clkiln_cuda_unload(kiln, context, module, NULL), CLKILN_OK);
    clkiln_queue_close(queue);
}

static void runs_the_files_that_nvcc_makes(void **state)
{
    (void)state;
    const char *arch = format("-arch=%s", own_arch("sm"));
    if (RUN("sh", "-c", "command -v nvcc").status != 0)
        skip();
    write_file("k.cu", cpp_source);
    const char *const kinds[] = {"-cubin", "-fatbin", "-ptx"};
    for (size_t i = 0; i < COUNT(kinds); i++) {
        assert_int_equal(RUN("nvcc", arch, kinds[i], "k.cu", "-o", "ready").status, 0);
        run_file("ready");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CUDA_TEST(cuda_from_the_cache_is_bit_identical),
        CUDA_TEST(opencl_from_a_cubin_is_bit_identical),
        CUDA_TEST(strict_cuda_does_not_contract),
        CUDA_TEST(strict_opencl_does_not_contract),
        CUDA_TEST(a_crash_of_the_opencl_compiler_is_a_failed_program),
        CUDA_TEST(runs_cpp_kernels),
        CUDA_TEST(hits_what_was_warmed_without_the_gpu),
        CUDA_TEST(runs_the_files_that_nvcc_makes),
    };
    clkiln_queue *queue = hold_gpu();
    const int status = queue ? cmocka_run_group_tests(tests, NULL, NULL) : EXIT_SKIPPED;
    release_gpu(queue);
    return status;
}
