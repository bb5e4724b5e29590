/* Resources on a real NVIDIA GPU, against what its drivers say of the same kernels. */
#include "cuda/cuda_support.h"
#include "runtime/cuda/driver.h"
#include "support/hungry_kernels.h"
#include "support/resources.h"

#include <clkiln/clkiln.h>
#include <time.h>
#include <unistd.h>

static void compare_with_function(clkiln *kiln, clkiln_cuda_context context,
                                  clkiln_cuda_function function, const int64_t *figures)
{
    /* CUfunction_attribute */
    enum { MAX_THREADS_PER_BLOCK, SHARED_SIZE_BYTES, LOCAL_SIZE_BYTES = 3, NUM_REGS };
    static const int pairs[][2] = {{CLKILN_MAX_GROUP_SIZE, MAX_THREADS_PER_BLOCK},
                                   {CLKILN_LOCAL_BYTES, SHARED_SIZE_BYTES},
                                   {CLKILN_PRIVATE_BYTES, LOCAL_SIZE_BYTES},
                                   {CLKILN_REGISTERS, NUM_REGS}};
    const kiln_cuda *cuda = kiln_cuda_of(kiln, NULL);
    for (size_t i = 0; i < COUNT(pairs); i++) {
        int value = 0;
        assert_true(KILN_CUDA_CALL_IN(cuda, context, NULL, cuFuncGetAttribute, &value, pairs[i][1],
                                      function));
        assert_int_equal(figures[pairs[i][0]], value);
    }
}

static void compare_with_module(const clkiln_request *request, clkiln_origin origin)
{
    clkiln *kiln = open_kiln();
    clkiln_queue *queue = open_gpu(kiln, CLKILN_BACKEND_CUDA);
    clkiln_cuda_context context = clkiln_queue_target(queue).context;
    clkiln_report *report;
    clkiln_cuda_module module = clkiln_cuda_build(kiln, context, request, &report);
    assert_int_equal(succeeded(keep_report(report))->origin, origin);
    assert_true(report->kernel_count >= 4);
    for (size_t i = 0; i < report->kernel_count; i++) {
        const char *name = report->kernels[i].name;
        compare_with_function(kiln, context,
                              clkiln_cuda_kernel(kiln, context, module, report, name, NULL),
                              figures_of(report, name));
    }
    assert_int_equal(clkiln_cuda_unload(kiln, context, module, NULL), CLKILN_OK);
    clkiln_queue_close(queue);
}

static void cuda_agrees_with_the_attributes_of_functions(void **state)
{
    (void)state;
    /* Each count of registers allows another size of block. */
    const char *instances[20];
    for (size_t i = 0; i < COUNT(instances); i++)
        instances[i] = format("heat::holds<%zu>", 40 + 13 * i);
    const char *const part[] = {"far.cu"};
    write_file("far.cu", "float far(float x) { __shared__ float s[50]; volatile float a[100];\n"
                         "  a[threadIdx.x] = s[threadIdx.y] = x; return a[blockIdx.x] + s[1]; }\n");
    const char *caller = HUNGRY_CUDA "float far(float);\n"
                                     "__global__ void near(float *p) { *p = far(*p); }\n";
    const clkiln_request *requests[] = {
        CLKILN_REQUEST(.source = caller, .flags = CLKILN_RESOURCES, .link = part, .link_count = 1),
        CLKILN_REQUEST(.source = caller, .flags = CLKILN_RESOURCES, .link = part, .link_count = 1,
                       .options = "-dlto"),
        CLKILN_REQUEST(.source = HUNGRY_CUDA, .flags = CLKILN_RESOURCES, .instances = instances,
                       .instance_count = COUNT(instances)),
        CLKILN_REQUEST(.source = HUNGRY_CUDA, .flags = CLKILN_RESOURCES, .options = "-G"),
        CLKILN_REQUEST(.source = HUNGRY_OPENCL, .flags = CLKILN_RESOURCES, .file = "hungry.cl")};
    for (size_t i = 0; i < COUNT(requests); i++) {
        compare_with_module(requests[i], CLKILN_ORIGIN_COMPILED);
        compare_with_module(requests[i], CLKILN_ORIGIN_CACHE);
    }
}

/* The driver's own cache would give no log, so the source is new each time. */
static const char *verbose_log(clkiln_target gpu, const char *options)
{
    const char *source =
        format("kernel void new_%d_%ld() {}\n" HUNGRY_OPENCL, getpid(), (long)clock());
    cl_program program = clCreateProgramWithSource(gpu.context, 1, &source, NULL, NULL);
    assert_int_equal(
        clBuildProgram(program, 0, NULL, format("-cl-nv-verbose %s", options), NULL, NULL),
        CL_SUCCESS);
    enum { ROOM = 1 << 16 };
    char *log = keep(calloc(1, ROOM));
    clGetProgramBuildInfo(program, gpu.device, CL_PROGRAM_BUILD_LOG, ROOM - 1, log, NULL);
    clReleaseProgram(program);
    return log;
}

static void compare_with_log(const clkiln_resources *row, const char *log)
{
    const char *start = strstr(log, format("entry function '%s'", row->kernel));
    assert_non_null(start);
    const char *end = strstr(start + 1, "entry function '");
    const char *said = end ? format("%.*s", (int)(end - start), start) : start;
    assert_int_equal(row->figures[CLKILN_REGISTERS], sum_before(said, " registers"));
    assert_int_equal(row->figures[CLKILN_SPILL_BYTES], sum_before(said, " bytes spill stores"));
    assert_int_equal(row->figures[CLKILN_PRIVATE_BYTES], sum_before(said, " bytes stack frame"));
    assert_int_equal(row->figures[CLKILN_LOCAL_BYTES], sum_before(said, " bytes smem"));
}

static const clkiln_report *warm_on(clkiln_target gpu, const clkiln_request *request)
{
    clkiln_report *report;
    clkiln_warm(open_kiln(), gpu, request, &report);
    return succeeded(keep_report(report));
}

static void opencl_agrees_with_the_drivers_verbose_log(void **state)
{
    (void)state;
    clkiln_queue *queue = open_gpu(open_kiln(), CLKILN_BACKEND_OPENCL);
    const clkiln_target gpu = clkiln_queue_target(queue);
    const char *const options[] = {"",
                                   "-cl-nv-maxrregcount=40",
                                   "-cl-nv-opt-level=1",
                                   "-cl-opt-disable",
                                   "-cl-fast-relaxed-math",
                                   "-nv-line-info"};
    for (size_t i = 0; i < COUNT(options); i++) {
        const clkiln_request *request =
            CLKILN_REQUEST(.source = HUNGRY_OPENCL, .options = options[i],
                           .math = CLKILN_MATH_DEFAULT, .flags = CLKILN_RESOURCES);
        const clkiln_report *report = warm_on(gpu, request);
        assert_lacks(report->log, "ptxas");
        assert_int_equal(report->kernel_count, 5);
        const char *log = verbose_log(gpu, options[i]);
        for (size_t k = 0; k < report->kernel_count; k++)
            compare_with_log(&report->resources[k], log);
        assert_int_equal(figures_of(report, "fixed")[CLKILN_MAX_GROUP_SIZE], 64);
        const clkiln_report *hit = warm_on(gpu, request);
        assert_int_equal(hit->origin, CLKILN_ORIGIN_CACHE);
        assert_string_equal(resources_text(hit), resources_text(report));
    }
    clkiln_queue_close(queue);
}

/* The driver says 256 for any kernel, but runs as many as the registers allow. */
static void check_largest_group(clkiln_queue *queue, clkiln_program *program, const char *name,
                                size_t largest)
{
    cl_kernel kernel = clCreateKernel(clkiln_program_native(program), name, NULL);
    const clkiln_target gpu = clkiln_queue_target(queue);
    cl_command_queue bare = clCreateCommandQueue(gpu.context, gpu.device, 0, NULL);
    cl_mem buffer = clCreateBuffer(gpu.context, CL_MEM_READ_WRITE, 1 << 16, NULL, NULL);
    clSetKernelArg(kernel, 0, sizeof buffer, &buffer);
    clSetKernelArg(kernel, 1, sizeof(int), &(int){1});
    for (size_t size = largest; size <= largest + 1; size++) {
        const cl_int code =
            clEnqueueNDRangeKernel(bare, kernel, 1, NULL, &size, &size, 0, NULL, NULL);
        assert_int_equal(code == CL_SUCCESS && clFinish(bare) == CL_SUCCESS, size == largest);
    }
    clReleaseMemObject(buffer);
    clReleaseCommandQueue(bare);
    clReleaseKernel(kernel);
}

static void opencl_measures_more_kernels_than_its_log_would_hold(void **state)
{
    (void)state;
    const char *source = HUNGRY_OPENCL;
    for (int i = 0; i < 40; i++)
        source = format("%skernel void more_%d(global int *p) { *p = 1; }\n", source, i);
    clkiln_queue *queue = open_gpu(open_kiln(), CLKILN_BACKEND_OPENCL);
    clkiln_report *report;
    clkiln_program *program = clkiln_program_build(
        queue, CLKILN_REQUEST(.source = source, .flags = CLKILN_RESOURCES), &report);
    assert_int_equal(
        count_occurrences(resources_text(succeeded(keep_report(report))), "registers="), 45);
    const char *const names[] = {"indexes", "spills"};
    for (size_t i = 0; i < COUNT(names); i++)
        check_largest_group(queue, program, names[i],
                            (size_t)figures_of(report, names[i])[CLKILN_MAX_GROUP_SIZE]);
    clkiln_program_free(program);
    clkiln_queue_close(queue);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CUDA_TEST(cuda_agrees_with_the_attributes_of_functions),
        CUDA_TEST(opencl_agrees_with_the_drivers_verbose_log),
        CUDA_TEST(opencl_measures_more_kernels_than_its_log_would_hold),
    };
    clkiln_queue *queue = hold_gpu();
    const int status = queue ? cmocka_run_group_tests(tests, NULL, NULL) : EXIT_SKIPPED;
    release_gpu(queue);
    return status;
}
