/* Linked programs and variables on a real NVIDIA GPU. */
#include "cuda/cuda_support.h"
#include "support/resources.h"

enum { POINTS = 256, GROUP = 64, SIZE = POINTS * sizeof(float) };

static clkiln_error error;
static clkiln_queue *queue;
static clkiln *kiln;

static int open_queue(void **state)
{
    const int status = scratch_setup(state);
    kiln = open_kiln();
    queue = open_gpu(kiln, CLKILN_BACKEND_CUDA);
    return status;
}

static int close_queue(void **state)
{
    clkiln_queue_close(queue);
    return cuda_teardown(state);
}
#define GPU_TEST(function) cmocka_unit_test_setup_teardown(function, open_queue, close_queue)

static void check(bool has_worked)
{
    if (!has_worked)
        fail_msg("%s", error.message);
}

static clkiln_program *build(const clkiln_request *request, const clkiln_report **report)
{
    clkiln_report *made;
    clkiln_program *program = clkiln_program_build(queue, request, &made);
    *report = succeeded(keep_report(made));
    return program;
}

static const float *launch(clkiln_program *program)
{
    float *values = keep(malloc(SIZE));
    for (size_t i = 0; i < POINTS; i++)
        values[i] = (float)i / 7 + 0.3F;
    clkiln_function *function = clkiln_program_function(program, "k", &error);
    check(function);
    clkiln_buffer *buffer = clkiln_buffer_new(queue, SIZE, values, NULL);
    const clkiln_grid grid = {.groups = {POINTS / GROUP}, .group_size = {GROUP}};
    check(!clkiln_launch(function, &grid, CLKILN_ARGS(clkiln_arg_buffer(buffer)), &error) &&
          !clkiln_buffer_read(buffer, 0, SIZE, values, &error));
    return values;
}

static const float *run(const clkiln_request *request, clkiln_origin origin)
{
    const clkiln_report *report;
    clkiln_program *program = build(request, &report);
    assert_int_equal(report->origin, origin);
    return launch(program);
}

static const char *as_ptx(void)
{
    const clkiln_facts *facts = clkiln_device_facts(kiln, clkiln_queue_target(queue), NULL);
    return format("-arch=compute_%d", facts->compute_capability);
}

/* Both parts have private names in common, which one file has to tell apart. */
static void compare_with_one_file(const char *suffix, const char *main_part, const char *other_part)
{
    const char *const parts[] = {format("b.%s", suffix)};
    const char *file = format("a.%s", suffix);
    write_file(file, main_part);
    write_file(parts[0], other_part);
    write_file(format("one.%s", suffix),
               format("#include \"%s\"\n#define own other_own\n#define table other_table\n"
                      "#define tile other_tile\n#include \"%s\"\n",
                      file, parts[0]));
    const char *const options[] = {"", "-G", "-dlto", as_ptx()};
    const float *earlier = NULL;
    for (int factor = 3; factor <= 4; factor++) {
        write_file("factor.h", format("#define FACTOR %d.1f\n", factor));
        const float *wanted =
            run(CLKILN_REQUEST(.file = format("one.%s", suffix), .math = CLKILN_MATH_STRICT),
                CLKILN_ORIGIN_COMPILED);
        assert_true(!earlier || earlier[1] != wanted[1]);
        earlier = wanted;
        for (size_t i = 0; i < COUNT(options); i++) {
            const clkiln_request *linked =
                CLKILN_REQUEST(.file = file, .link = parts, .link_count = 1, .options = options[i],
                               .math = CLKILN_MATH_STRICT);
            assert_memory_equal(run(linked, CLKILN_ORIGIN_COMPILED), wanted, SIZE);
            assert_memory_equal(run(linked, CLKILN_ORIGIN_CACHE), wanted, SIZE);
        }
    }
}

CASE(cuda_parts_give_the_values_of_one_file)
{
    compare_with_one_file(
        "cu",
        "namespace lib { float blend(float, float); extern __constant__ float weights[2]; }\n"
        "static __constant__ float table[2] = {1, 2};\n"
        "static __shared__ float tile[64];\n"
        "static __noinline__ float own(float x) { return x + table[threadIdx.x % 2]; }\n"
        "__global__ void k(float *p) { p += blockIdx.x * 64 + threadIdx.x;\n"
        "  tile[threadIdx.x] = *p; __syncthreads();\n"
        "  const float mixed = lib::blend(own(*p), *p);\n"
        "  *p = mixed + tile[63 - threadIdx.x] / lib::weights[threadIdx.x % 2]; }\n",
        "#include \"factor.h\"\n"
        "static __constant__ float table[2] = {30, 40};\n"
        "static __shared__ float tile[64];\n"
        "static __noinline__ float own(float x) { return x - table[threadIdx.x % 2]; }\n"
        "namespace lib { __constant__ float weights[2] = {0.7f, 1.9f};\n"
        "float blend(float x, float y) { tile[threadIdx.x] = own(y); __syncthreads();\n"
        "  return (x + tile[threadIdx.x ^ 1]) * FACTOR; } }\n");
}

CASE(opencl_parts_give_the_values_of_one_file)
{
    write_file("lib.h", "#pragma once\ntypedef struct { float2 v; int n; } pair;\n"
                        "float blend(pair p, local float *near, global const float *far);\n");
    compare_with_one_file(
        "cl",
        "#include \"lib.h\"\n"
        "extern constant float weights[2];\n"
        "static constant float table[2] = {1, 2};\n"
        "inline float own(float x) { return x + table[get_local_id(0) % 2]; }\n"
        "kernel __attribute__((reqd_work_group_size(64, 1, 1))) void k(global float *p) {\n"
        "  local float near[64]; const int me = get_local_id(0); p += get_global_id(0);\n"
        "  near[me] = own(*p); barrier(CLK_LOCAL_MEM_FENCE);\n"
        "  pair both = {(float2)(*p, weights[me % 2]), me};\n"
        "  *p = blend(both, near, p) + 0.1f; }\n",
        "#include \"lib.h\"\n#include \"factor.h\"\n"
        "constant float weights[2] = {0.7f, 1.9f};\n"
        "static constant float table[2] = {30, 40};\n"
        "inline float own(float x) { return x - table[get_local_id(0) % 2]; }\n"
        "float blend(pair p, local float *near, global const float *far) {\n"
        "  return (own(p.v.x) / p.v.y + near[p.n ^ 1] + *far) * FACTOR; }\n");
}

CASE(a_kernel_launches_a_kernel)
{
    const char *const parts[] = {"child.cu"};
    write_file("child.cu", "__global__ void child(float *p) { p[threadIdx.x] = threadIdx.x; }\n");
    write_file("parent.cu", "__global__ void child(float *);\n__global__ void k(float *p) {\n"
                            "  if (threadIdx.x == 0) child<<<1, 64>>>(p + 64 * blockIdx.x); }\n");
    write_file("both.cu", "#include \"parent.cu\"\n#include \"child.cu\"\n");
    const clkiln_request *requests[] = {
        CLKILN_REQUEST(.file = "parent.cu", .link = parts, .link_count = 1),
        CLKILN_REQUEST(.file = "parent.cu", .link = parts, .link_count = 1, .options = "-dlto"),
        CLKILN_REQUEST(.file = "both.cu", .options = "-rdc=true", .flags = CLKILN_ISOLATE)};
    for (size_t i = 0; i < 2 * COUNT(requests); i++) {
        const float *values =
            run(requests[i / 2], i % 2 ? CLKILN_ORIGIN_CACHE : CLKILN_ORIGIN_COMPILED);
        for (size_t point = 0; point < POINTS; point++)
            assert_true(values[point] == (float)(point % GROUP));
    }
}

static clkiln_buffer *variable(clkiln_program *program, const clkiln_report *report,
                               const char *name, size_t wanted_size)
{
    size_t size = 0;
    const clkiln_cuda_address address =
        clkiln_cuda_variable(kiln, clkiln_queue_target(queue).context,
                             clkiln_program_native(program), report, name, &size, &error);
    check(address);
    assert_int_equal(size, wanted_size);
    return clkiln_buffer_wrap(queue, (void *)(uintptr_t)address, size, NULL);
}

CASE(variables_are_written_and_read)
{
    const char *const instances[] = {"&n::table", "&count<int>", "&hidden"};
    const char *const options[] = {"", "-rdc=true", "-dlto", as_ptx()};
    const char *source =
        "namespace n { __constant__ float table[2]; }\n"
        "template <class T> __device__ T count;\nstatic __device__ float hidden;\n"
        "__device__ float plain;\n"
        "__global__ void k(float *p) { atomicAdd(&count<int>, 1);\n"
        "  p[blockIdx.x * 64 + threadIdx.x] = n::table[threadIdx.x % 2] + hidden + plain; }\n";
    for (size_t i = 0; i < 2 * COUNT(options); i++) {
        const clkiln_report *report;
        clkiln_program *program = build(CLKILN_REQUEST(.source = source, .options = options[i / 2],
                                                       .instances = instances, .instance_count = 3),
                                        &report);
        assert_int_equal(report->origin, i % 2 ? CLKILN_ORIGIN_CACHE : CLKILN_ORIGIN_COMPILED);
        const float given[] = {1, 2, 10, 100};
        clkiln_buffer_write(variable(program, report, "n::table", 8), 0, 8, given, NULL);
        clkiln_buffer_write(variable(program, report, "&hidden", 4), 0, 4, &given[2], NULL);
        clkiln_buffer_write(variable(program, NULL, "plain", 4), 0, 4, &given[3], NULL);
        const float *values = launch(program);
        assert_true(values[0] == 111 && values[1] == 112);
        int count = 0;
        clkiln_buffer_read(variable(program, report, "&count<int>", 4), 0, 4, &count, NULL);
        assert_int_equal(count, POINTS);
        assert_int_equal(clkiln_cuda_variable(kiln, clkiln_queue_target(queue).context,
                                              clkiln_program_native(program), NULL, "n::table",
                                              NULL, &error),
                         0);
        assert_int_equal(error.status, CLKILN_ERROR_NOT_FOUND);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        GPU_TEST(cuda_parts_give_the_values_of_one_file),
        GPU_TEST(opencl_parts_give_the_values_of_one_file),
        GPU_TEST(a_kernel_launches_a_kernel),
        GPU_TEST(variables_are_written_and_read),
    };
    clkiln_queue *held = hold_gpu();
    const int status = held ? cmocka_run_group_tests(tests, NULL, NULL) : EXIT_SKIPPED;
    release_gpu(held);
    return status;
}
