/* The option string that reaches the driver. */
#include "opencl/fixture.h"

#define OPTIONS_OF(kiln, ...)                                                                      \
    compiled_options(BUILD((kiln), .source = ANY_KERNEL, __VA_ARGS__).program)

CASE(math_modes_add_their_flags)
{
    clkiln *kiln = PLAIN;
    assert_string_equal(OPTIONS_OF(kiln, .math = CLKILN_MATH_AUTO), "");
    assert_string_equal(OPTIONS_OF(kiln, .math = CLKILN_MATH_DEFAULT), "");
    assert_string_equal(OPTIONS_OF(kiln, .math = CLKILN_MATH_FAST),
                        "-cl-fast-relaxed-math -cl-denorms-are-zero");
    assert_string_equal(OPTIONS_OF(kiln, .options = "-cl-mad-enable -cl-no-signed-zeros"),
                        "-cl-mad-enable -cl-no-signed-zeros");
}

CASE(strict_math_turns_off_mad_and_contraction)
{
    outcome built = BUILD(PLAIN, .source = KERNEL("CLKILN_USE_MAD"), .math = CLKILN_MATH_STRICT);
    assert_means(built, "0");
    assert_contains(compiled_text(built.program), "FP_CONTRACT OFF");
}

CASE(names_the_language_version)
{
    clkiln *kiln = PLAIN;
    assert_string_equal(OPTIONS_OF(kiln, .c_version = 120), "-cl-std=CL1.2");
    assert_string_equal(OPTIONS_OF(kiln, .c_version = CLKILN_C_HIGHEST), "-cl-std=CL2.0");
    assert_refused(TRY(kiln, .source = ANY_KERNEL, .c_version = 300), CLKILN_ERROR_UNSUPPORTED,
                   "3.0");
    use_model("nvidia");
    assert_string_equal(OPTIONS_OF(kiln, .c_version = CLKILN_C_HIGHEST), "-cl-std=CL3.0");
}

CASE(padded_and_empty_options_are_joined_by_single_spaces)
{
    use_model("apple");
    set_variable("CLKILN_BUILD_OPTIONS", " \t-Werror \n");
    assert_string_equal(
        OPTIONS_OF(OPEN(.options = "  -w   -DA  "), .options = "\t-cl-mad-enable \r\n"),
        "-w -cl-mad-enable -Werror");
    assert_string_equal(OPTIONS_OF(OPEN(.options = ""), .options = "  "), "-Werror");
}

CASE(no_define_or_directory_reaches_the_driver)
{
    use_model("pocl");
    write_file("my headers/a.h", "#define A 1\n");
    write_file("first.h", "#define B 2\n");
    outcome built = BUILD(
        PLAIN, .source = "#include <a.h>\n" KERNEL("A B C D E F(7)"),
        .options = "-I \"my headers\" -include first.h -D C=3 -DD='4 + 5' -DE -UE -w '-DF(x)=x'");
    assert_means(built, "1 2 3 4 + 5 E 7");
    assert_string_equal(compiled_options(built.program), "-w");
    assert_string_equal(built.report->options, "-w");
}

CASE(words_are_split_as_in_a_shell)
{
    outcome built = BUILD(PLAIN, .source = KERNEL("A B C D|"),
                          .options = "-DA=\\\"a\\ b\\\" -DB='\"c\"' -DC=\"\\\"d e\\\"\" -DD=");
    assert_means(built, "\"a b\" \"c\" \"d e\" |");
}

CASE(one_quoted_character_stays_a_constant)
{
    static const char *const rows[][2] = {
        {"-DX='a'", "'a'"},
        {"-D X='\\n'", "'\\n'"},
        {"-DX='\\'' -DY='\\''", "'\\''"},
        {"-DX='\\\\'", "'\\\\'"},
        {"-DX='\\x41'", "'\\x41'"},
        {"-DX='\\101'", "'\\101'"},
        {"-DX=' '", "' '"},
        {"-DX='\"'", "'\"'"},
        {"-DX=('z'-'a')", "('z'-'a')"},
        {"-DX=\"1 + \"'a'", "1 + 'a'"},
        {"--define-macro=X='a'", "'a'"},
        {"--define-macro X='a'", "'a'"},
        /* What a shell's quoting gives. */
        {"-DX='ab'", "ab"},
        {"-DX=\"a\"", "a"},
        {"-D'X'=a", "a"},
        {"--define-macro='X'", "1"},
        {"-DX=\"'a'\"", "'a'"},
        {"-DX='\"'text'\"'", "\"text\""},
        {"-D'X=('\\''a'\\'')'", "('a')"},
        {"-DX='('\"'\"'a'\"'\"')'", "('a')"},
    };
    clkiln *kiln = PLAIN;
    for (size_t i = 0; i < COUNT(rows); i++)
        assert_means(BUILD(kiln, .source = KERNEL("X"), .options = rows[i][0]), rows[i][1]);
    write_file("x=d/a.h", "#define X 1\n");
    assert_means(BUILD(kiln, .source = "#include <a.h>\n" KERNEL("X"), .options = "-Ix='d'"), "1");
}

CASE(a_quoted_digit_draws_a_warning_wherever_it_is_given)
{
    static test_log log;
    BUILD(OPEN(.log = collect_log, .log_user = &log), .source = ANY_KERNEL,
          .options = "-DA='a' -DB='12' -DC='\\0'");
    assert_string_equal(log.text, "");
    set_variable("CLKILN_BUILD_OPTIONS", "-DC='3'");
    clkiln *kiln = OPEN(.options = "-DA='1'", .log = collect_log, .log_user = &log);
    outcome built = BUILD(kiln, .source = KERNEL("A B C"), .options = "-D B='2'");
    assert_means(built, "'1' '2' '3'");
    assert_int_equal(log.counts[CLKILN_LOG_WARNING], 3);
    assert_string_equal(notes_of(built), log.text);
    assert_contains(log.text, "CLKILN_BUILD_OPTIONS: in -DC='3'");
}

CASE(a_forced_include_is_cached_and_watched)
{
    write_file("first.h", "#define A 1\n");
    const clkiln_request *request =
        CLKILN_REQUEST(.source = KERNEL("A"), .options = "-include first.h");
    assert_means(try_build(PLAIN, request), "1");
    assert_origin(try_build(PLAIN, request), CLKILN_ORIGIN_CACHE);
    write_file("first.h", "#define A 2\n");
    assert_means(try_build(PLAIN, request), "2");
}

CASE(unfinished_options_are_refused)
{
    use_model("pocl");
    static const char *const rows[][2] = {
        {"-w -D", "-D"}, {"-I", "-I"}, {"-U", "-U"}, {"-include", "-include"}, {"-DA='b", "quot"},
    };
    for (size_t i = 0; i < COUNT(rows); i++)
        assert_refused(TRY(PLAIN, .source = ANY_KERNEL, .options = rows[i][0]), CLKILN_ERROR_INPUT,
                       rows[i][1]);
}

CASE(an_option_that_the_driver_refuses_is_named)
{
    outcome built = TRY(PLAIN, .source = ANY_KERNEL, .options = "-cl-nv-verbose");
    assert_null(built.program);
    assert_string_equal(built.report->error.driver_error, "CL_INVALID_BUILD_OPTIONS");
    assert_int_equal(built.report->error.driver_code, CL_INVALID_BUILD_OPTIONS);
    assert_contains(built.report->error.message, "-cl-nv-verbose");
}

/* The fake driver refuses every flag that the real one would. */
CASE(vendor_flags_go_only_where_they_are_known)
{
    static const char *const variables[] = {"DEBUG", "VERBOSE", "DUMP_INTERM_FILES",
                                            "FORCE_AMD_WAVEFRONT64"};
    for (size_t i = 0; i < COUNT(variables); i++)
        set_variable(format("CLKILN_%s", variables[i]), "1");
    static test_log log;
    clkiln *kiln = OPEN(.log = collect_log, .log_user = &log);
    for (cl_device_id *id = all_devices(); *id; id++) {
        use_device(open_device(*id));
        const char *options = OPTIONS_OF(kiln, .math = CLKILN_MATH_FAST);
        bool amd = strncmp(model_of(*id), "amd", strlen("amd")) == 0;
        bool nvidia = strncmp(model_of(*id), "nvidia", strlen("nvidia")) == 0;
        assert_int_equal(count_occurrences(options, "-cl-nv-verbose"), nvidia);
        assert_int_equal(count_occurrences(options, "-save-temps"), amd);
        assert_int_equal(count_occurrences(options, "-Wf,-mwavefrontsize64"), amd);
    }
    discard_staged_files();
}

CASE(an_overridden_implementation_decides_vendor_flags)
{
    use_model("nvidia");
    set_variable("CLKILN_VERBOSE", "1");
    static test_log log;
    assert_string_equal(OPTIONS_OF(OPEN(.log = collect_log, .log_user = &log),
                                   .overrides = CLKILN_OVERRIDES(.implementation = CLKILN_GENERIC)),
                        "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FAKE_TEST(math_modes_add_their_flags),
        FAKE_TEST(strict_math_turns_off_mad_and_contraction),
        FAKE_TEST(names_the_language_version),
        FAKE_TEST(padded_and_empty_options_are_joined_by_single_spaces),
        FAKE_TEST(no_define_or_directory_reaches_the_driver),
        FAKE_TEST(words_are_split_as_in_a_shell),
        FAKE_TEST(one_quoted_character_stays_a_constant),
        FAKE_TEST(a_quoted_digit_draws_a_warning_wherever_it_is_given),
        FAKE_TEST(a_forced_include_is_cached_and_watched),
        FAKE_TEST(unfinished_options_are_refused),
        FAKE_TEST(an_option_that_the_driver_refuses_is_named),
        FAKE_TEST(vendor_flags_go_only_where_they_are_known),
        FAKE_TEST(an_overridden_implementation_decides_vendor_flags),
    };
    use_fake_driver();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
