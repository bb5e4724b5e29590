/* Intel's real GPU driver, through tests/intel/with-neo. It builds, and computes nothing. */
#include "opencl/fixture.h"
#include "support/resources.h"

CASE(its_own_cache_hides_no_warning)
{
    make_directory("cl_cache");
    for (int run = 0; run < 2; run++)
        assert_contains(
            BUILD(OPEN(.no_cache = true), .source = "#warning mind this\n" ANY_KERNEL).report->log,
            "mind this");
    assert_string_not_equal(list_tree("cl_cache"), "");
}

CASE(a_debug_key_is_in_the_key)
{
    const char *before = BUILD(PLAIN, .source = ANY_KERNEL).report->key;
    set_variable("DisableStatelessToStatefulOptimization", "1");
    assert_string_not_equal(BUILD(PLAIN, .source = ANY_KERNEL).report->key, before);
}

CASE(the_second_gpu_of_a_context_has_its_kernels_listed)
{
    const cl_device_id *both = all_devices();
    assert_non_null(both[1]);
    use_second_of(both);
    for (int run = 0; run < 2; run++) {
        const outcome built = BUILD(PLAIN, .source = ANY_KERNEL);
        assert_origin(built, run ? CLKILN_ORIGIN_CACHE : CLKILN_ORIGIN_COMPILED);
        assert_int_equal(built.report->kernel_count, 1);
        assert_string_equal(built.report->kernels[0].name, "k");
    }
    assert_int_equal(BUILD(PLAIN, .source = "int helper(void);\n").report->kernel_count, 0);
    const outcome measured = BUILD(PLAIN, .source = ANY_KERNEL, .flags = CLKILN_RESOURCES);
    assert_true(figures_of(measured.report, "k")[CLKILN_SUBGROUP_SIZE] >= 8);
}

CASE(the_warp_size_is_a_subgroup_size_and_gromacs_keeps_its_probe)
{
    const outcome built = BUILD(OPEN(.conventions = CLKILN_CONVENTIONS_GROMACS),
                                .source = KERNEL("CLKILN_WARP_SIZE + WARP_SIZE_TEST"));
    assert_string_equal(define_of(built, "CLKILN_WARP_SIZE"), "32");
    assert_string_equal(define_of(built, "WARP_SIZE_TEST"),
                        format("%zu", preferred_multiple_of(built)));
}

CASE(an_undefined_function_is_a_compile_error)
{
    assert_refused(TRY(PLAIN, .source = "int missing(int);\n" KERNEL("missing(1)")),
                   CLKILN_ERROR_COMPILE, "unresolved external symbol missing");
}

/* Only a worker that finds the same compiler libraries is used, and only a worker can time out. */
CASE(a_worker_identifies_the_same_compiler)
{
    assert_refused(TRY(PLAIN, .source = ANY_KERNEL, .timeout = 0.001), CLKILN_ERROR_TIMEOUT, "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        REAL_TEST(its_own_cache_hides_no_warning),
        REAL_TEST(a_debug_key_is_in_the_key),
        REAL_TEST(the_second_gpu_of_a_context_has_its_kernels_listed),
        REAL_TEST(the_warp_size_is_a_subgroup_size_and_gromacs_keeps_its_probe),
        REAL_TEST(an_undefined_function_is_a_compile_error),
        REAL_TEST(a_worker_identifies_the_same_compiler),
    };
    set_variable("CreateMultipleRootDevices", "2");
    use_real_driver();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
