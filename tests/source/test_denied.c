/* A place that cannot be looked at is not an empty one. */
#include "opencl/fixture.h"
#include "source/bare.h"

#include "os/testing_denial.h"

#define V_FROM(header) "#include " header "\n" KERNEL("V")
#define ASKS_FOR(header) "#if __has_include(" header ")\n#endif\n" ANY_KERNEL
#define DEAD(text) "#if 0\n" text "\n#endif\n" KERNEL("7")

static void write_tree(void)
{
    write_file("site/a.h", "#define V 1\n");
    write_file("fallback/a.h", "#define V 2\n");
    write_file("fallback/b.h", "#define V 2\n");
    write_file("shut/a.h", "#define V 1\n");
    make_directory("loops");
    make_link("loops/a.h", "a.h");
    set_access("site", KILN_ACCESS_NONE);
    set_access("shut/a.h", KILN_ACCESS_NONE);
}

static int denied_teardown(void **state)
{
    kiln_set_access("site", KILN_ACCESS_PRIVATE);
    return fixture_teardown(state);
}

#define DENIED_TEST(function) cmocka_unit_test_setup_teardown(function, real_setup, denied_teardown)

CASE(a_live_include_fails_as_on_the_driver)
{
    static const char *const rows[][3] = {
        {"-I site -I fallback", V_FROM("<a.h>"), "site/a.h: Permission denied"},
        {"-I site -I fallback", "#define H \"a.h\"\n" V_FROM("H"), "site/a.h: Permission denied"},
        {"-I loops -I fallback", V_FROM("<a.h>"), "loops/a.h: Too many levels"},
        {"-I site", ASKS_FOR("<a.h>"), "cannot_be_opened"},
        {"-I shut", ASKS_FOR("<a.h>"), "cannot_be_opened"},
        {"-I site -I fallback", "#define H \"a.h\"\n" ASKS_FOR("H"), "cannot_be_opened"},
    };
    write_tree();
    for (size_t i = 0; i < COUNT(rows); i++) {
        /* NVIDIA's driver passes over such a place, and silently takes another header. */
        if (!platform_is(current_device(), "NVIDIA"))
            assert_int_equal(value_to_driver(current_device(), rows[i][1], rows[i][0]),
                             DOES_NOT_BUILD);
        assert_refused(TRY(PLAIN, .source = rows[i][1], .options = rows[i][0]),
                       CLKILN_ERROR_COMPILE, rows[i][2]);
    }
}

CASE(a_place_that_the_compiler_never_tries_does_no_harm)
{
    static const char *const rows[][2] = {
        {"-I site", DEAD("#include <a.h>\n#if __has_include(<a.h>)\n#endif")},
        {"-I site", DEAD("#define H \"a.h\"\n#include H")},
        {"-I fallback/a.h -I nowhere -I fallback -I site", V_FROM("<a.h>")},
    };
    write_tree();
    for (size_t i = 0; i < COUNT(rows); i++) {
        outcome built = BUILD(PLAIN, .source = rows[i][1], .options = rows[i][0]);
        assert_int_equal(value_of(built),
                         value_to_driver(current_device(), rows[i][1], rows[i][0]));
        assert_lacks(built.report->reason, "unpinned");
    }
}

CASE(no_file_in_memory_stands_in_for_an_override)
{
    write_tree();
    set_variable("CLKILN_FILE_PATH", ".");
    assert_refused(
        TRY(PLAIN, .file = "site/k.cl", FILES({.name = "site/k.cl", .text = ANY_KERNEL})),
        CLKILN_ERROR_NOT_FOUND, "Permission denied");
}

CASE(no_other_root_stands_in)
{
    write_tree();
    write_file("k.cl", ANY_KERNEL);
    assert_refused(TRY(OPEN(.source_tree = "site/kernels", .build_tree = "/"), .file = "k.cl"),
                   CLKILN_ERROR_NOT_FOUND, "Permission denied");
    BUILD(OPEN(.source_tree = "site/kernels", .build_tree = "site/build"), .file = "k.cl");
}

/* `clkiln embed` refuses a program for which this gives a reason. */
static const char *reason_against_table(const char *source, const char *options)
{
    clkiln_report *report = NULL;
    assert_int_equal(
        clkiln_inspect(PLAIN, NULL, CLKILN_REQUEST(.source = source, .options = options), &report),
        CLKILN_OK);
    return keep_report(report)->reason;
}

CASE(no_table_hides_the_place)
{
    write_tree();
    assert_contains(reason_against_table(V_FROM("<a.h>"), "-Isite -Ifallback"), "site/a.h");
    assert_contains(reason_against_table(ASKS_FOR("<a.h>"), "-Ishut"), "shut/a.h");
    assert_string_equal(reason_against_table(DEAD("#include <c.h>"), "-Isite -Ifallback"), "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        DENIED_TEST(a_live_include_fails_as_on_the_driver),
        DENIED_TEST(a_place_that_the_compiler_never_tries_does_no_harm),
        DENIED_TEST(no_file_in_memory_stands_in_for_an_override),
        DENIED_TEST(no_other_root_stands_in),
        DENIED_TEST(no_table_hides_the_place),
    };
    if (!kiln_give_up_privileges())
        return EXIT_FAILURE;
    use_real_driver();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
