/* The warp size: found once, remembered, and not paid for by programs that never name it. */
#include "opencl/fixture.h"

#define WARP_KERNEL KERNEL("CLKILN_WARP_SIZE")

CASE(is_the_preferred_multiple_on_every_model)
{
    static const char *const rows[][2] = {
        {"amd", "32"},    {"amd-cdna", "64"},     {"nvidia", "32"}, {"intel-cpu", "128"},
        {"arm", "16"},    {"qualcomm", "128"},    {"pocl", "8"},    {"oclgrind", "1"},
        {"clover", "32"}, {"apple-nvidia", "32"},
    };
    clkiln *kiln = PLAIN;
    for (size_t i = 0; i < COUNT(rows); i++) {
        use_model(rows[i][0]);
        outcome built = BUILD(kiln, .source = WARP_KERNEL);
        assert_means(built, rows[i][1]);
        assert_string_equal(format("%d", built.report->warp_size), rows[i][1]);
    }
}

CASE(an_exact_query_needs_no_probe)
{
    use_model("nvidia");
    BUILD(PLAIN, .source = WARP_KERNEL);
    assert_int_equal(journal_count("compile", ""), 1);
}

CASE(a_program_that_never_names_it_is_not_probed)
{
    use_model("arm");
    outcome built = BUILD(OPEN(.conventions = CLKILN_CONVENTIONS_GROMACS), .source = ANY_KERNEL);
    assert_int_equal(journal_count("compile", ""), 1);
    assert_int_equal(built.report->warp_size, 0);
    assert_string_equal(define_of(built, "CLKILN_WARP_SIZE"), "undefined");
}

CASE(a_pasted_name_is_an_error_and_never_zero)
{
    use_model("arm");
    outcome built = TRY(
        PLAIN, .source = "#define OWN(x) CLKILN_##x\n#if OWN(WARP_SIZE) == 0\n#endif\n" ANY_KERNEL);
    assert_int_equal(built.report->error.status, CLKILN_ERROR_COMPILE);
}

CASE(is_found_wherever_it_is_named)
{
    use_model("arm");
    write_file("warp.h", "#define W CLKILN_WARP_SIZE\n");
    write_file("k.cl", "#include \"warp.h\"\n" KERNEL("W"));
    assert_means(BUILD(PLAIN, .file = "k.cl"), "16");
    assert_means(BUILD(PLAIN, .source = KERNEL("W"), .options = "-DW=CLKILN_WARP_SIZE"), "16");
    assert_means(BUILD(PLAIN, .source = KERNEL("W"), .preamble = "#define W CLKILN_WARP_SIZE"),
                 "16");
    assert_means(BUILD(PLAIN, .source = "#define W CLKILN_WA\\\nRP_SIZE\n" KERNEL("W")), "16");
}

CASE(is_remembered_on_disk)
{
    use_model("arm");
    BUILD(PLAIN, .source = WARP_KERNEL);
    assert_means(BUILD(PLAIN, .source = KERNEL("2 * CLKILN_WARP_SIZE")), "2 * 16");
    assert_int_equal(journal_count("probe", ""), 1);
}

CASE(is_remembered_by_a_handle_with_no_cache)
{
    use_model("arm");
    clkiln *kiln = OPEN(.no_cache = true);
    BUILD(kiln, .source = WARP_KERNEL);
    BUILD(kiln, .source = KERNEL("2 * CLKILN_WARP_SIZE"));
    assert_int_equal(journal_count("probe", ""), 1);
    assert_string_equal(list_tree(cache_home()), "");
}

CASE(is_found_again_when_code_generation_changes)
{
    use_model("arm");
    BUILD(PLAIN, .source = WARP_KERNEL);
    set_variable("FAKE_ICD_VERSION", "4.0");
    BUILD(PLAIN, .source = WARP_KERNEL);
    assert_int_equal(journal_count("probe", ""), 2);
    BUILD(PLAIN, .source = WARP_KERNEL, .options = "-cl-opt-disable");
    assert_int_equal(journal_count("probe", ""), 3);
    assert_string_equal(journal_last("probe", "").options, "-cl-opt-disable");
}

CASE(follows_a_wavefront_option)
{
    clkiln *kiln = PLAIN;
    assert_means(BUILD(kiln, .source = WARP_KERNEL), "32");
    assert_means(BUILD(kiln, .source = WARP_KERNEL, .options = "-Wf,-mwavefrontsize64"), "64");
}

CASE(a_failed_probe_is_an_error_and_is_not_remembered)
{
    use_model("arm");
    clkiln *kiln = PLAIN;
    set_variable("FAKE_ICD_FAIL", "clGetKernelWorkGroupInfo:0");
    assert_refused(TRY(kiln, .source = WARP_KERNEL), CLKILN_ERROR_DRIVER, "CL_OUT_OF_RESOURCES");
    unset_variable("FAKE_ICD_FAIL");
    assert_means(BUILD(kiln, .source = WARP_KERNEL), "16");
}

CASE(follows_rocms_variables)
{
    static const char *const rows[][3] = {
        {"GPU_ENABLE_WAVE32_MODE", "0", "64"},
        {"GPU_ENABLE_WAVE32_MODE", "false", "64"},
        {"GPU_ENABLE_WAVE32_MODE", "1", "32"},
        {"GPU_ENABLE_WAVE32_MODE", "true", "32"},
        {"AMD_OCL_BUILD_OPTIONS_APPEND", "-Wf,-mwavefrontsize64", "64"}};
    for (size_t i = 0; i < COUNT(rows); i++) {
        set_variable(rows[i][0], rows[i][1]);
        assert_means(BUILD(PLAIN, .source = WARP_KERNEL), rows[i][2]);
    }
}

CASE(is_a_subgroup_size_on_an_intel_gpu)
{
    const char *both = KERNEL("CLKILN_WARP_SIZE + WARP_SIZE_TEST");
    use_model("intel-gpu");
    assert_means(BUILD(PLAIN, .source = WARP_KERNEL), "32");
    clkiln *gromacs = OPEN(.conventions = CLKILN_CONVENTIONS_GROMACS);
    assert_means(BUILD(gromacs, .source = both), "32 + 64");
    assert_means(BUILD(gromacs, .source = both, .overrides = CLKILN_OVERRIDES(.warp_size = 8)),
                 "8 + 8");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FAKE_TEST(is_the_preferred_multiple_on_every_model),
        FAKE_TEST(an_exact_query_needs_no_probe),
        FAKE_TEST(a_program_that_never_names_it_is_not_probed),
        FAKE_TEST(a_pasted_name_is_an_error_and_never_zero),
        FAKE_TEST(is_found_wherever_it_is_named),
        FAKE_TEST(is_remembered_on_disk),
        FAKE_TEST(is_remembered_by_a_handle_with_no_cache),
        FAKE_TEST(is_found_again_when_code_generation_changes),
        FAKE_TEST(follows_a_wavefront_option),
        FAKE_TEST(a_failed_probe_is_an_error_and_is_not_remembered),
        FAKE_TEST(follows_rocms_variables),
        FAKE_TEST(is_a_subgroup_size_on_an_intel_gpu),
    };
    use_fake_driver();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
