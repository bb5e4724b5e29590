/* Text, terminals, GitHub annotations and JUnit, with text that tries to be markup. */
#include "harness.h"

#define HOSTILE "\xff\xc0\x80\xed\xa0\x80 \033[2J\a\xc2\x9b \xef\xbf\xbf ]]> <&\" ::x 100% ##[y] é"
#define HOSTILE_SHOWN "\\xff\\xc0\\x80\\xed\\xa0\\x80 \\x1b[2J\\x07\\u009b \\uffff"

static int use_one_device(void **state)
{
    const int status = scratch_setup(state);
    unset_variable("GITHUB_WORKSPACE");
    set_variable("FAKE_ICD_DEVICES", "intel-cpu");
    return status;
}
#define FORMAT_TEST(function)                                                                      \
    cmocka_unit_test_setup_teardown(function, use_one_device, scratch_teardown)

static void text_has_a_line_for_each_program_and_a_summary(void **state)
{
    (void)state;
    write_file("a.cl", KERNEL("a") KERNEL("b"));
    write_file("b.cl", "\n#pragma fake error no good\n");
    expect(0, CLKILN("warm", "a.cl"));
    const test_process run = expect(1, CLKILN("build", "a.cl", "b.cl"));
    assert_contains(run.out, "cached    a.cl  2 kernels, ");
    assert_contains(run.out, format("FAILED    b.cl\n%s:2:9: error: no good\n"
                                    "    2 | #pragma fake error no good\n"
                                    "      |         ^\n",
                                    scratch_path("b.cl")));
    assert_contains(run.out, "\n2 programs, 2 kernels, ");
    assert_contains(run.out, ": 0 compiled, 1 cached, 1 failed\n");
    assert_string_equal(run.err, "");
}

static void the_log_is_shown_when_no_error_was_parsed(void **state)
{
    (void)state;
    write_file("a.cl", "#pragma fake warning careful\n"
                       "#pragma fake log ran out of registers\n#pragma fake fail\n");
    assert_contains(expect(1, CLKILN("build", "a.cl")).out, "\nran out of registers\n");
    const char *out = expect(1, CLKILN("build", "--format=github", "a.cl")).out;
    assert_contains(strstr(out, "\n::error title=a.cl::"), "%0Aran out of registers");
}

static void a_message_that_repeats_is_printed_once(void **state)
{
    (void)state;
    write_file("a.cl", "#pragma fake warning careful\n" KERNEL("a"));
    const char *out =
        expect(0, CLKILN("build", "--format=github", "--as=amd-gpu,arm-gpu", "a.cl")).out;
    assert_int_equal(count_occurrences(out, "warning: careful"), 1);
    assert_int_equal(count_occurrences(out, "the same messages"), 1);
    assert_int_equal(count_occurrences(out, "::warning file=a.cl,line=1,col=9,title="), 1);
}

static const char *write_hostile_kernel(void)
{
    return program_named("a\n::warning::,\033\xff<.cl", "#pragma fake error " HOSTILE "\n");
}

static void hostile_text_stays_text_on_a_terminal(void **state)
{
    (void)state;
    const char *out = expect(1, CLKILN("build", write_hostile_kernel())).out;
    assert_contains(out, "FAILED    a\\x0a::warning::,\\x1b\\xff<.cl\n");
    assert_contains(out, HOSTILE_SHOWN " ]]> <&\" ::x 100% ##[y] é\n");
    assert_null(strpbrk(out, "\033\a\xff\x9b"));
}

static void hostile_text_stays_text_in_json(void **state)
{
    (void)state;
    json_t *run = CLKILN_JSON(1, "build", write_hostile_kernel());
    assert_at(run, "programs/0/name", "a\n::warning::,\033\xef\xbf\xbd<.cl");
    assert_contains(text_at(run, "programs/0/log"), "\xef\xbf\xbd \033[2J\a\xc2\x9b");
    assert_contains(text_at(run, "programs/0/log"), "##[y] é");
}

static void hostile_text_stays_text_in_annotations(void **state)
{
    (void)state;
    const char *out = expect(1, CLKILN("build", "--format=github", write_hostile_kernel())).out;
    assert_int_equal(count_occurrences(out, "\n::"), 1);
    const char *command = strstr(out, "\n::error ");
    assert_contains(command, "title=a%0A%3A%3Awarning%3A%3A%2C\\x1b\\xff<.cl::");
    assert_contains(command, HOSTILE_SHOWN " ]]> <&\" ::x 100%25 ##[y] é");
    assert_ptr_equal(strstr(out, "##["), strstr(command, "##["));
}

static void annotations_name_paths_in_the_repository(void **state)
{
    (void)state;
    write_file("repo/src/a.cl", "#pragma fake warning careful\n" KERNEL("a"));
    set_variable("GITHUB_WORKSPACE", scratch_path("repo"));
    const char *out =
        expect(1, CLKILN("build", "--format=github", "--werror", "repo/src/a.cl")).out;
    assert_contains(out, "\n::error file=src/a.cl,line=1,col=9,title=repo/src/a.cl::careful\n");
    assert_int_equal(count_occurrences(out, "\n::"), 1);
    assert_contains(expect(2, CLKILN("build", "--format=github")).out,
                    "::error title=clkiln::no kernel file");
}

static const char *xpath(const char *xml, const char *expression)
{
    write_file("report.xml", xml);
    return expect(0, RUN_TOOL("xmllint", "--xpath", format("string(%s)", expression), "report.xml"))
        .out;
}

static void junit_is_well_formed_and_counts_right(void **state)
{
    (void)state;
    require_program("xmllint");
    write_file("good.cl", KERNEL("a"));
    write_file("crash.cl", "#pragma fake crash\n");
    const test_process run =
        expect(1, CLKILN("build", "--format=junit", "good.cl", "crash.cl", write_hostile_kernel()));
    assert_contains(xpath(run.out, "concat(//@tests, //@failures, //@errors)"), "311");
    assert_contains(xpath(run.out, "//testcase[3]/@name"), "a\n::warning::,\\x1b\xef\xbf\xbd<.cl");
    assert_contains(xpath(run.out, "//testcase[3]/failure"), "]]> <&\" ::x 100% ##[y] é");
    assert_contains(xpath(run.out, "//testcase[2]/error/@type"), "CLKILN_ERROR_CRASH");
    assert_contains(run.err, "compiled  good.cl");

    const char *stopped = expect(2, CLKILN("build", "--format=junit")).out;
    assert_contains(xpath(stopped, "//testcase/error/@message"), "no kernel file");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FORMAT_TEST(text_has_a_line_for_each_program_and_a_summary),
        FORMAT_TEST(the_log_is_shown_when_no_error_was_parsed),
        FORMAT_TEST(a_message_that_repeats_is_printed_once),
        FORMAT_TEST(hostile_text_stays_text_on_a_terminal),
        FORMAT_TEST(hostile_text_stays_text_in_json),
        FORMAT_TEST(hostile_text_stays_text_in_annotations),
        FORMAT_TEST(annotations_name_paths_in_the_repository),
        FORMAT_TEST(junit_is_well_formed_and_counts_right),
    };
    use_fake_driver();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
