/* Logs, identity and caching on a real driver, whose own cache is on. */
#include "opencl/fixture.h"

#define WARNING "#warning mind this\n"

static bool drops_warnings(void)
{
    return platform_is(current_device(), "rusticl"); /* it has a log only for a failed build */
}

/* The names are far from any built-in, so that no compiler adds a guess. */
CASE(an_error_is_at_the_users_file_line_and_column)
{
    write_file("my root/k.cl", "\n#include \"sub/a.h\"\n" KERNEL("undeclared_in_source"));
    write_file("my root/sub/a.h",
               "\xEF\xBB\xBF// one\r\n\r\nint f(void) { return undeclared_in_header; }\r\n");
    outcome built =
        TRY(OPEN(.root = "my root", .preamble = "\n\n"), .file = "k.cl", .options = "-DA");
    assert_refused(built, CLKILN_ERROR_COMPILE, "k.cl");
    assert_string_equal(places_of(built), "my root/sub/a.h:3: error\nmy root/k.cl:3: error\n");
    assert_int_equal(built.report->diagnostics[0].column, 22);
    assert_contains(built.report->diagnostics[0].message, "undeclared_in_header");
    assert_string_equal(built.report->diagnostics[0].source_line,
                        "int f(void) { return undeclared_in_header; }");
    assert_lacks(built.report->log, temporary_folder());
}

/* PoCL keys its cache on preprocessed text, and replays that entry's log. */
CASE(a_log_is_never_an_old_one)
{
    if (drops_warnings())
        skip();
    static const char *const rows[][3] = {
        {"first", WARNING, "first/a.h:1: warning\n"},
        {"second", WARNING, "second/a.h:1: warning\n"},
        {"second", "\n\n" WARNING, "second/a.h:3: warning\n"},
    };
    for (size_t i = 0; i < COUNT(rows); i++) {
        write_file(format("%s/k.cl", rows[i][0]), "#include \"a.h\"\n" ANY_KERNEL);
        write_file(format("%s/a.h", rows[i][0]), rows[i][1]);
        outcome built = BUILD(OPEN(.root = rows[i][0], .no_cache = true), .file = "k.cl");
        assert_string_equal(places_of(built), rows[i][2]);
    }
}

CASE(a_warmed_program_runs_and_keeps_its_log)
{
    write_file("k.cl", "#include \"v.h\"\n" WARNING KERNEL("V"));
    write_file("v.h", "#define V 1\n");
    assert_int_equal(clkiln_warm(PLAIN, current_target(), CLKILN_REQUEST(.file = "k.cl"), NULL),
                     CLKILN_OK);
    outcome hit = BUILD(PLAIN, .file = "k.cl");
    assert_origin(hit, CLKILN_ORIGIN_CACHE);
    assert_int_equal(value_of(hit), 1);
    assert_string_equal(places_of(hit), drops_warnings() ? "" : "k.cl:2: warning\n");

    write_file("v.h", "#define V 2\n");
    assert_int_equal(value_of(BUILD(PLAIN, .file = "k.cl")), 2);
    remove_file("v.h");
    assert_refused(TRY(PLAIN, .file = "k.cl"), CLKILN_ERROR_COMPILE, "v.h");
}

CASE(the_warp_size_is_what_the_driver_prefers)
{
    outcome built = BUILD(PLAIN, .source = KERNEL("CLKILN_WARP_SIZE"));
    assert_int_equal(value_of(built), preferred_multiple_of(built));
    assert_string_equal(places_of(built), "");
}

CASE(pocl_is_known_and_is_no_vendors_gpu)
{
    if (!platform_is(current_device(), "Portable Computing Language"))
        skip();
    set_variable("POCL_PLATFORM_NAME_OVERRIDE", "Intel(R) OpenCL");
    clkiln *kiln = OPEN(.conventions = CLKILN_CONVENTIONS_GROMACS);
    const clkiln_facts *facts = clkiln_device_facts(kiln, current_target(), NULL);
    assert_int_equal(facts->implementation, CLKILN_IMPLEMENTATION_POCL);
    assert_int_equal(facts->type, CLKILN_DEVICE_CPU);
    BUILD(kiln,
          .source =
              "#if _AMD_SOURCE_ || _INTEL_SOURCE_ || CLKILN_USE_MAD\n#error\n#endif\n" ANY_KERNEL);
}

CASE(argument_info_survives_a_second_run)
{
    if (clkiln_device_facts(PLAIN, current_target(), NULL)->c_version < 120)
        skip();
    const clkiln_request *request =
        CLKILN_REQUEST(.source = ANY_KERNEL, .options = "-cl-kernel-arg-info");
    clkiln_warm(PLAIN, current_target(), request, NULL);
    cl_kernel kernel = clCreateKernel(try_build(PLAIN, request).program, "k", NULL);
    char name[8] = "";
    clGetKernelArgInfo(kernel, 0, CL_KERNEL_ARG_NAME, sizeof name, name, NULL);
    clReleaseKernel(kernel);
    assert_string_equal(name, "out");
}

CASE(an_undefined_function_is_a_compile_error)
{
    for (int run = 0; run < 2; run++)
        assert_refused(TRY(PLAIN, .source = "int missing(int);\n" KERNEL("missing(1)")),
                       CLKILN_ERROR_COMPILE, "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        REAL_TEST(an_error_is_at_the_users_file_line_and_column),
        REAL_TEST(a_log_is_never_an_old_one),
        REAL_TEST(a_warmed_program_runs_and_keeps_its_log),
        REAL_TEST(the_warp_size_is_what_the_driver_prefers),
        REAL_TEST(pocl_is_known_and_is_no_vendors_gpu),
        REAL_TEST(argument_info_survives_a_second_run),
        REAL_TEST(an_undefined_function_is_a_compile_error),
    };
    use_real_driver();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
