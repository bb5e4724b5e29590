/* Text, terminals, GitHub annotations and JUnit, with text that tries to be markup. */
#include "harness.h"

#include <pty.h>
#include <sys/wait.h>
#include <unistd.h>

#define HOSTILE "\xff\xc0\x80\xed\xa0\x80 \033[2J\a\xc2\x9b \xef\xbf\xbf ]]> <&\" ::x 100% ##[y] é"
#define HOSTILE_SHOWN "\\xff\\xc0\\x80\\xed\\xa0\\x80 \\x1b[2J\\x07\\u009b \\uffff"

static int use_one_device(void **state)
{
    const int status = scratch_setup(state);
    unsetenv("GITHUB_WORKSPACE");
    unsetenv("NO_COLOR");
    return status || setenv("FAKE_ICD_DEVICES", "intel-cpu", 1);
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

static const char *build_on_a_terminal(const char *file)
{
    int terminal = -1;
    const pid_t child = forkpty(&terminal, NULL, NULL, NULL);
    assert_true(child >= 0);
    if (!child) {
        setenv("TERM", "xterm", 1);
        execl(CLKILN_EXECUTABLE, "clkiln", "build", "--no-cache", file, (char *)NULL);
        _exit(EXIT_FAILURE);
    }
    const char *all = "";
    char part[4096];
    for (ssize_t size = 0; (size = read(terminal, part, sizeof part)) > 0;)
        all = format("%s%.*s", all, (int)size, part);
    close(terminal);
    waitpid(child, NULL, 0);
    return all;
}

static void a_terminal_gets_colour_and_progress(void **state)
{
    (void)state;
    write_file("a.cl", "#pragma fake sleep 150\n" KERNEL("a"));
    const char *shown = build_on_a_terminal("a.cl");
    assert_contains(shown, "building [                    ] 0/1");
    assert_contains(shown, "\r\033[K\033[1;32mcompiled\033[0m");
    setenv("NO_COLOR", "1", 1);
    assert_contains(build_on_a_terminal("a.cl"), "\r\033[Kcompiled  a.cl  1 kernel, ");
}

static const char *write_hostile_kernel(void)
{
    const char *name = "a\n::warning::,\033\xff<.cl";
    write_file(name, "#pragma fake error " HOSTILE "\n");
    return name;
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
    setenv("GITHUB_WORKSPACE", scratch_path("repo"), 1);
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
    return expect(0, RUN("xmllint", "--xpath", format("string(%s)", expression), "report.xml")).out;
}

static void junit_is_well_formed_and_counts_right(void **state)
{
    (void)state;
    require_program("xmllint");
    write_file("good.cl", KERNEL("a"));
    write_file("crash.cl", "#pragma fake crash\n");
    const test_process run =
        expect(1, CLKILN("build", "--format=junit", "good.cl", write_hostile_kernel(), "crash.cl"));
    assert_contains(xpath(run.out, "concat(//@tests, //@failures, //@errors)"), "311");
    assert_contains(xpath(run.out, "//testcase[2]/@name"), "a\n::warning::,\\x1b\xef\xbf\xbd<.cl");
    assert_contains(xpath(run.out, "//testcase[2]/failure"), "]]> <&\" ::x 100% ##[y] é");
    assert_contains(xpath(run.out, "//testcase[3]/error/@type"), "CLKILN_ERROR_CRASH");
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
        FORMAT_TEST(a_terminal_gets_colour_and_progress),
        FORMAT_TEST(hostile_text_stays_text_on_a_terminal),
        FORMAT_TEST(hostile_text_stays_text_in_json),
        FORMAT_TEST(hostile_text_stays_text_in_annotations),
        FORMAT_TEST(annotations_name_paths_in_the_repository),
        FORMAT_TEST(junit_is_well_formed_and_counts_right),
    };
    use_fake_driver();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
