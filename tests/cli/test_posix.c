/* What only POSIX has: descriptors that are given out again, /dev, and a shell's quoting. */
#include "harness.h"

static void closed_streams_are_not_given_to_other_files(void **state)
{
    (void)state;
    write_file("a.cl", KERNEL("a"));
    set_variable("FAKE_ICD_ON_CONTEXT", "open driver-file");
    const test_process run =
        expect(1, RUN("sh", "-c", "\"$0\" build -j0 a.cl >&-", CLKILN_EXECUTABLE));
    assert_contains(run.err, "cannot write to standard output");
    assert_string_equal(read_file("driver-file", NULL), "");

    remove_file("driver-file");
    expect(0, RUN("sh", "-c", "CLKILN_VERBOSE=1 \"$0\" build -j0 a.cl 2>&-", CLKILN_EXECUTABLE));
    assert_string_equal(read_file("driver-file", NULL), "");
    write_file("b.cl", "#include \"missing.h\"\n");
    expect(0, RUN("sh", "-c", "\"$0\" embed b.cl -o t.c <&- >&- 2>&-", CLKILN_EXECUTABLE));
    assert_string_equal(read_file("t.c", NULL), CLKILN("embed", "b.cl", "-o-").out);
    expect(2, RUN("sh", "-c", "\"$0\" embed b.cl -o /dev/stdout >&-", CLKILN_EXECUTABLE));
}

static void ninja_reads_the_depfile(void **state)
{
    (void)state;
    write_file("my #1 $k:/a.cl", "#include \"b c.h\"\n");
    write_file("my #1 $k:/b c.h", "int b;\n");
    write_file("build.ninja",
               "rule embed\n  depfile = t.d\n  command = '" CLKILN_EXECUTABLE
               "' embed --root my* a.cl -o $out --depfile t.d\nbuild t$ t.c: embed\n");
    expect(0, RUN("ninja"));
    assert_contains(read_file("t.d", NULL), "/my\\ \\#1\\ $$k\\:/b\\ c.h");
    assert_contains(expect(0, RUN("ninja")).out, "no work to do");
    write_file("my #1 $k:/b c.h", "int edited;\n");
    expect(0, RUN("touch", "-d", "tomorrow", "my #1 $k:/b c.h"));
    expect(0, RUN("ninja"));
    assert_contains(read_file("t t.c", NULL), "int edited;");
}

static void a_report_on_a_standard_stream_follows_the_commands_output(void **state)
{
    (void)state;
    expect(0, RUN("sh", "-c", "\"$0\" run --report=/dev/stdout -- echo first >log",
                  CLKILN_EXECUTABLE));
    assert_contains(read_file("log", NULL), "first\n{\n  \"ok\": true");
}

static void a_full_disk_under_the_output_is_a_failure(void **state)
{
    (void)state;
    const test_process run = RUN("sh", "-c", "\"$0\" cache stats >/dev/full", CLKILN_EXECUTABLE);
    assert_contains(expect(1, run).err, "cannot write to standard output");
}

static void warming_names_what_a_signal_left_unfinished(void **state)
{
    (void)state;
    set_variable("FAKE_ICD_DEVICES", "pocl");
    const test_process run = CLKILN("run", "--warm", "--", APPLICATION, "plain", "killed");
    assert_contains(expect(KILN_STATUS_KILLED, run).err, "last: its process did not end normally");
    assert_lacks(run.err, "plain:");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(closed_streams_are_not_given_to_other_files),
        TEST(ninja_reads_the_depfile),
        TEST(a_report_on_a_standard_stream_follows_the_commands_output),
        TEST(a_full_disk_under_the_output_is_a_failure),
        TEST(warming_names_what_a_signal_left_unfinished),
    };
    use_fake_driver();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
