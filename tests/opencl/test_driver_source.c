/* The same source means the same on a real driver. Compiles are slow, so each covers much. */
#include "opencl/fixture.h"
#include "source/bare.h"

#include <float.h>
#include <locale.h>
#include <math.h>

#define BOM "\xEF\xBB\xBF"

CASE(paths_with_spaces_and_files_as_people_save_them)
{
    write_file("my kernels/caf\xC3\xA9/k.cl",
               BOM "#include \"near.h\"\r\n#include <far.h>\r\n"
                   "#include \"plain.h\"\r\n" KERNEL("NEAR + FAR + PLAIN"));
    write_file("my kernels/caf\xC3\xA9/near.h", BOM "// caf\xE9\r#define NEAR 1\r");
    write_file("other headers/far.h", BOM "#define FAR 20");
    write_file("plain/plain.h", "#define PLAIN 300 // no line end follows \\");
    write_file("far.h", "#error the driver looked in the working directory\n");
    make_directory("my temp");
    set_variable(kiln_temporary_variable, scratch_path("my temp"));
    outcome built = BUILD(OPEN(.root = "my kernels", .preamble = BOM "// preamble"),
                          .file = "caf\xC3\xA9/k.cl", INCLUDE_DIRS("../plain"),
                          .options = format("-I \"%s\"", scratch_path("other headers")));
    assert_int_equal(value_of(built), 321);
}

CASE(strings_arrive_byte_for_byte)
{
    static const char text[] = "a \"b\" \\ ?\?/ %s /* \n\t\x01"
                               "7 caf\xC3\xA9 \xFF";
    outcome built = BUILD(
        PLAIN, DEFINES(clkiln_define_string("TYPED", text)), .options = "-DRAW='\"two  words\"'",
        .source = "constant char text[] = TYPED RAW;\n"
                  "kernel void k(global char *out) {\n"
                  "    for (uint i = 0; i < sizeof text; i++) out[i] = text[i];\n}\n");
    char result[128];
    run_kernel_into(current_device(), built.program, "k", result, sizeof result);
    assert_string_equal(result, format("%stwo  words", text));
}

CASE(undefine_and_forced_include_work)
{
    write_file("first one.h", "#define FORCED 5\n");
    outcome built =
        BUILD(OPEN(.options = "-DGONE"), .options = "-UGONE -include 'first one.h' -D SUM='1 + 2'",
              .source = "#ifdef GONE\n#error\n#endif\n" KERNEL("FORCED * (SUM)"));
    assert_int_equal(value_of(built), 15);
}

CASE(a_quoted_character_is_no_variable)
{
    const char *options = "-DA='n' -D B='\\n' -DC=('\\x41'+1)";
    const char *source = "constant int n = 5;\n" KERNEL("A * 10000 + B * 100 + C");
    assert_int_equal(value_of(BUILD(PLAIN, .source = source, .options = options)), 1101066);
    if (platform_is(current_device(), "Portable Computing Language"))
        assert_int_equal(value_to_driver(current_device(), source, options), 1101066);
}

CASE(macro_includes_once_and_next_work)
{
    write_file("src/k.cl",
               "#if __has_include(\"absent.h\")\n#define PART \"a.h\"\n#else\n"
               "#define PART \"sub/b.h\"\n#endif\n#include PART\n"
               "#include \"sub/../sub/b.h\"\n#include <n.h>\n" KERNEL("b + NEXT + __LINE__"));
    write_file("src/a.h", "#error\n");
    write_file("src/sub/b.h", "#pragma once\nconstant int b = 100;\n");
    write_file("one/n.h", "#include_next <n.h>\n");
    write_file("two/n.h", "#define NEXT 20\n");
    assert_int_equal(value_of(BUILD(PLAIN, .file = "src/k.cl", INCLUDE_DIRS("one", "two"))), 129);
}

static void use_comma_locale(void)
{
    assert_non_null(setlocale(LC_NUMERIC, kiln_comma_locale(scratch_path(""))));
    assert_string_equal(format("%.1f", 0.5), "0,5");
}

CASE(numbers_are_exact_in_a_comma_locale)
{
    const float reals[] = {0.5F, 0.1F, -FLT_MAX, 3, -0.0F, INFINITY};
    const int64_t integers[] = {INT64_MIN, -5, 1234567};
    const clkiln_request *request = CLKILN_REQUEST(
        DEFINES(clkiln_define_float("A", reals[0]), clkiln_define_float("B", reals[1]),
                clkiln_define_float("C", reals[2]), clkiln_define_float("D", reals[3]),
                clkiln_define_float("E", reals[4]), clkiln_define_float("F", reals[5]),
                clkiln_define_integer("X", integers[0]), clkiln_define_integer("Y", integers[1]),
                clkiln_define_integer("Z", integers[2])),
        .source = "kernel void reals(global float *o) { o[0]=A; o[1]=B; o[2]=C; o[3]=D; o[4]=E; "
                  "o[5]=F; }\n"
                  "kernel void integers(global long *o) { o[0]=X; o[1]=-10-Y; o[2]=Z; }\n");
    clkiln_target target = current_target();
    clkiln_report *plain = NULL;
    clkiln_inspect(PLAIN, &target, request, &plain);
    use_comma_locale();
    outcome built = try_build(PLAIN, request);
    setlocale(LC_NUMERIC, "C");
    assert_string_equal(built.report->key, keep_report(plain)->key);
    char result[sizeof reals + sizeof integers];
    run_kernel_into(current_device(), built.program, "reals", result, sizeof reals);
    assert_memory_equal(result, reals, sizeof reals);
    run_kernel_into(current_device(), built.program, "integers", result, sizeof integers);
    assert_memory_equal(result, integers, sizeof integers);
}

CASE(doubles_are_exact)
{
    if (!clkiln_device_facts(PLAIN, current_target(), NULL)->has_double)
        skip();
    const double expected[] = {0.1, -DBL_MIN};
    outcome built = BUILD(
        PLAIN, .precision = CLKILN_PRECISION_DOUBLE,
        DEFINES(clkiln_define_double("A", expected[0]), clkiln_define_double("B", expected[1])),
        .source = "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n"
                  "kernel void k(global double *o) { o[0] = A; o[1] = B; }\n");
    double result[2];
    run_kernel_into(current_device(), built.program, "k", result, sizeof result);
    assert_memory_equal(result, expected, sizeof result);
}

CASE(a_bare_inline_helper_runs_or_is_named)
{
    set_variable("CLKILN_NOOPT", "1");
    outcome built =
        TRY(PLAIN, .source = "inline int twice(int x) { return 2 * x; }\n" KERNEL("twice(21)"));
    if (built.program)
        assert_int_equal(value_of(built), 42);
    else
        assert_contains(format("%s%s", built.report->error.message, built.report->log), "twice");
}

CASE(the_driver_takes_the_flags_for_debugging)
{
    set_variable("CLKILN_DEBUG", "1");
    set_variable("CLKILN_VERBOSE", "1");
    set_variable("CLKILN_DUMP_INTERM_FILES", "1");
    static test_log log;
    outcome built = BUILD(OPEN(.log = collect_log, .log_user = &log), .source = KERNEL("7"),
                          .math = CLKILN_MATH_STRICT, .c_version = CLKILN_C_HIGHEST);
    assert_int_equal(value_of(built), 7);
    discard_staged_files();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        REAL_TEST(paths_with_spaces_and_files_as_people_save_them),
        REAL_TEST(strings_arrive_byte_for_byte),
        REAL_TEST(undefine_and_forced_include_work),
        REAL_TEST(a_quoted_character_is_no_variable),
        REAL_TEST(macro_includes_once_and_next_work),
        REAL_TEST(numbers_are_exact_in_a_comma_locale),
        REAL_TEST(doubles_are_exact),
        REAL_TEST(a_bare_inline_helper_runs_or_is_named),
        REAL_TEST(the_driver_takes_the_flags_for_debugging),
    };
    use_real_driver();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
