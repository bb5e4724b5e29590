/* The cache's plain path: store, hit, miss and warm. */
#include "opencl/fixture.h"

#include "os/testing_rights.h"

static void write_tree(const char *root, int value)
{
    write_file(format("%s/k.cl", root), "#include \"v.h\"\n" KERNEL("V"));
    write_file(format("%s/v.h", root), format("#define V %d\n", value));
}

CASE(a_second_handle_compiles_nothing)
{
    write_tree(".", 1);
    outcome first = BUILD(PLAIN, .file = "k.cl");
    outcome second = BUILD(PLAIN, .file = "k.cl");
    assert_origin(first, CLKILN_ORIGIN_COMPILED);
    assert_string_not_equal(first.report->reason, "");
    assert_origin(second, CLKILN_ORIGIN_CACHE);
    assert_string_equal(second.report->reason, "");
    assert_string_equal(second.report->key, first.report->key);
    assert_string_equal(second.report->kernels[0].name, "k");
    assert_means(second, "1");
    assert_int_equal(journal_count("compile", ""), 1);
}

CASE(it_is_private_and_where_the_user_expects)
{
    BUILD(PLAIN, .source = ANY_KERNEL);
    assert_true(kiln_is_private(format("%s/clkiln", cache_home())));
    assert_string_equal(list_tree(get_variable(kiln_home_variable)), "");
    unset_variable(kiln_cache_home_variable);
    BUILD(PLAIN, .source = ANY_KERNEL);
    const char *home = list_tree(get_variable(kiln_home_variable));
    if (*CACHE_BELOW_HOME)
        assert_contains(home, CACHE_BELOW_HOME);
    else
        assert_string_equal(home, "");
}

CASE(a_moved_tree_still_hits)
{
    write_tree("old", 1);
    BUILD(OPEN(.root = "old"), .file = "k.cl");
    rename_file("old", "new");
    assert_origin(BUILD(OPEN(.root = "new"), .file = "k.cl"), CLKILN_ORIGIN_CACHE);
}

static void assert_miss(const char *options, const char *reason)
{
    outcome built = BUILD(PLAIN, .file = "k.cl", .options = options);
    assert_origin(built, CLKILN_ORIGIN_COMPILED);
    assert_contains(built.report->reason, reason);
}

CASE(each_change_is_a_miss_with_its_reason)
{
    write_tree(".", 1);
    BUILD(PLAIN, .file = "k.cl");
    write_tree(".", 2);
    assert_miss("", "v.h");
    assert_miss("-DEXTRA", "EXTRA");
    assert_miss("-DEXTRA -w", "option");
    set_variable("FAKE_ICD_VERSION", "next");
    assert_miss("-DEXTRA -w", "driver");
    assert_int_equal(journal_count("load", ""), 0);
}

static const char *current_key(void)
{
    return key_of(CLKILN_REQUEST(.source = ANY_KERNEL));
}

CASE(driver_variables_are_in_the_key)
{
    static const char *const rows[][2] = {
        {"pocl", "POCL_EXTRA_BUILD_FLAGS"},       {"intel-cpu", "CL_CONFIG_CPU_TARGET_ARCH"},
        {"clover", "CLOVER_EXTRA_BUILD_OPTIONS"}, {"oclgrind", "OCLGRIND_BUILD_OPTIONS"},
        {"amd", "AMD_OCL_BUILD_OPTIONS_APPEND"},  {"amd", "AMD_COMGR_DRIVER_OPTIONS_APPEND"},
        {"amd", "GPU_ENABLE_WGP_MODE"},           {"pocl", "POCL_VECTORIZER_FORCE_VECTOR_WIDTH"},
        {"intel-gpu", "InjectApiBuildOptions"},   {"unknown", "CLVK_CLSPV_OPTIONS"},
    };
    for (size_t i = 0; i < COUNT(rows); i++) {
        use_model(rows[i][0]);
        const char *before = current_key();
        set_variable("UNRELATED", rows[i][0]);
        assert_string_equal(current_key(), before);
        set_variable(rows[i][1], "-w");
        assert_string_not_equal(current_key(), before);
    }
}

CASE(mesas_two_drivers_have_two_keys)
{
    use_model("rusticl");
    const char *rusticl = current_key();
    use_model("clover");
    assert_string_not_equal(current_key(), rusticl);
}

CASE(like_devices_share_an_entry)
{
    set_variable("FAKE_ICD_DEVICES", "nvidia,nvidia");
    use_model("nvidia");
    BUILD(PLAIN, .source = ANY_KERNEL);
    use_device(open_device(find_fake_device("nvidia", 1)));
    assert_origin(BUILD(PLAIN, .source = ANY_KERNEL), CLKILN_ORIGIN_CACHE);
}

CASE(a_refused_binary_is_compiled_again)
{
    BUILD(PLAIN, .source = ANY_KERNEL);
    set_variable("FAKE_ICD_ON_LOAD", "fail");
    assert_origin(BUILD(PLAIN, .source = ANY_KERNEL), CLKILN_ORIGIN_COMPILED);
    assert_int_equal(journal_count("load", ""), 1);
}

CASE(a_failure_is_not_stored)
{
    set_variable("FAKE_ICD_ON_COMPILE", "fail");
    clkiln *kiln = PLAIN;
    assert_null(TRY(kiln, .source = ANY_KERNEL).program);
    unset_variable("FAKE_ICD_ON_COMPILE");
    assert_origin(BUILD(kiln, .source = ANY_KERNEL), CLKILN_ORIGIN_COMPILED);
}

CASE(no_cache_neither_reads_nor_writes)
{
    BUILD(OPEN(.no_cache = true), .source = ANY_KERNEL);
    BUILD(PLAIN, .source = ANY_KERNEL, .flags = CLKILN_NO_CACHE);
    assert_string_equal(list_tree(cache_home()), "");
    BUILD(PLAIN, .source = ANY_KERNEL);
    assert_origin(BUILD(PLAIN, .source = ANY_KERNEL, .flags = CLKILN_NO_CACHE),
                  CLKILN_ORIGIN_COMPILED);
}

CASE(what_a_binary_loses_means_compiling)
{
    use_model("intel-cpu");
    static const char *const options[] = {"-cl-kernel-arg-info", "-g"};
    for (size_t i = 0; i < COUNT(options); i++) {
        BUILD(PLAIN, .source = ANY_KERNEL, .options = options[i]);
        outcome again = BUILD(PLAIN, .source = ANY_KERNEL, .options = options[i]);
        assert_origin(again, CLKILN_ORIGIN_COMPILED);
        assert_contains(again.report->reason, "info");
    }
    assert_int_equal(journal_count("load", ""), 0);
}

CASE(on_pocl_only_warming_waits_for_a_binary)
{
    use_model("pocl");
    clkiln *kiln = OPEN(.jobs = CLKILN_NO_WORKERS);
    BUILD(kiln, .source = ANY_KERNEL);
    assert_int_equal(journal_count("binary", ""), 0);
    assert_int_equal(
        clkiln_warm(kiln, current_target(), CLKILN_REQUEST(.source = ANY_KERNEL), NULL), CLKILN_OK);
    assert_origin(BUILD(PLAIN, .source = ANY_KERNEL), CLKILN_ORIGIN_CACHE);
}

CASE(an_unusable_cache_fails_only_warming)
{
    write_file("taken", "");
    static test_log log;
    clkiln *kiln = OPEN(.cache_dir = "taken", .log = collect_log, .log_user = &log);
    BUILD(kiln, .source = KERNEL("1"));
    BUILD(kiln, .source = KERNEL("2"));
    assert_int_equal(log.counts[CLKILN_LOG_WARNING], 1);
    assert_refused(TRY(kiln, .source = KERNEL("3"), .flags = CLKILN_WARM), CLKILN_ERROR_CACHE,
                   "cache");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FAKE_TEST(a_second_handle_compiles_nothing),
        FAKE_TEST(it_is_private_and_where_the_user_expects),
        FAKE_TEST(a_moved_tree_still_hits),
        FAKE_TEST(each_change_is_a_miss_with_its_reason),
        FAKE_TEST(driver_variables_are_in_the_key),
        FAKE_TEST(mesas_two_drivers_have_two_keys),
        FAKE_TEST(like_devices_share_an_entry),
        FAKE_TEST(a_refused_binary_is_compiled_again),
        FAKE_TEST(a_failure_is_not_stored),
        FAKE_TEST(no_cache_neither_reads_nor_writes),
        FAKE_TEST(what_a_binary_loses_means_compiling),
        FAKE_TEST(on_pocl_only_warming_waits_for_a_binary),
        FAKE_TEST(an_unusable_cache_fails_only_warming),
    };
    use_fake_driver();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
