/* Real NVRTC and the fake driver. */
#include "cuda/cuda_support.h"
#include "fake_cuda/fake_cuda.h"

#define KERNEL "extern \"C\" __global__ void one(int *out) { *out = 1; }\n"
#define MODULE_TEST(function) cmocka_unit_test_setup_teardown(function, set_up, tear_down)

static const clkiln_request plain = {.size = sizeof plain, .source = KERNEL};
static clkiln_cuda_context contexts[2];
static clkiln_error error;

static int set_up(void **state)
{
    fake_cuda_reset();
    fake_cuda.version = 99000; /* newer than any NVRTC */
    fake_cuda.gpu_count = 2;
    fake_cuda.capabilities[0] = 80;
    fake_cuda.capabilities[1] = 86;
    return cuDevicePrimaryCtxRetain(&contexts[0], 0) || cuDevicePrimaryCtxRetain(&contexts[1], 1) ||
           scratch_setup(state);
}

/* No test may leave a context current or a module loaded. */
static int tear_down(void **state)
{
    clkiln_cuda_context current;
    return cuda_teardown(state) || cuDevicePrimaryCtxRelease_v2(0) ||
           cuDevicePrimaryCtxRelease_v2(1) || cuCtxGetCurrent(&current) || current ||
           fake_cuda.live_objects != 0;
}

static void unload(clkiln *kiln, clkiln_cuda_context context, clkiln_cuda_module module)
{
    assert_int_equal(clkiln_cuda_unload(kiln, context, module, NULL), CLKILN_OK);
}

/* With a new handle. The module is unloaded at once. */
static const clkiln_report *build_in(clkiln_cuda_context context)
{
    clkiln *kiln = open_kiln();
    clkiln_report *report;
    clkiln_cuda_module module = clkiln_cuda_build(kiln, context, &plain, &report);
    assert_int_equal(module != NULL, keep_report(report)->error.status == CLKILN_OK);
    unload(kiln, context, module);
    return report;
}

static void builds_in_the_named_context_and_keeps_the_current_one(void **state)
{
    (void)state;
    clkiln_cuda_context current;
    assert_int_equal(cuCtxPushCurrent_v2(contexts[0]), 0);
    succeeded(build_in(contexts[1]));
    assert_int_equal(fake_cuda.loaded_capability, 86);
    assert_int_equal(succeeded(build_in(NULL))->origin, CLKILN_ORIGIN_COMPILED);
    assert_int_equal(fake_cuda.loaded_capability, 80);
    assert_int_equal(cuCtxPopCurrent_v2(&current), 0);
    assert_ptr_equal(current, contexts[0]);
}

static void says_what_is_missing(void **state)
{
    (void)state;
    assert_contains(build_in(NULL)->error.message, "no current CUDA context");
    fake_cuda.gpu_count = 0;
    const clkiln_report *report = build_in(contexts[0]);
    fake_cuda.gpu_count = 2;
    assert_int_equal(report->error.status, CLKILN_ERROR_NO_DEVICE);
    assert_string_equal(report->error.driver_error, "CUDA_ERROR_NO_DEVICE");
    assert_null(clkiln_cuda_load(NULL, contexts[0], "k.cubin", &error));
    assert_null(clkiln_cuda_kernel(open_kiln(), contexts[0], NULL, NULL, "one", &error));
    assert_int_equal(error.status, CLKILN_ERROR_INPUT);
}

static void hits_what_was_warmed_without_a_gpu(void **state)
{
    (void)state;
    succeeded(warm_for("sm_80", &plain));
    assert_int_equal(fake_cuda.init_count, 0);
    assert_int_equal(succeeded(build_in(contexts[0]))->origin, CLKILN_ORIGIN_CACHE);
    fake_cuda.version += 10;
    assert_int_equal(succeeded(build_in(contexts[0]))->origin, CLKILN_ORIGIN_CACHE);
}

static void gives_an_older_driver_native_code(void **state)
{
    (void)state;
    size_t size;
    write_file("k.ptx", compile_image("compute_80", KERNEL, &size));
    fake_cuda.version = 11000;
    assert_null(clkiln_cuda_load(open_kiln(), contexts[0], "k.ptx", &error));
    assert_string_equal(error.driver_error, "CUDA_ERROR_UNSUPPORTED_PTX_VERSION");
    succeeded(build_in(contexts[0]));
    assert_false(fake_cuda.loaded_ptx);
}

static void serves_a_gpu_that_nvrtc_does_not_know(void **state)
{
    (void)state;
    fake_cuda.capabilities[0] = 85;
    assert_contains(succeeded(build_in(contexts[0]))->log, "does not know sm_85");
    assert_false(fake_cuda.loaded_ptx);
    assert_int_equal(fake_cuda.loaded_capability, 80);

    fake_cuda.capabilities[0] = 990;
    succeeded(build_in(contexts[0]));
    assert_true(fake_cuda.loaded_ptx);
    fake_cuda.version = 11000;
    assert_contains(build_in(contexts[0])->error.message, "sm_990 and its driver is for CUDA 11.0");

    fake_cuda.capabilities[0] = 20;
    const clkiln_report *report = build_in(contexts[0]);
    assert_int_equal(report->error.status, CLKILN_ERROR_UNSUPPORTED);
    assert_contains(report->error.message, "does not know sm_20");
}

static void reports_each_failed_driver_call(void **state)
{
    (void)state;
    const char *const calls[] = {"cuInit",
                                 "cuCtxPushCurrent",
                                 "cuCtxGetDevice",
                                 "cuDeviceGetName",
                                 "cuDeviceGetAttribute",
                                 "cuDriverGetVersion",
                                 "cuModuleLoadDataEx"};
    fake_cuda.failure = KILN_CUDA_ERROR_OUT_OF_MEMORY;
    for (size_t i = 0; i < COUNT(calls); i++) {
        fake_cuda.failing_call = calls[i];
        const clkiln_report *report = build_in(contexts[0]);
        assert_contains(report->error.message, calls[i]);
        assert_string_equal(report->error.driver_error, "CUDA_ERROR_OUT_OF_MEMORY");
    }
}

static void hands_over_a_batchs_modules_and_frees_the_rest(void **state)
{
    (void)state;
    clkiln *kiln = open_kiln();
    clkiln_batch *batch = clkiln_batch_open(kiln, NULL, NULL, NULL);
    assert_int_equal(cuCtxPushCurrent_v2(contexts[1]), 0);
    clkiln_batch_add(batch, clkiln_cuda_target(NULL), &plain);
    assert_int_equal(cuCtxPopCurrent_v2(NULL), 0);
    clkiln_batch_add(batch, clkiln_cuda_target(contexts[0]), &plain);
    assert_int_equal(clkiln_batch_wait_all(batch), CLKILN_OK);
    clkiln_cuda_module module = clkiln_batch_take_module(batch, 0);
    assert_null(clkiln_batch_take_module(batch, 0));
    clkiln_batch_close(batch);
    assert_non_null(clkiln_cuda_kernel(kiln, contexts[1], module, NULL, "one", NULL));
    unload(kiln, contexts[1], module);
}

/* The symbol of the kernel that was found, or the message. */
static const char *look_up(clkiln *kiln, clkiln_cuda_module module, const clkiln_report *report,
                           const char *name)
{
    clkiln_cuda_function function = clkiln_cuda_kernel(kiln, NULL, module, report, name, &error);
    const char *symbol = error.message;
    if (function)
        assert_int_equal(cuFuncGetName(&symbol, function), 0);
    return symbol;
}

static void finds_cpp_kernels_by_name(void **state)
{
    (void)state;
    const char *const instances[] = {"heat::sum<float, 256>", "heat::sum<int, 1>",
                                     "(void (*)(int *))twin"};
    const clkiln_request *request =
        CLKILN_REQUEST(.source = KERNEL
                       "namespace heat { __global__ void step(float *) {}\n"
                       "template <class T, int N> __global__ void sum(T *) {} }\n"
                       "__global__ void step() {}\n"
                       "__global__ void twin(int *) {} __global__ void twin(char *) {}\n"
                       "__global__ void pair(int *) {} __global__ void pair(char *) {}\n",
                       .instances = instances, .instance_count = COUNT(instances));
    succeeded(warm_for("sm_80", request));
    clkiln *kiln = open_kiln();
    clkiln_report *report;
    assert_int_equal(cuCtxPushCurrent_v2(contexts[0]), 0);
    clkiln_cuda_module module = clkiln_cuda_build(kiln, NULL, request, &report);
    assert_int_equal(succeeded(keep_report(report))->origin, CLKILN_ORIGIN_CACHE);
    for (int pass = 0; pass < 2; pass++) {
        const clkiln_report *known = pass == 0 ? report : NULL;
        assert_string_equal(look_up(kiln, module, known, "one"), "one");
        assert_string_equal(look_up(kiln, module, known, "::step"), "_Z4stepv");
        assert_string_equal(look_up(kiln, module, known, "heat::step"), "_ZN4heat4stepEPf");
        assert_string_equal(look_up(kiln, module, known, "_Z4pairPc"), "_Z4pairPc");
        assert_contains(look_up(kiln, module, known, "pair"), "2 overloads");
        assert_contains(look_up(kiln, module, known, "twin"), "2 overloads");
        assert_contains(look_up(kiln, module, known, "stop"), "heat::step");
        assert_int_equal(error.status, CLKILN_ERROR_NOT_FOUND);
    }
    assert_string_equal(look_up(kiln, module, report, "heat::sum<float,256>"),
                        "_ZN4heat3sumIfLi256EEEvPT_");
    assert_string_equal(look_up(kiln, module, report, instances[2]), "_Z4twinPi");
    assert_contains(look_up(kiln, module, report, "heat::sum<char, 2>"), "instances");
    unload(kiln, NULL, module);
    assert_int_equal(cuCtxPopCurrent_v2(NULL), 0);
}

static bool loads(clkiln *kiln, const char *image, size_t size)
{
    write_bytes("image", image, size);
    clkiln_cuda_module module = clkiln_cuda_load(kiln, contexts[0], "image", &error);
    if (module)
        assert_non_null(clkiln_cuda_kernel(kiln, contexts[0], module, NULL, "one", NULL));
    unload(kiln, contexts[0], module);
    return module != NULL;
}

static void loads_ready_files(void **state)
{
    (void)state;
    clkiln *kiln = open_kiln();
    size_t size;
    const char *image = compile_image("sm_80", KERNEL, &size);
    assert_true(loads(kiln, image, size));
    image = wrap_in_fatbin(image, &size);
    assert_true(loads(kiln, image, size));
    image = compile_image("compute_80", KERNEL, &size);
    assert_true(loads(kiln, image, size));
    assert_true(loads(kiln, image, size + 1));
    assert_true(loads(kiln, format("\xEF\xBB\xBF%s", image), size + 3));

    image = compile_image("sm_86", KERNEL, &size);
    assert_false(loads(kiln, image, size));
    assert_contains(error.message, "CUDA_ERROR_NO_BINARY_FOR_GPU: this GPU is sm_80");
    image = compile_image("compute_86", KERNEL, &size);
    assert_false(loads(kiln, image, size));
    assert_contains(error.message, "ptxas fatal");
}

static void keeps_cut_and_foreign_files_from_the_driver(void **state)
{
    (void)state;
    clkiln *kiln = open_kiln();
    size_t sizes[3];
    const char *images[3] = {compile_image("sm_80", KERNEL, &sizes[0])};
    sizes[1] = sizes[0];
    images[1] = wrap_in_fatbin(images[0], &sizes[1]);
    images[2] = read_file("/proc/self/exe", &sizes[2]);
    for (size_t i = 0; i < 2; i++) {
        for (size_t size = sizes[i] - 1; size<sizes[i]; size -= size> 80 ? 61 : 1) {
            assert_false(loads(kiln, images[i], size));
            assert_int_equal(error.status, CLKILN_ERROR_INPUT);
        }
    }
    assert_false(loads(kiln, images[2], sizes[2]));
    assert_false(loads(kiln, KERNEL, strlen(KERNEL)));
    assert_contains(error.message, "image is not a cubin, fatbin or PTX file");
    assert_null(clkiln_cuda_load(kiln, contexts[0], "missing.cubin", &error));
    assert_int_equal(error.status, CLKILN_ERROR_NOT_FOUND);
    assert_null(clkiln_cuda_load(kiln, contexts[0], ".", &error));
    assert_int_equal(error.status, CLKILN_ERROR_INPUT);
}

static void finds_variables(void **state)
{
    (void)state;
    const char *const instances[] = {"&n::table"};
    const clkiln_request *request = CLKILN_REQUEST(
            .source =
                "namespace n { __constant__ int table[3] = {1}; }\n__device__ int plain = 1;\n",
            .instances = instances, .instance_count = 1);
    clkiln *kiln = open_kiln();
    clkiln_report *report;
    clkiln_cuda_module module = clkiln_cuda_build(kiln, contexts[0], request, &report);
    succeeded(keep_report(report));
    size_t size = 0;
    assert_true(clkiln_cuda_variable(kiln, contexts[0], module, report, "n :: table", &size, NULL));
    assert_int_equal(size, 12);
    assert_true(clkiln_cuda_variable(kiln, contexts[0], module, NULL, "&plain", NULL, NULL));
    assert_false(clkiln_cuda_variable(kiln, contexts[0], module, NULL, "n::table", NULL, &error));
    assert_int_equal(error.status, CLKILN_ERROR_NOT_FOUND);
    assert_contains(error.message, "instances as \"&n::table\"");
    assert_false(clkiln_cuda_variable(kiln, contexts[0], module, report, NULL, NULL, &error));
    assert_int_equal(error.status, CLKILN_ERROR_INPUT);
    unload(kiln, contexts[0], module);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        MODULE_TEST(builds_in_the_named_context_and_keeps_the_current_one),
        MODULE_TEST(says_what_is_missing),
        MODULE_TEST(finds_variables),
        MODULE_TEST(hits_what_was_warmed_without_a_gpu),
        MODULE_TEST(gives_an_older_driver_native_code),
        MODULE_TEST(serves_a_gpu_that_nvrtc_does_not_know),
        MODULE_TEST(reports_each_failed_driver_call),
        MODULE_TEST(hands_over_a_batchs_modules_and_frees_the_rest),
        MODULE_TEST(finds_cpp_kernels_by_name),
        MODULE_TEST(loads_ready_files),
        MODULE_TEST(keeps_cut_and_foreign_files_from_the_driver),
    };
    return has_nvrtc() ? cmocka_run_group_tests(tests, NULL, NULL) : EXIT_SKIPPED;
}
