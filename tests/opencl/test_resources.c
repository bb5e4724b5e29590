/* Which answers about a kernel count on each driver, and when they are asked for. */
#include "opencl/fixture.h"
#include "support/resources.h"

static const char *told(const char *options)
{
    return resources_text(
        BUILD(PLAIN, .source = ANY_KERNEL, .options = options, .flags = CLKILN_RESOURCES).report);
}

CASE(only_answers_that_a_driver_means_are_told)
{
    const char *const cases[][2] = {
        {"amd", "private_bytes=0 local_bytes=0 subgroup_size=32 max_group_size=256"},
        {"amd-cdna", "private_bytes=0 local_bytes=0 subgroup_size=64 max_group_size=256"},
        {"nvidia", "private_bytes=0 local_bytes=0 subgroup_size=32"},
        {"rusticl", "private_bytes=0 local_bytes=0 max_group_size=256"},
        {"pocl", "local_bytes=0 max_group_size=256"},
        {"oclgrind", "local_bytes=0 max_group_size=256"},
        {"unknown", "local_bytes=0 max_group_size=256"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        use_model(cases[i][0]);
        assert_string_equal(told(""), format("k: %s\n", cases[i][1]));
    }
    use_model("amd");
    assert_contains(told("-Wf,-mwavefrontsize64"), "subgroup_size=64");
    set_variable("FAKE_ICD_VERSION", "5.0");
    use_model("pocl");
    assert_lacks(told(""), "local_bytes");
}

CASE(a_build_that_does_not_ask_makes_no_kernel)
{
    const char *const models[] = {"amd", "nvidia", "intel-gpu", "intel-cpu", "unknown"};
    const size_t failed_before = failed_fake_calls();
    set_variable("FAKE_ICD_FAIL", "clCreateKernel:0");
    for (size_t i = 0; i < COUNT(models); i++) {
        use_model(models[i]);
        assert_null(BUILD(PLAIN, .source = ANY_KERNEL).report->resources);
    }
    use_model("pocl");
    assert_null(BUILD(PLAIN, .source = ANY_KERNEL, .flags = CLKILN_VERBATIM).report->resources);
    assert_int_equal(failed_fake_calls(), failed_before);
}

CASE(an_entry_without_figures_is_compiled_once_more)
{
    const outcome plain = BUILD(PLAIN, .source = ANY_KERNEL);
    const char *first = told("");
    assert_string_equal(told(""), first);
    assert_int_equal(journal_count("compile", ""), 2);
    const outcome hit = BUILD(PLAIN, .source = ANY_KERNEL);
    assert_string_equal(hit.report->key, plain.report->key);
    assert_string_equal(resources_text(hit.report), first);
}

CASE(passing_trouble_is_not_stored_as_a_missing_figure)
{
    set_variable("FAKE_ICD_FAIL", "clGetKernelWorkGroupInfo:1");
    assert_refused(TRY(PLAIN, .source = ANY_KERNEL, .flags = CLKILN_RESOURCES), CLKILN_ERROR_DRIVER,
                   "clGetKernelWorkGroupInfo");
    assert_contains(told(""), "local_bytes=0");

    use_model("pocl");
    set_variable("FAKE_ICD_FAIL", "clGetKernelWorkGroupInfo:0");
    assert_null(BUILD(OPEN(.jobs = CLKILN_NO_WORKERS), .source = ANY_KERNEL, .flags = CLKILN_WARM)
                    .report->resources);
    unset_variable("FAKE_ICD_FAIL");
    assert_contains(told(""), "local_bytes=0");
}

/* With that variable, closing a handle stores each program again. */
CASE(a_binary_that_is_fetched_later_keeps_the_figures)
{
    use_model("pocl");
    set_variable("CLKILN_WARM", "1");
    const unsigned flags[] = {CLKILN_RESOURCES, 0, CLKILN_RESOURCES};
    for (size_t i = 0; i < COUNT(flags); i++) {
        clkiln *kiln = clkiln_open(NULL, NULL);
        const outcome built =
            BUILD(kiln, .source = ANY_KERNEL, .flags = CLKILN_VERBATIM | flags[i]);
        clkiln_close(kiln);
        assert_origin(built, i ? CLKILN_ORIGIN_CACHE : CLKILN_ORIGIN_COMPILED);
        assert_contains(resources_text(built.report), "local_bytes=0");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FAKE_TEST(only_answers_that_a_driver_means_are_told),
        FAKE_TEST(a_build_that_does_not_ask_makes_no_kernel),
        FAKE_TEST(an_entry_without_figures_is_compiled_once_more),
        FAKE_TEST(passing_trouble_is_not_stored_as_a_missing_figure),
        FAKE_TEST(a_binary_that_is_fetched_later_keeps_the_figures),
    };
    use_fake_driver();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
