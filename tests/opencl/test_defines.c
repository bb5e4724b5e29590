/* Typed defines, the preamble, and the order in which the compiler sees them. */
#include "opencl/fixture.h"

static const char *spelling(clkiln_define define)
{
    return expression_of(
        BUILD(PLAIN, .source = KERNEL("V"), .defines = &define, .define_count = 1));
}

CASE(each_kind_has_its_spelling)
{
    assert_string_equal(spelling(clkiln_define_flag("V")), "1");
    assert_string_equal(spelling(clkiln_define_integer("V", 42)), "42");
    assert_string_equal(spelling(clkiln_define_raw("V", "a + b")), "a + b");
    assert_string_equal(spelling(clkiln_define_string("V", "a \"b\" \\")), "\"a \\\"b\\\" \\\\\"");
    assert_string_equal(spelling(clkiln_define_remove("V")), "V");
}

CASE(names_take_parameters_and_values_span_lines)
{
    assert_means(BUILD(PLAIN, .source = KERNEL("ADD(1, 2) ALL(3, 4)"),
                       DEFINES(clkiln_define_raw("ADD(a, b)", "a // first\n+ /* then\n */ \\\r\nb"),
                               clkiln_define_raw("ALL(...)", "__VA_ARGS__"))),
                 "1 + 2 3, 4");
}

CASE(a_value_that_would_leak_is_refused)
{
    static const char *const values[] = {"1 \\", "1 \\  ", "1 /* open"};
    for (size_t i = 0; i < COUNT(values); i++)
        assert_refused(
            TRY(PLAIN, .source = ANY_KERNEL, DEFINES(clkiln_define_raw("LEAK", values[i]))),
            CLKILN_ERROR_INPUT, "LEAK");
    assert_int_equal(journal_count("compile", ""), 0);
}

CASE(a_line_in_a_value_is_never_a_directive)
{
    outcome built = TRY(PLAIN, .source = KERNEL("OTHER"),
                        DEFINES(clkiln_define_string("S", "\n#define OTHER 1\n"),
                                clkiln_define_raw("R", "1\n#define OTHER 2\n")));
    assert_means(built, "OTHER");
}

CASE(a_bad_name_is_refused)
{
    static const char *const names[] = {"1st",  "a b",   "a-b", "F(x",
                                        "F(1)", "F(x)y", "A=1", "defined"};
    for (size_t i = 0; i < COUNT(names); i++)
        assert_refused(TRY(PLAIN, .source = ANY_KERNEL, DEFINES(clkiln_define_flag(names[i]))),
                       CLKILN_ERROR_INPUT, names[i]);
    assert_refused(TRY(PLAIN, .source = ANY_KERNEL, DEFINES(clkiln_define_flag(""))),
                   CLKILN_ERROR_INPUT, "name");
    assert_refused(TRY(PLAIN, .source = ANY_KERNEL, DEFINES(clkiln_define_flag(NULL))),
                   CLKILN_ERROR_INPUT, "name");
    assert_refused(TRY(PLAIN, .source = ANY_KERNEL, .options = "-D9lives"), CLKILN_ERROR_INPUT,
                   "9lives");
}

CASE(a_later_define_replaces_an_earlier_one)
{
    clkiln *kiln = OPEN(DEFINES(clkiln_define_integer("A", 1), clkiln_define_integer("B", 1),
                                clkiln_define_raw("C(x)", "x"), clkiln_define_flag("D")));
    outcome built =
        BUILD(kiln, .source = KERNEL("A B C D E CLKILN_USE_MAD"), .options = "-DE=4 -DE=5",
              DEFINES(clkiln_define_integer("B", 2), clkiln_define_integer("C", 3),
                      clkiln_define_remove("D"), clkiln_define_integer("CLKILN_USE_MAD", 0)));
    assert_means(built, "1 2 3 D 5 0");
    assert_string_equal(define_of(built, "B"), "2");
    assert_string_equal(define_of(built, "D"), "undefined");
}

CASE(the_preamble_lies_between_the_two_lists)
{
    clkiln *kiln = OPEN(DEFINES(clkiln_define_flag("HANDLE")),
                        .preamble = "#if HANDLE && CLKILN_DEVICE_GPU && !defined PROGRAM\n"
                                    "#define SEEN yes\n#endif\n#define PROGRAM 1");
    assert_means(BUILD(kiln, .source = KERNEL("SEEN PROGRAM"), .options = "-DPROGRAM=2"), "yes 2");
    assert_means(BUILD(kiln, .source = KERNEL("SEEN"), .preamble = "#define SEEN own"), "own");
}

CASE(the_preamble_may_include)
{
    write_file("root/common.h", "#define COMMON 7\n");
    assert_means(BUILD(OPEN(.root = "root", .preamble = "#include \"common.h\""),
                       .source = KERNEL("COMMON")),
                 "7");
}

CASE(a_preambles_end_does_not_leak)
{
    assert_means(
        BUILD(PLAIN, .source = KERNEL("A"), .preamble = "// ends with \\", .options = "-DA=1"),
        "1");
}

CASE(a_handle_copies_its_options)
{
    char name[] = "A";
    char preamble[] = "#define B 2";
    char options[] = "-DC=3";
    clkiln *kiln =
        OPEN(DEFINES(clkiln_define_flag(name)), .preamble = preamble, .options = options);
    name[0] = preamble[0] = options[0] = '\0';
    assert_means(BUILD(kiln, .source = KERNEL("A B C")), "1 2 3");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FAKE_TEST(each_kind_has_its_spelling),
        FAKE_TEST(names_take_parameters_and_values_span_lines),
        FAKE_TEST(a_value_that_would_leak_is_refused),
        FAKE_TEST(a_line_in_a_value_is_never_a_directive),
        FAKE_TEST(a_bad_name_is_refused),
        FAKE_TEST(a_later_define_replaces_an_earlier_one),
        FAKE_TEST(the_preamble_lies_between_the_two_lists),
        FAKE_TEST(the_preamble_may_include),
        FAKE_TEST(a_preambles_end_does_not_leak),
        FAKE_TEST(a_handle_copies_its_options),
    };
    use_fake_driver();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
