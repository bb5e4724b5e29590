/* Logs and diagnostics, in each vendor's format. */
#include "opencl/fixture.h"

/* `cpp` would honour #line on every model. */
static void write_tree(const char *root, const char *severity)
{
    unset_variable("FAKE_ICD_CPP");
    write_file(format("%s/k.cl", root),
               "// one\n#include \\\n\"sub/a.h\"\n#pragma fake warning in the source\n" ANY_KERNEL);
    write_file(format("%s/sub/a.h", root),
               format("\r\n\r\n#pragma fake %s in the header\r\n", severity));
}

CASE(errors_are_at_the_users_file_and_line_on_every_model)
{
    write_tree("my root", "error");
    clkiln *kiln = OPEN(.root = "my root", .preamble = "\n\n\n", .options = "-DA -DB");
    for (cl_device_id *id = all_devices(); *id; id++) {
        use_device(open_device(*id));
        outcome built = TRY(kiln, .file = "k.cl");
        assert_refused(built, CLKILN_ERROR_COMPILE, "k.cl");
        assert_string_equal(places_of(built),
                            "my root/sub/a.h:3: error\nmy root/k.cl:4: warning\n");
        const clkiln_diagnostic *first = built.report->diagnostics;
        assert_int_equal(first->column, FAKE_COLUMN);
        assert_string_equal(first->message, "in the header");
        assert_string_equal(first->source_line, "#pragma fake error in the header");
        assert_contains(built.report->log, scratch_path("my root/sub/a.h:3:"));
        assert_lacks(built.report->log, temporary_folder());
        assert_string_equal(built.report->error.driver_error, "CL_BUILD_PROGRAM_FAILURE");
    }
}

CASE(a_lone_file_and_the_preamble_are_mapped_too)
{
    unset_variable("FAKE_ICD_CPP");
    write_file("k.cl", "\n#pragma fake warning second\n#pragma fake note third\n" ANY_KERNEL);
    clkiln *kiln = OPEN(.preamble = "\n\n#pragma fake warning first\n");
    for (cl_device_id *id = all_devices(); *id; id++) {
        use_device(open_device(*id));
        assert_string_equal(places_of(BUILD(kiln, .file = "k.cl", .options = "-DA")),
                            "<preamble>:3: warning\nk.cl:2: warning\nk.cl:3: note\n");
    }
}

CASE(a_hit_keeps_the_log_and_follows_a_moved_tree)
{
    static const char *const models[] = {"amd", "nvidia", "oclgrind"};
    write_tree("old", "warning");
    write_tree("new", "warning");
    for (size_t i = 0; i < COUNT(models); i++) {
        use_model(models[i]);
        BUILD(OPEN(.root = "old"), .file = "k.cl");
        outcome hit = BUILD(OPEN(.root = "new"), .file = "k.cl");
        assert_origin(hit, CLKILN_ORIGIN_CACHE);
        assert_string_equal(places_of(hit), "new/sub/a.h:3: warning\nnew/k.cl:4: warning\n");
        assert_lacks(hit.report->log, "/old/");
    }
}

CASE(nvidias_notice_is_no_warning)
{
    use_model("nvidia");
    static test_log log;
    for (clkiln_origin origin = CLKILN_ORIGIN_COMPILED; origin <= CLKILN_ORIGIN_CACHE; origin++) {
        outcome built = BUILD(OPEN(.log = collect_log, .log_user = &log), .source = ANY_KERNEL,
                              .flags = CLKILN_WARNINGS_AS_ERRORS);
        assert_origin(built, origin);
        assert_contains(built.report->log, "noinline");
        assert_int_equal(built.report->diagnostic_count, 0);
    }
    assert_string_equal(log.text, "");
}

CASE(intels_instruction_count_is_no_diagnostic)
{
    use_model("intel-cpu");
    set_variable("FAKE_ICD_ON_COMPILE", "log remark: <unknown>:0:0: 7 instructions in function");
    outcome built = BUILD(PLAIN, .source = ANY_KERNEL);
    assert_contains(built.report->log, "7 instructions");
    assert_string_equal(places_of(built), "");
}

CASE(warnings_can_be_errors_on_a_hit_too)
{
    write_tree(".", "warning");
    BUILD(PLAIN, .file = "k.cl");
    assert_refused(TRY(PLAIN, .file = "k.cl", .flags = CLKILN_WARNINGS_AS_ERRORS),
                   CLKILN_ERROR_COMPILE, "warning");
}

CASE(a_failure_logs_the_whole_log_once)
{
    static test_log log;
    const char *source = "";
    for (int i = 0; i < 300; i++)
        source = format("%s#pragma fake error number %d %%s %%n.\n", source, i);
    outcome built = TRY(OPEN(.log = collect_log, .log_user = &log), .source = source);
    assert_int_equal(built.report->diagnostic_count, 300);
    assert_contains(log.text, built.report->error.message);
    assert_contains(log.text, "error: number 299 %s %n.");
    assert_int_equal(log.counts[CLKILN_LOG_ERROR], 1);
}

CASE(a_log_in_no_known_format_is_kept)
{
    outcome built =
        TRY(PLAIN, .source = "#pragma fake log Internal trouble "
                             "\xFF:99999999999999999999:\n#pragma fake fail\n" ANY_KERNEL);
    assert_int_equal(built.report->error.status, CLKILN_ERROR_COMPILE);
    assert_contains(built.report->log, "Internal trouble \xFF:99999999999999999999:");
}

CASE(a_failure_with_no_log_names_the_drivers_error)
{
    assert_refused(TRY(PLAIN, .source = "#pragma fake fail\n"), CLKILN_ERROR_COMPILE,
                   "CL_BUILD_PROGRAM_FAILURE");
    set_variable("FAKE_ICD_FAIL", "clBuildProgram:0:-6");
    outcome built = TRY(PLAIN, .source = ANY_KERNEL);
    assert_refused(built, CLKILN_ERROR_DRIVER, "CL_OUT_OF_HOST_MEMORY");
    assert_int_equal(built.report->error.driver_code, CL_OUT_OF_HOST_MEMORY);
}

CASE(the_source_is_shown_when_asked)
{
    write_tree(".", "error");
    static test_log log;
    clkiln *kiln = OPEN(.log = collect_log, .log_user = &log, .options = "-DSHOWN=7");
    assert_string_equal(TRY(kiln, .file = "k.cl").report->source, "");
    assert_lacks(log.text, "SHOWN");
    const char *source = TRY(kiln, .file = "k.cl", .flags = CLKILN_SHOW_SOURCE).report->source;
    assert_contains(source, "#define SHOWN 7");
    assert_contains(source, "in the header");
    assert_contains(log.text, "#define SHOWN 7");
}

static const char *formatted(outcome built, unsigned flags)
{
    const size_t size = clkiln_report_format(built.report, flags, NULL, 0) + 1;
    char *text = keep(malloc(size));
    assert_int_equal(clkiln_report_format(built.report, flags, text, size), size - 1);
    return text;
}

#define DIAGNOSTIC                                                                                 \
    "stencil:2:9: error: no good\n"                                                                \
    "    2 | #pragma fake error no good\n"                                                         \
    "      |         ^\n"

CASE(the_log_has_the_requests_name_the_source_line_and_a_caret_on_every_model)
{
    static test_log log;
    unset_variable("FAKE_ICD_CPP");
    clkiln *kiln = OPEN(.log = collect_log, .log_user = &log);
    for (cl_device_id *id = all_devices(); *id; id++) {
        use_device(open_device(*id));
        log.text[0] = '\0';
        outcome built = TRY(kiln, .name = "stencil", .source = "\n#pragma fake error no good\n");
        assert_contains(log.text, format("stencil: %s\n", built.report->error.message));
        assert_contains(log.text, "\n" DIAGNOSTIC);
        assert_lacks(log.text, "<string>");
        assert_int_equal(count_occurrences(log.text, "^"), 1);
        assert_string_equal(log.text, formatted(built, 0));
        assert_string_equal(formatted(built, CLKILN_FORMAT_BRIEF), DIAGNOSTIC);
    }
}

CASE(formatting_keeps_the_other_lines_of_the_log_in_their_place)
{
    clkiln_report report =
        *TRY(PLAIN, .name = "stencil", .source = "\n#pragma fake error no good\n").report;
    report.log = format("before\n%safter \033[2J\xff\n", report.log);
    const outcome built = {.report = &report};
    assert_contains(formatted(built, 0), "\nbefore\n" DIAGNOSTIC "after \\x1b[2J\\xff\n");
    assert_contains(formatted(built, CLKILN_FORMAT_COLOR), "\033[1;31merror:\033[0m no good");
}

CASE(a_dumped_log_has_carets_too)
{
    static test_log log;
    set_variable("CLKILN_DUMP_LOG", "1");
    BUILD(OPEN(.log = collect_log, .log_user = &log), .name = "stencil",
          .source = "#pragma fake warning careful\n" ANY_KERNEL);
    assert_contains(log.text, "stencil:1:9: warning: careful\n    1 | #pragma fake warning");
}

CASE(formatting_stays_within_the_buffer)
{
    outcome built = TRY(PLAIN, .source = "#pragma fake error no good\n");
    const char *whole = formatted(built, 0);
    for (size_t capacity = 1; capacity < strlen(whole) + 3; capacity++) {
        char *text = keep(calloc(capacity + 1, 1));
        text[capacity] = '!';
        assert_int_equal(clkiln_report_format(built.report, 0, text, capacity), strlen(whole));
        assert_string_equal(text, format("%.*s", (int)capacity - 1, whole));
        assert_int_equal(text[capacity], '!');
    }
    assert_string_equal(formatted(BUILD(PLAIN, .source = ANY_KERNEL), 0), "");
    assert_contains(formatted((outcome){0}, 0), "out of memory");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FAKE_TEST(errors_are_at_the_users_file_and_line_on_every_model),
        FAKE_TEST(a_lone_file_and_the_preamble_are_mapped_too),
        FAKE_TEST(a_hit_keeps_the_log_and_follows_a_moved_tree),
        FAKE_TEST(nvidias_notice_is_no_warning),
        FAKE_TEST(intels_instruction_count_is_no_diagnostic),
        FAKE_TEST(warnings_can_be_errors_on_a_hit_too),
        FAKE_TEST(a_failure_logs_the_whole_log_once),
        FAKE_TEST(a_log_in_no_known_format_is_kept),
        FAKE_TEST(a_failure_with_no_log_names_the_drivers_error),
        FAKE_TEST(the_source_is_shown_when_asked),
        FAKE_TEST(the_log_has_the_requests_name_the_source_line_and_a_caret_on_every_model),
        FAKE_TEST(formatting_keeps_the_other_lines_of_the_log_in_their_place),
        FAKE_TEST(a_dumped_log_has_carets_too),
        FAKE_TEST(formatting_stays_within_the_buffer),
    };
    use_fake_driver();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
