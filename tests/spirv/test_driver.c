/* On a real driver that takes SPIR-V. */
#undef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#include "spirv/modules.h"
#include "support/opencl.h"

#include <clkiln/cache.h>

#include <unistd.h>

static test_device device;
static clkiln_report *report; /* of the last build */

static bool computes(void)
{
    return !getenv("CLKILN_TEST_NO_RESULTS");
}

static cl_program build_with(const clkiln_options *options, const clkiln_request *request)
{
    clkiln *kiln = clkiln_open(options, NULL);
    clkiln_report_free(report);
    cl_program program = clkiln_build(kiln, device.context, device.id, request, &report);
    clkiln_close(kiln);
    return program;
}

static void check_answer(cl_program program, int answer)
{
    assert_non_null(program);
    if (computes())
        assert_int_equal(run_kernel(device, program, "answer"), answer);
    clReleaseProgram(program);
}

static void expect_answer(int answer, clkiln_origin origin, const clkiln_request *request)
{
    cl_program program = build_with(NULL, request);
    assert_string_equal(report->error.message, "");
    assert_int_equal(report->origin, origin);
    check_answer(program, answer);
}

static void expect_error(clkiln_status status, const char *part, const clkiln_request *request)
{
    assert_null(build_with(NULL, request));
    assert_contains(report->error.message, part);
    assert_int_equal(report->error.status, status);
}

static void it_runs_with_each_constant_and_then_hits(void **state)
{
    (void)state;
    take_module("kernels");
    for (clkiln_origin origin = CLKILN_ORIGIN_COMPILED; origin <= CLKILN_ORIGIN_CACHE; origin++) {
        const unsigned flags = origin == CLKILN_ORIGIN_COMPILED ? CLKILN_WARM : 0;
        expect_answer(6, origin, CLKILN_REQUEST(.file = "kernels.spv", .flags = flags));
        expect_answer(45, origin,
                      CLKILN_REQUEST(.file = "kernels.spv", .flags = flags,
                                     SPECS({4, CLKILN_SPEC_INT32, .integer = 10})));
        assert_int_equal(report->kernel_count, 2);
    }
    expect_answer(45, CLKILN_ORIGIN_CACHE,
                  CLKILN_REQUEST(.file = "kernels.spv", SPECS({4, .text = "0xa"})));
    expect_answer(10, CLKILN_ORIGIN_COMPILED,
                  CLKILN_REQUEST(.file = "kernels.spv", SPECS({4, .text = "5"})));
    assert_string_equal(report->reason, "specialization constant 4 changed");
}

static cl_program specialized_by_driver(test_module module)
{
    cl_program program = clCreateProgramWithIL(device.context, module.bytes, module.size, NULL);
    const struct {
        size_t size;
        const void *value;
    } values[] = {{1, &(cl_uchar){0}}, {1, &(cl_char){-100}},         {2, &(cl_short){-30000}},
                  {4, &(cl_int){-7}},  {8, &(cl_long){-(1LL << 40)}}, {4, &(cl_float){0.1F}}};
    for (cl_uint i = 0; i < COUNT(values); i++)
        assert_int_equal(
            clSetProgramSpecializationConstant(program, i + 1, values[i].size, values[i].value), 0);
    assert_int_equal(clBuildProgram(program, 1, &device.id, "", NULL, NULL), CL_SUCCESS);
    return program;
}

static void each_type_has_the_value_that_the_drivers_own_call_gives(void **state)
{
    (void)state;
    const cl_long expected[] = {20, -100, -30000, -7, -(1LL << 40), 0x3dcccccd, 93};
    const test_module module = take_module("kernels");
    cl_program programs[] = {
        build_with(NULL, CLKILN_REQUEST(.file = "kernels.spv",
                                        SPECS({6, CLKILN_SPEC_FLOAT, .real = 0.1},
                                              {1, CLKILN_SPEC_BOOL, .integer = 0},
                                              {2, CLKILN_SPEC_INT8, .integer = -100},
                                              {3, CLKILN_SPEC_INT16, .integer = -30000},
                                              {4, CLKILN_SPEC_INT32, .integer = -7},
                                              {5, CLKILN_SPEC_INT64, .integer = -(1LL << 40)}))),
        specialized_by_driver(module)};
    for (size_t i = 0; i < COUNT(programs); i++) {
        cl_long found[COUNT(expected)] = {0};
        assert_non_null(programs[i]);
        if (computes()) {
            run_kernel_into(device, programs[i], "constants", found, sizeof found);
            assert_memory_equal(found, expected, sizeof expected);
        }
        clReleaseProgram(programs[i]);
    }
}

static void it_comes_from_memory_in_either_byte_order(void **state)
{
    (void)state;
    const test_module module = take_module("kernels");
    const test_module other = in_other_byte_order(module);
    expect_answer(3, CLKILN_ORIGIN_COMPILED,
                  CLKILN_REQUEST(.source = other.bytes, .source_length = other.size,
                                 SPECS({4, .text = "3"})));
    expect_answer(6, CLKILN_ORIGIN_COMPILED,
                  CLKILN_REQUEST(.file = "kernels.spv", .flags = CLKILN_ISOLATE));
    assert_int_equal(unlink("kernels.spv"), 0);
    const clkiln_file table = {"kernels.spv", module.bytes, module.size, NULL};
    expect_answer(6, CLKILN_ORIGIN_CACHE,
                  CLKILN_REQUEST(.file = "kernels.spv", .files = &table, .file_count = 1));
}

static void what_a_handle_adds_to_text_does_not_count(void **state)
{
    (void)state;
    take_module("kernels");
    expect_answer(6, CLKILN_ORIGIN_COMPILED,
                  CLKILN_REQUEST(.file = "kernels.spv", .flags = CLKILN_WARM));
    const clkiln_define define = clkiln_define_raw("N", "CLKILN_WARP_SIZE + __TIME__");
    check_answer(
        build_with(CLKILN_OPTIONS(.defines = &define, .define_count = 1,
                                  .preamble = "#error preamble\n",
                                  .options = "-include absent.h -I absent -Dcl_khr_subgroups"),
                   CLKILN_REQUEST(.file = "kernels.spv")),
        6);
    assert_int_equal(report->origin, CLKILN_ORIGIN_CACHE);
    assert_int_equal(report->define_count, 0);
}

static void what_cannot_act_or_run_is_refused(void **state)
{
    (void)state;
    const test_module module = take_module("kernels");
    expect_error(CLKILN_ERROR_INPUT, "the define N cannot act on SPIR-V",
                 CLKILN_REQUEST(.file = "kernels.spv", .options = "-DN=1"));
    expect_error(CLKILN_ERROR_INPUT, "a preamble cannot act",
                 CLKILN_REQUEST(.file = "kernels.spv", .preamble = "int a;"));
    expect_error(CLKILN_ERROR_INPUT, "strict math cannot act",
                 CLKILN_REQUEST(.file = "kernels.spv", .math = CLKILN_MATH_STRICT));
    take_module("kernels32");
    expect_error(CLKILN_ERROR_UNSUPPORTED, "64-bit addresses, and kernels32.spv is SPIR-V for 32",
                 CLKILN_REQUEST(.file = "kernels32.spv"));
    module.bytes[5] = 9;
    expect_error(CLKILN_ERROR_UNSUPPORTED, ", and <string> is 1.9",
                 CLKILN_REQUEST(.source = module.bytes, .source_length = module.size));
    char name[256] = "";
    clGetDeviceInfo(device.id, CL_DEVICE_NAME, sizeof name, name, NULL);
    assert_contains(report->error.message, name);
}

static void a_dump_is_a_valid_module_with_the_constants_in_it(void **state)
{
    (void)state;
    take_module("kernels");
    setenv("CLKILN_DUMP_INTERM_FILES", "1", 1);
    setenv("CLKILN_DUMP_DIR", scratch_path("dump"), 1);
    const unsigned flags = CLKILN_SHOW_SOURCE | CLKILN_RESOURCES;
    expect_answer(28, CLKILN_ORIGIN_COMPILED,
                  CLKILN_REQUEST(.file = "kernels.spv", .flags = flags, SPECS({4, .text = "8"})));
    assert_contains(report->source, "; constant 4, a 32-bit integer, is 0x8\n");
    assert_true(report->resources[0].figures[CLKILN_MAX_GROUP_SIZE] > 0);
    const char *dumped = format("dump/kernels_spv-%.8s.spv", report->key);
    assert_int_equal(RUN("spirv-val", dumped).status, 0);
    assert_contains(RUN("spirv-dis", dumped).out, "OpSpecConstant %uint 8\n");
}

/* The entry appears while the handle is open, even where the binary is fetched in the background.
 */
static void a_plain_build_ends_up_in_the_cache(void **state)
{
    (void)state;
    take_module("kernels");
    const clkiln_request *request = CLKILN_REQUEST(.file = "kernels.spv", SPECS({4, .text = "7"}));
    clkiln *kiln = clkiln_open(NULL, NULL);
    check_answer(clkiln_build(kiln, device.context, device.id, request, NULL), 21);
    clkiln_cache_stats stats = {.size = sizeof stats};
    for (int tenths = 0; !stats.programs && tenths < 6000; tenths++, usleep(100000))
        assert_int_equal(clkiln_cache_maintain(kiln, CLKILN_CACHE_STATS, &stats, NULL), CLKILN_OK);
    clkiln_close(kiln);
    expect_answer(21, CLKILN_ORIGIN_CACHE, request);
}

static void it_links_with_modules_and_with_text(void **state)
{
    (void)state;
    take_module("caller");
    take_module("library");
    write_file("caller.cl",
               "int scaled(int); kernel void answer(global int *o) { *o = scaled(N); }");
    write_file("library.cl", "int scaled(int value) { return value * N; }");
    const char *const module = "library.spv", *const text = "library.cl";
    for (clkiln_origin origin = CLKILN_ORIGIN_COMPILED; origin <= CLKILN_ORIGIN_CACHE; origin++)
        expect_answer(21, origin,
                      CLKILN_REQUEST(.file = "caller.spv", .link = &module, .link_count = 1,
                                     SPECS({9, .text = "3"})));
    expect_answer(28, CLKILN_ORIGIN_COMPILED,
                  CLKILN_REQUEST(.file = "caller.spv", .link = &module, .link_count = 1,
                                 .flags = CLKILN_ISOLATE, SPECS({9, .text = "4"})));
    assert_string_equal(report->reason, "specialization constant 9 changed (1 of 2 parts)");
    expect_answer(20, CLKILN_ORIGIN_COMPILED,
                  CLKILN_REQUEST(.file = "caller.cl", .link = &module, .link_count = 1,
                                 .options = "-DN=5", SPECS({9, .text = "4"})));
    assert_contains(report->reason, "(1 of 2 parts)");
    expect_answer(
        35, CLKILN_ORIGIN_COMPILED,
        CLKILN_REQUEST(.file = "caller.spv", .link = &text, .link_count = 1, .options = "-DN=5"));
    expect_error(CLKILN_ERROR_INPUT, "no specialization constant 8; it has 9",
                 CLKILN_REQUEST(.file = "caller.spv", .link = &module, .link_count = 1,
                                SPECS({8, .text = "4"})));
}

/* PoCL gives a global pointer an address space in SPIR-V, and none in text. */
static void a_pointer_reaches_a_module_or_the_link_is_refused(void **state)
{
    (void)state;
    take_module("library");
    const char *const module = "library.spv";
    const clkiln_request request = *CLKILN_REQUEST(
            .link = &module, .link_count = 1,
            .source = "void put(global int *); kernel void answer(global int *o) { put(o); }");
    if (!platform_is(device, "Portable")) {
        expect_answer(5, CLKILN_ORIGIN_COMPILED, &request);
        return;
    }
    expect_error(CLKILN_ERROR_COMPILE, "function put has another type", &request);
    assert_contains(report->log, "give both parts in one form");
}

static void an_undefined_function_is_named(void **state)
{
    (void)state;
    take_module("caller");
    write_file("other.cl", "int other(void) { return 1; }");
    const char *const other = "other.cl";
    for (size_t links = 0; links < 2; links++) {
        assert_null(build_with(
            NULL, CLKILN_REQUEST(.file = "caller.spv", .link = &other, .link_count = links)));
        assert_int_equal(report->error.status, CLKILN_ERROR_COMPILE);
        assert_contains(report->log, "scaled");
    }
}

static void flip(test_module module, size_t bit)
{
    ((unsigned char *)module.bytes)[bit / 8] ^= 1U << bit % 8;
}

/* Most flips pass for a module, so the driver gets them. None of these programs is run. */
static void damage_fails_only_its_own_program(void **state)
{
    (void)state;
    const test_module module = take_module("kernels");
    const char *asked = getenv("SPIRV_FLIPS");
    const size_t flips = asked ? strtoul(asked, NULL, 10) : 16;
    test_random random = {13};
    clkiln *kiln = clkiln_open(CLKILN_OPTIONS(.timeout = 120), NULL);
    clkiln_batch *batch = clkiln_batch_open(kiln, NULL, NULL, NULL);
    const clkiln_target target = clkiln_opencl_target(device.context, device.id);
    clkiln_request request = *CLKILN_REQUEST(.source = module.bytes);
    size_t ends[CLKILN_ERROR_RESOURCES + 1] = {0};
    for (size_t i = 0; i < flips; i++) {
        request.source_length = 4 + random_below(&random, module.size - 4);
        const size_t cut = clkiln_batch_add(batch, target, &request);
        assert_int_equal(clkiln_batch_wait(batch, cut)->error.status, CLKILN_ERROR_INPUT);
        const size_t bit = 32 + random_below(&random, 8 * module.size - 32);
        flip(module, bit);
        request.source_length = module.size;
        ends[clkiln_batch_wait(batch, clkiln_batch_add(batch, target, &request))->error.status]++;
        flip(module, bit);
    }
    for (clkiln_status status = 0; status < COUNT(ends); status++)
        if (ends[status])
            print_message("%zu flips end in %s\n", ends[status], clkiln_status_name(status));
    assert_true(ends[CLKILN_ERROR_CRASH] + ends[CLKILN_ERROR_COMPILE] > 0);
    check_answer(clkiln_batch_take_program(batch, clkiln_batch_add(batch, target, &request)), 6);
    clkiln_batch_close(batch);
    clkiln_close(kiln);
}

/* The translator that all these drivers use ends its process on an opcode that it does not know. */
static void an_isolated_build_outlives_its_compiler(void **state)
{
    (void)state;
    const test_module module = take_module("kernels");
    module.bytes[module.size - 7] = 0x7f; /* was the last OpReturn */
    assert_null(build_with(NULL, CLKILN_REQUEST(.source = module.bytes, .flags = CLKILN_ISOLATE,
                                                .source_length = module.size)));
    assert_true(report->error.status == CLKILN_ERROR_CRASH ||
                report->error.status == CLKILN_ERROR_COMPILE);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        TEST(it_runs_with_each_constant_and_then_hits),
        TEST(each_type_has_the_value_that_the_drivers_own_call_gives),
        TEST(it_comes_from_memory_in_either_byte_order),
        TEST(what_a_handle_adds_to_text_does_not_count),
        TEST(what_cannot_act_or_run_is_refused),
        TEST(a_dump_is_a_valid_module_with_the_constants_in_it),
        TEST(a_plain_build_ends_up_in_the_cache),
        TEST(it_links_with_modules_and_with_text),
        TEST(a_pointer_reaches_a_module_or_the_link_is_refused),
        TEST(an_undefined_function_is_named),
        TEST(damage_fails_only_its_own_program),
        TEST(an_isolated_build_outlives_its_compiler),
    };
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    use_real_driver();
    device = open_real_device();
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    clkiln_report_free(report);
    close_device(device);
    return failures;
}
