/* Unusual contexts and programs on a real driver. */
#include "opencl/fixture.h"
#include "support/resources.h"

/* The program is for the last of `devices` alone, and its binary reaches the cache. */
static void check_last_of(const cl_device_id *devices, cl_uint count)
{
    test_device device = {.id = devices[count - 1],
                          .context = clCreateContext(NULL, count, devices, NULL, NULL, NULL)};
    device.queue = clCreateCommandQueue(device.context, device.id, 0, NULL);
    use_device(device);
    outcome first = BUILD(OPEN(.jobs = CLKILN_NO_WORKERS), .source = KERNEL("5"),
                          .flags = CLKILN_WARM | CLKILN_RESOURCES);
    assert_true(figures_of(first.report, "k")[CLKILN_MAX_GROUP_SIZE] > 0);
    assert_int_equal(value_of(first), 5);
    outcome second = BUILD(PLAIN, .source = KERNEL("5"));
    assert_origin(second, CLKILN_ORIGIN_CACHE);
    assert_int_equal(value_of(second), 5);
    if (!real_driver_links())
        return;
    write_file("six.cl", "int six(void) { return 6; }\n");
    /* The last is linked from source. */
    const char *const options[] = {"", "", "-g"};
    for (size_t i = 0; i < COUNT(options); i++) {
        outcome linked = BUILD(OPEN(.jobs = CLKILN_NO_WORKERS), LINK("six.cl"),
                               .source = "int six(void);\n" KERNEL("six()"), .options = options[i]);
        assert_origin(linked, i == 1 ? CLKILN_ORIGIN_CACHE : CLKILN_ORIGIN_COMPILED);
        assert_int_equal(value_of(linked), 6);
    }
}

CASE(the_second_device_of_a_context_is_cached)
{
    const cl_device_id *devices = all_devices();
    if (!devices[1])
        skip();
    check_last_of(devices, 2);
}

CASE(a_sub_device_is_cached)
{
    cl_uint most = 0;
    clGetDeviceInfo(current_device().id, CL_DEVICE_PARTITION_MAX_SUB_DEVICES, sizeof most, &most,
                    NULL);
    if (most < 2)
        skip();
    static const cl_device_partition_property halves[] = {
        CL_DEVICE_PARTITION_BY_COUNTS, 1, 1, CL_DEVICE_PARTITION_BY_COUNTS_LIST_END, 0};
    static cl_device_id parts[2];
    assert_int_equal(clCreateSubDevices(current_device().id, halves, 2, parts, NULL), CL_SUCCESS);
    check_last_of(parts, 2);
}

CASE(a_program_needs_no_kernel)
{
    outcome built = TRY(PLAIN, .source = "int helper(void) { return 1; }\n");
    /* Clover cannot link one. */
    if (platform_is(current_device(), "Clover")) {
        assert_refused(built, CLKILN_ERROR_COMPILE, "OpEntryPoint");
        return;
    }
    assert_non_null(built.program);
    assert_int_equal(built.report->kernel_count, 0);
}

CASE(a_bad_option_is_named)
{
    assert_refused(TRY(PLAIN, .source = ANY_KERNEL, .options = "-cl-no-such-option"),
                   CLKILN_ERROR_COMPILE, "-cl-no-such-option");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        REAL_TEST(the_second_device_of_a_context_is_cached),
        REAL_TEST(a_sub_device_is_cached),
        REAL_TEST(a_program_needs_no_kernel),
        REAL_TEST(a_bad_option_is_named),
    };
    use_real_driver();
    set_variable("POCL_DEVICES", "pthread pthread");
    return cmocka_run_group_tests(tests, NULL, NULL);
}
