/* The handle, requests and reports. */
#include "opencl/fixture.h"

#include <math.h>

static cl_build_status status_on(cl_program program, cl_device_id device)
{
    cl_build_status status = CL_BUILD_NONE;
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_STATUS, sizeof status, &status, NULL);
    return status;
}

CASE(the_report_tells_what_was_built)
{
    write_file("root/k.cl", "#include \"v.h\"\n" ANY_KERNEL);
    write_file("root/v.h", "// header\n");
    outcome built =
        BUILD(OPEN(.root = "root"), .file = "k.cl", .name = "mine", .options = "-w -DN=3");
    const clkiln_report *report = built.report;
    assert_string_equal(report->name, "mine");
    assert_int_equal(strspn(report->key, "0123456789abcdef"), 32);
    assert_true(report->milliseconds > 0);
    assert_string_equal(report->options, "-w");
    assert_string_equal(define_of(built, "N"), "3");
    assert_string_equal(file_names_of(built), "k.cl\nv.h\n");
    assert_string_equal(report->files[1].path, scratch_path("root/v.h"));
    assert_string_equal(report->files[1].file.text, "// header\n");
    assert_string_equal(report->kernels[0].symbol, "k");
    assert_string_equal(format("%s%s%s", report->log, overrides_of(built), notes_of(built)), "");
}

CASE(each_request_gets_a_program_of_its_own)
{
    clkiln *kiln = OPEN(.no_cache = true);
    cl_program first = BUILD(kiln, .source = ANY_KERNEL).program;
    cl_program second = BUILD(kiln, .source = ANY_KERNEL).program;
    assert_ptr_not_equal(first, second);
}

CASE(programs_and_reports_outlive_the_handle)
{
    test_device device = current_device();
    clkiln *kiln = clkiln_open(CLKILN_OPTIONS(.root = "."), NULL);
    clkiln_report *report = NULL;
    cl_program program = clkiln_build(kiln, device.context, device.id,
                                      CLKILN_REQUEST(.source = ANY_KERNEL), &report);
    clkiln_close(kiln);
    outcome built = {program, keep_report(report)};
    assert_means(built, "1");
    assert_string_equal(define_of(built, "CLKILN_VENDOR_AMD"), "1");
    assert_string_equal(report->root, scratch_path(""));
    clReleaseProgram(program);
}

CASE(a_program_is_built_for_exactly_one_device)
{
    cl_device_id ids[] = {find_fake_device("nvidia", 0), find_fake_device("nvidia-pascal", 0)};
    cl_context context = clCreateContext(NULL, 2, ids, NULL, NULL, NULL);
    use_device((test_device){ids[1], context, clCreateCommandQueue(context, ids[1], 0, NULL)});
    for (clkiln_origin origin = CLKILN_ORIGIN_COMPILED; origin <= CLKILN_ORIGIN_CACHE; origin++) {
        outcome built = BUILD(PLAIN, .source = ANY_KERNEL);
        assert_origin(built, origin);
        assert_int_equal(status_on(built.program, ids[0]), CL_BUILD_NONE);
        assert_int_equal(status_on(built.program, ids[1]), CL_BUILD_SUCCESS);
    }
    assert_string_equal(journal_last("load", "").model, "nvidia-pascal");
}

CASE(a_sub_device_builds)
{
    static const cl_device_partition_property equally[] = {CL_DEVICE_PARTITION_EQUALLY, 1, 0};
    cl_device_id part = NULL;
    assert_int_equal(clCreateSubDevices(find_fake_device("intel-cpu", 0), equally, 1, &part, NULL),
                     0);
    use_device(open_device(part));
    clReleaseDevice(part);
    assert_int_equal(status_on(BUILD(PLAIN, .source = ANY_KERNEL).program, part), CL_BUILD_SUCCESS);
}

CASE(inspecting_compiles_nothing)
{
    write_file("k.cl", ANY_KERNEL);
    const clkiln_request *request = CLKILN_REQUEST(.file = "k.cl");
    clkiln_target target = current_target();
    clkiln_report *report = NULL;
    assert_int_equal(clkiln_inspect(PLAIN, NULL, request, &report), CLKILN_OK);
    assert_int_equal(keep_report(report)->file_count, 1);
    assert_int_equal(clkiln_inspect(PLAIN, &target, request, &report), CLKILN_OK);
    assert_int_equal(journal_count("compile", ""), 0);
    assert_string_equal(keep_report(report)->key, try_build(PLAIN, request).report->key);
}

CASE(messages_go_to_the_callers_file)
{
    FILE *file = kiln_open_stream("log", 'w');
    clkiln *kiln = clkiln_open(CLKILN_OPTIONS(.log_file = file), NULL);
    TRY(kiln, .file = "missing.cl");
    clkiln_close(kiln);
    fclose(file);
    assert_contains(read_file("log", NULL), "missing.cl");
}

CASE(nothing_is_printed_unasked)
{
    test_process quiet = RUN(own_executable(), "build");
    assert_int_equal(quiet.status, 0);
    assert_string_equal(format("%s%s", quiet.out, quiet.err), "");
    set_variable("CLKILN_DUMP_LOG", "1");
    test_process asked = RUN(own_executable(), "build");
    assert_string_equal(asked.out, "");
    assert_contains(asked.err, "mind this");
}

CASE(bad_requests_name_their_member)
{
    static const struct {
        clkiln_request request;
        const char *part;
    } rows[] = {
        {{.source = NULL}, "source"},
        {{.source = ANY_KERNEL, .flags = 1U << 30}, "flag"},
        {{.source = ANY_KERNEL, .math = 9}, "math"},
        {{.source = ANY_KERNEL, .precision = 8}, "precision"},
        {{.source = ANY_KERNEL, .c_version = 7}, "version"},
        {{.source = ANY_KERNEL, .as_device = "voodoo"}, "nvidia-gpu"},
        {{.source = ANY_KERNEL, .timeout = -1}, "time"},
        {{.source = ANY_KERNEL, .timeout = NAN}, "time"},
        {{.source = ANY_KERNEL, .define_count = 1}, "define"},
        {{.source = ANY_KERNEL, .include_dir_count = 1}, "include"},
        {{.source = ANY_KERNEL, .file_count = 1}, "file"},
    };
    for (size_t i = 0; i < COUNT(rows); i++) {
        clkiln_request request = rows[i].request;
        request.size = sizeof request;
        assert_refused(try_build(PLAIN, &request), CLKILN_ERROR_INPUT, rows[i].part);
    }
    assert_int_equal(journal_count("compile", ""), 0);
}

CASE(null_arguments_are_errors)
{
    assert_refused(try_build(PLAIN, NULL), CLKILN_ERROR_INPUT, "");
    assert_refused(TRY(NULL, .source = ANY_KERNEL), CLKILN_ERROR_INPUT, "handle");
    const clkiln_request *request = CLKILN_REQUEST(.source = ANY_KERNEL);
    assert_null(clkiln_build(PLAIN, NULL, current_device().id, request, NULL));
    assert_null(clkiln_build(PLAIN, current_device().context, NULL, request, NULL));
    assert_null(
        clkiln_build(PLAIN, current_device().context, find_fake_device("arm", 0), request, NULL));
    clkiln_close(NULL);
    clkiln_report_free(NULL);
}

CASE(structs_of_other_releases_work)
{
    struct {
        clkiln_request known;
        size_t later;
    } newer = {{.size = sizeof newer, .source = ANY_KERNEL}, 0};
    assert_means(try_build(PLAIN, &newer.known), "1");
    newer.later = 1;
    assert_refused(try_build(PLAIN, &newer.known), CLKILN_ERROR_INPUT, "clkiln_request");
    clkiln_request older = {
        .size = offsetof(clkiln_request, flags), .source = ANY_KERNEL, .flags = ~0U};
    assert_means(try_build(PLAIN, &older), "1");
    older.size = 0;
    assert_refused(try_build(PLAIN, &older), CLKILN_ERROR_INPUT, "size");
}

CASE(the_former_padding_of_overrides_is_not_read)
{
    const char *key =
        BUILD(PLAIN, .source = ANY_KERNEL, .overrides = CLKILN_OVERRIDES(.warp_size = 8))
            .report->key;
    outcome built = BUILD(PLAIN, .source = ANY_KERNEL,
                          .overrides = CLKILN_OVERRIDES(.warp_size = 8, .reserved = -12345));
    assert_string_equal(built.report->key, key);
}

CASE(a_handle_can_ignore_each_variable_that_replaces_a_setting)
{
    static const struct {
        clkiln_ignore bit;
        const char *name, *value;
    } rows[] = {
        {CLKILN_IGNORE_FILE_PATH, "FILE_PATH", "."},
        {CLKILN_IGNORE_BUILD_OPTIONS, "BUILD_OPTIONS", "-w"},
        {CLKILN_IGNORE_DEVICE, "DEVICE", "0"},
        {CLKILN_IGNORE_CACHE_DIR, "CACHE_DIR", "c"},
        {CLKILN_IGNORE_CACHE_PATH, "CACHE_PATH", "p"},
        {CLKILN_IGNORE_CACHE_SIZE, "CACHE_SIZE", "1G"},
        {CLKILN_IGNORE_NO_CACHE, "NO_CACHE", "1"},
        {CLKILN_IGNORE_JOBS, "JOBS", "1"},
        {CLKILN_IGNORE_TIMEOUT, "TIMEOUT", "0"},
    };
    for (size_t i = 0; i < COUNT(rows); i++) {
        set_variable(format("MY_%s", rows[i].name), rows[i].value);
        set_variable(format("CLKILN_%s", rows[i].name), rows[i].value);
    }
    for (size_t i = 0; i < COUNT(rows); i++) {
        outcome built = BUILD(OPEN(.env_prefix = "MY_", .ignored_variables = rows[i].bit),
                              .source = ANY_KERNEL);
        assert_int_equal(built.report->override_count, COUNT(rows) - 1);
        assert_lacks(overrides_of(built), rows[i].name);
    }
    assert_contains(
        first_complaint(CLKILN_OPTIONS(.ignored_variables = CLKILN_IGNORE_TIMEOUT << 1)),
        "ignored_variables");
}

CASE(the_root_can_be_asked_for)
{
    assert_string_equal(clkiln_kernel_root(NULL, "k"), "");
    assert_string_equal(clkiln_kernel_root(PLAIN, NULL), "");
    assert_string_equal(clkiln_kernel_root(OPEN(.root = "own"), ""), scratch_path("own"));
    assert_string_equal(clkiln_kernel_root(OPEN(.root = "own"), "k"), "k");
    set_variable("CLKILN_FILE_PATH", "forced");
    assert_string_equal(clkiln_kernel_root(PLAIN, "k"), scratch_path("forced"));
}

CASE(codes_have_names)
{
    assert_string_equal(clkiln_opencl_error_name(CL_INVALID_VALUE), "CL_INVALID_VALUE");
    assert_string_equal(clkiln_opencl_error_name(-1001), "CL_PLATFORM_NOT_FOUND_KHR");
    assert_non_null(clkiln_opencl_error_name(-9999));
    assert_string_equal(clkiln_status_name(CLKILN_ERROR_COMPILE), "CLKILN_ERROR_COMPILE");
    assert_non_null(clkiln_status_text((clkiln_status)999));
}

/* One build that warns and one that fails, with no logger. */
static int build_twice(void)
{
    test_device device = open_fake_device("amd");
    clkiln *kiln = clkiln_open(NULL, NULL);
    cl_program good =
        clkiln_build(kiln, device.context, device.id,
                     CLKILN_REQUEST(.source = "#pragma fake warning mind this\n"), NULL);
    cl_program bad = clkiln_build(kiln, device.context, device.id,
                                  CLKILN_REQUEST(.source = "#pragma fake error no\n"), NULL);
    clkiln_close(kiln);
    close_device(device);
    return bad || clReleaseProgram(good) != CL_SUCCESS;
}

int main(int argc, char **argv)
{
    if (argc == 2 && strcmp(argv[1], "build") == 0)
        return build_twice();
    const struct CMUnitTest tests[] = {
        FAKE_TEST(the_report_tells_what_was_built),
        FAKE_TEST(each_request_gets_a_program_of_its_own),
        FAKE_TEST(programs_and_reports_outlive_the_handle),
        FAKE_TEST(a_program_is_built_for_exactly_one_device),
        FAKE_TEST(a_sub_device_builds),
        FAKE_TEST(inspecting_compiles_nothing),
        FAKE_TEST(messages_go_to_the_callers_file),
        FAKE_TEST(nothing_is_printed_unasked),
        FAKE_TEST(bad_requests_name_their_member),
        FAKE_TEST(null_arguments_are_errors),
        FAKE_TEST(structs_of_other_releases_work),
        FAKE_TEST(the_former_padding_of_overrides_is_not_read),
        FAKE_TEST(a_handle_can_ignore_each_variable_that_replaces_a_setting),
        FAKE_TEST(the_root_can_be_asked_for),
        FAKE_TEST(codes_have_names),
    };
    use_fake_driver();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
