/* Every variable, under clkiln's prefix and under an application's own. */
#include "opencl/fixture.h"

#define WARNING "#pragma fake warning mind this\n"

static const char *prefix;
static test_log messages;

static const char *set(const char *name, const char *value)
{
    const char *variable = format("%s%s", prefix, name);
    set_variable(variable, value);
    return variable;
}

static clkiln *open_app(void)
{
    messages = (test_log){0};
    return OPEN(.env_prefix = "GMX_OCL_", .log = collect_log, .log_user = &messages);
}

static const char *options_now(clkiln_math math)
{
    return compiled_options(BUILD(open_app(), .source = ANY_KERNEL, .math = math).program);
}

static const char *chosen(const char *choice)
{
    return model_of(clkiln_select_device(open_app(), choice, NULL));
}

static bool some_file_holds(const char *directory, const char *text)
{
    char *rest = copy_text(list_tree(directory));
    for (const char *path = cut_at(&rest, '\n'); *path; path = cut_at(&rest, '\n'))
        if (kiln_is_file(path) && strstr(read_file(path, NULL), text))
            return true;
    return false;
}

CASE(file_path)
{
    write_file("my kernels/k.cl", ANY_KERNEL);
    const char *variable = set("FILE_PATH", "my kernels");
    outcome built = BUILD(open_app(), .file = "k.cl");
    assert_string_equal(overrides_of(built), format("%s=my kernels\n", variable));
}

CASE(noopt_and_every_spelling_of_a_switch)
{
    static const char *const on[] = {"1", "true", "YES", "On"};
    static const char *const off[] = {"", "0", "false", "No", "OFF"};
    for (size_t i = 0; i < COUNT(on); i++) {
        set("NOOPT", on[i]);
        assert_string_equal(options_now(CLKILN_MATH_AUTO), "-cl-opt-disable");
    }
    for (size_t i = 0; i < COUNT(off); i++) {
        set("NOOPT", off[i]);
        assert_string_equal(options_now(CLKILN_MATH_AUTO), "");
    }
}

CASE(disable_fastmath)
{
    set("DISABLE_FASTMATH", "1");
    assert_string_equal(options_now(CLKILN_MATH_FAST), "");
}

CASE(debug)
{
    set("DEBUG", "1");
    write_file("kept.h", "#define KEPT\n");
    write_file("k.cl", "#include \"kept.h\"\n" ANY_KERNEL);
    assert_contains(BUILD(open_app(), .file = "k.cl").report->options, "-g");
    assert_true(some_file_holds(temporary_folder(), "#define KEPT"));
    assert_contains(messages.text, temporary_folder());
    discard_staged_files();
}

CASE(verbose)
{
    use_model("nvidia");
    set("VERBOSE", "1");
    assert_string_equal(options_now(CLKILN_MATH_AUTO), "-cl-nv-verbose");
    assert_contains(messages.text, " ms");
    BUILD(open_app(), .source = ANY_KERNEL, .options = "-DTILE=8 -DGONE -UGONE");
    assert_contains(messages.text, "defines: TILE=8\n");
}

CASE(dump_log)
{
    BUILD(open_app(), .source = WARNING ANY_KERNEL);
    assert_string_equal(messages.text, "");
    set("DUMP_LOG", "1");
    BUILD(open_app(), .source = WARNING ANY_KERNEL);
    assert_contains(messages.text, "warning: mind this");
    assert_int_equal(messages.counts[CLKILN_LOG_INFO], 1);
}

CASE(dump_interm_files_and_dump_dir)
{
    set("DUMP_INTERM_FILES", "1");
    assert_contains(options_now(CLKILN_MATH_FAST), "-save-temps");
    assert_true(some_file_holds(".", "*out = 1"));

    use_model("nvidia");
    write_file("v.h", "#define IN_THE_HEADER\n");
    write_file("k.cl", "#include \"v.h\"\n" ANY_KERNEL);
    set("DUMP_DIR", "my dumps");
    BUILD(open_app(), .file = "k.cl", .options = "-cl-mad-enable");
    assert_true(some_file_holds("my dumps", "IN_THE_HEADER"));
    assert_true(some_file_holds("my dumps", "-cl-mad-enable"));
    assert_contains(list_tree("my dumps"), ".bin");
    assert_string_equal(read_file("k.cl", NULL), "#include \"v.h\"\n" ANY_KERNEL);
}

CASE(a_failed_build_is_dumped_too)
{
    set("DUMP_INTERM_FILES", "1");
    set("DUMP_DIR", "dumps");
    TRY(open_app(), .source = "#pragma fake error broken\n");
    assert_true(some_file_holds("dumps", "fake error broken"));
}

CASE(build_options)
{
    set("BUILD_OPTIONS", "-DV=variable -w");
    outcome built = BUILD(open_app(), .source = KERNEL("V"), .options = "-DV=program");
    assert_means(built, "variable");
    assert_string_equal(compiled_options(built.program), "-w");
}

CASE(platform_device_and_force_cpu)
{
    set("PLATFORM", "nvidia");
    assert_string_equal(chosen(NULL), "nvidia");
    set("PLATFORM", "1");
    set("DEVICE", "1");
    assert_string_equal(chosen("H100"), "nvidia-pascal");
    set("PLATFORM", "");
    set("DEVICE", "mali");
    assert_string_equal(chosen(NULL), "arm");
    set("DEVICE", "");
    set("FORCE_CPU", "1");
    assert_string_equal(chosen(NULL), "intel-cpu");
}

CASE(a_device_that_is_not_there_names_the_variable)
{
    static const char *const names[] = {"DEVICE", "PLATFORM"};
    for (size_t i = 0; i < COUNT(names); i++) {
        const char *variable = set(names[i], "voodoo");
        clkiln_error error = {0};
        assert_null(clkiln_select_device(open_app(), NULL, &error));
        assert_contains(error.message, variable);
        unset_variable(variable);
    }
}

CASE(force_amd_wavefront64)
{
    set("FORCE_AMD_WAVEFRONT64", "1");
    outcome built = BUILD(open_app(), .source = KERNEL("CLKILN_WARP_SIZE"));
    assert_means(built, "64");
    assert_string_equal(compiled_options(built.program), "-Wf,-mwavefrontsize64");
    use_model("pocl");
    assert_means(BUILD(open_app(), .source = KERNEL("CLKILN_WARP_SIZE")), "8");
}

CASE(cache_dir_cache_path_and_no_cache)
{
    set("CACHE_DIR", "site");
    BUILD(open_app(), .source = ANY_KERNEL);
    assert_string_equal(list_tree(cache_home()), "");
    set("CACHE_DIR", "own");
    set("CACHE_PATH", PATH_LIST("missing", "site"));
    assert_origin(BUILD(open_app(), .source = ANY_KERNEL), CLKILN_ORIGIN_CACHE);
    set("NO_CACHE", "1");
    assert_origin(BUILD(open_app(), .source = ANY_KERNEL), CLKILN_ORIGIN_COMPILED);
}

CASE(warm)
{
    use_model("pocl");
    BUILD(open_app(), .source = ANY_KERNEL);
    set("WARM", "1");
    assert_origin(BUILD(open_app(), .source = ANY_KERNEL), CLKILN_ORIGIN_COMPILED);
    set("WARM", "0");
    assert_origin(BUILD(open_app(), .source = ANY_KERNEL), CLKILN_ORIGIN_CACHE);
}

CASE(only_a_request_for_warming_fails_what_cannot_be_stored)
{
    set("WARM", "1");
    BUILD(open_app(), .source = ANY_KERNEL, .flags = CLKILN_NO_CACHE);
    BUILD(open_app(), .source = ANY_KERNEL, .options = "-cl-kernel-arg-info");
    assert_refused(TRY(open_app(), .source = ANY_KERNEL, .options = "-cl-kernel-arg-info",
                       .flags = CLKILN_WARM),
                   CLKILN_ERROR_CACHE, "cannot be warmed");
    set("NO_CACHE", "1");
    BUILD(open_app(), .source = ANY_KERNEL);
}

CASE(cache_size)
{
    set("CACHE_SIZE", "500M");
    clkiln_cache_stats stats = {.size = sizeof stats};
    assert_int_equal(clkiln_cache_maintain(open_app(), CLKILN_CACHE_STATS, &stats, NULL),
                     CLKILN_OK);
    assert_int_equal(stats.size_cap, 500 << 20);
}

CASE(jobs_and_timeout)
{
    set("JOBS", "0");
    BUILD(open_app(), .source = ANY_KERNEL, .flags = CLKILN_ISOLATE);
    assert_int_equal(journal_last("compile", "").pid, kiln_process_id());
    set("JOBS", "1");
    set("TIMEOUT", "0.2");
    assert_refused(TRY(open_app(), .source = "#pragma fake sleep 20000\n"), CLKILN_ERROR_TIMEOUT,
                   "0.2");
}

CASE(a_bad_value_names_its_variable)
{
    write_file("plain file", "");
    static const char *const rows[][2] = {
        {"FILE_PATH", "missing"},
        {"FILE_PATH", "plain file"},
        {"CACHE_SIZE", "lots"},
        {"CACHE_SIZE", "-1"},
        {"CACHE_SIZE", "99999999999999999999G"},
        {"JOBS", "many"},
        {"JOBS", "-2"},
        {"JOBS", "2x"},
        {"TIMEOUT", "soon"},
        {"TIMEOUT", "-1"},
        {"TIMEOUT", "nan"},
        {"BUILD_OPTIONS", "-w -D"},
        {"BUILD_OPTIONS", "'open"},
    };
    for (size_t i = 0; i < COUNT(rows); i++) {
        const char *variable = set(rows[i][0], rows[i][1]);
        assert_contains(first_complaint(CLKILN_OPTIONS(.env_prefix = "GMX_OCL_")), variable);
        unset_variable(variable);
    }
}

CASE(variables_are_read_once)
{
    clkiln *kiln = open_app();
    set("NOOPT", "1");
    assert_string_equal(BUILD(kiln, .source = ANY_KERNEL).report->options, "");
}

CASE(the_applications_prefix_wins)
{
    set_variable("CLKILN_NOOPT", "1");
    set_variable("GMX_OCL_NOOPT", "0");
    set_variable("CLKILN_BUILD_OPTIONS", "-Werror");
    set_variable("GMX_OCL_BUILD_OPTIONS", "-w");
    outcome built = BUILD(open_app(), .source = ANY_KERNEL);
    assert_string_equal(built.report->options, "-w");
    assert_lacks(overrides_of(built), "CLKILN_");
    assert_contains(BUILD(PLAIN, .source = ANY_KERNEL).report->options, "-Werror");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FAKE_TEST(file_path),
        FAKE_TEST(noopt_and_every_spelling_of_a_switch),
        FAKE_TEST(disable_fastmath),
        FAKE_TEST(debug),
        FAKE_TEST(verbose),
        FAKE_TEST(dump_log),
        FAKE_TEST(dump_interm_files_and_dump_dir),
        FAKE_TEST(a_failed_build_is_dumped_too),
        FAKE_TEST(build_options),
        FAKE_TEST(platform_device_and_force_cpu),
        FAKE_TEST(a_device_that_is_not_there_names_the_variable),
        FAKE_TEST(force_amd_wavefront64),
        FAKE_TEST(cache_dir_cache_path_and_no_cache),
        FAKE_TEST(warm),
        FAKE_TEST(only_a_request_for_warming_fails_what_cannot_be_stored),
        FAKE_TEST(cache_size),
        FAKE_TEST(jobs_and_timeout),
        FAKE_TEST(a_bad_value_names_its_variable),
        FAKE_TEST(variables_are_read_once),
        FAKE_TEST(the_applications_prefix_wins),
    };
    use_fake_driver();
    prefix = "CLKILN_";
    int failures = cmocka_run_group_tests_name(prefix, tests, NULL, NULL);
    prefix = "GMX_OCL_";
    return failures + cmocka_run_group_tests_name(prefix, tests, NULL, NULL);
}
