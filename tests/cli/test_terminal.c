/* The command on a terminal, asked to stop, and with nobody to take its output. */
#include "harness.h"

#include "os/clock.h"
#include "os/environment.h"
#include "os/testing_console.h"

/* Takes `out` over. Standard error is collected as usual. */
static test_process start_with_output(kiln_descriptor out, const char *const *argv)
{
    test_process process = {.streams = {0, kiln_open_temporary(), kiln_open_temporary()}};
    const kiln_descriptor streams[] = {0, out, process.streams[2]};
    assert_true(kiln_child_start(&process.child, argv, kiln_all_variables(), streams));
    kiln_close(out);
    return process;
}
#define START_WITH_OUTPUT(out, ...)                                                                \
    start_with_output((out), (const char *const[]){CLKILN_EXECUTABLE, __VA_ARGS__, NULL})

static void await_compile(void)
{
    for (int i = 0; i < 6000 && !kiln_remove_path("started"); i++)
        kiln_sleep(0.01);
}

/* The compile lasts until the file "finish" exists. */
static const char *waiting_kernel(void)
{
    write_file("a.h", "\n");
    return format("#include \"a.h\"\n#pragma fake touch %s\n#pragma fake wait %s\n" KERNEL("a"),
                  scratch_path("started"), scratch_path("finish"));
}

static const char *read_to_end(kiln_descriptor screen)
{
    const char *all = "";
    char part[4096];
    for (ptrdiff_t size = 0; (size = kiln_read_some(screen, part, sizeof part)) > 0;)
        all = format("%s%.*s", all, (int)size, part);
    kiln_close(screen);
    return all;
}

static const char *build_on_a_terminal(const char *file)
{
    write_file(file, waiting_kernel());
    kiln_remove_path("finish");
    set_variable("TERM", "xterm");
    kiln_terminal terminal;
    assert_true(kiln_terminal_open(&terminal));
    const char *const argv[] = {CLKILN_EXECUTABLE, "build", "--no-cache", file, NULL};
    const kiln_descriptor streams[] = {0, terminal.stream, terminal.stream};
    kiln_child child;
    assert_true(kiln_child_start(&child, argv, kiln_all_variables(), streams));
    await_compile();
    const bool obeys_escapes = kiln_terminal_obeys_escapes(&terminal);
    kiln_sleep(0.15);
    write_file("finish", "");
    const int status = kiln_child_wait(child);
    const char *shown = read_to_end(kiln_terminal_close(&terminal));
    assert_int_equal(status, 0);
    assert_true(obeys_escapes);
    return shown;
}

/* A Windows console hides the cursor around each write, and erases to show a blank. */
static const char *without_cursor_work(const char *shown)
{
    static const char *const swaps[][2] = {
        {"\033[?25l", ""}, {"\033[?25h", ""}, {"\033[K\033[1C", " "}};
    for (size_t i = 0; i < COUNT(swaps); i++)
        for (const char *at; (at = strstr(shown, swaps[i][0]));)
            shown =
                format("%.*s%s%s", (int)(at - shown), shown, swaps[i][1], at + strlen(swaps[i][0]));
    return shown;
}

static void a_terminal_gets_colour_and_progress(void **state)
{
    (void)state;
    set_variable("FAKE_ICD_DEVICES", "intel-cpu");
    unset_variable("NO_COLOR");
    const char *shown = without_cursor_work(build_on_a_terminal("é.cl"));
    assert_contains(shown, "building [");
    assert_contains(shown, "é.cl");
    assert_contains(shown, "32m");
    set_variable("NO_COLOR", "1");
    const char *plain = without_cursor_work(build_on_a_terminal("a.cl"));
    assert_contains(plain, "compiled");
    assert_lacks(plain, "32m");
    if (kiln_terminal_shows_bytes) {
        assert_contains(shown, "building [                    ] 0/1");
        assert_contains(shown, "\r\033[K\033[1;32mcompiled\033[0m");
        assert_contains(plain, "\r\033[Kcompiled  a.cl  1 kernel, ");
    }
}

static void an_interrupt_cleans_up_and_still_prints_json(void **state)
{
    (void)state;
    write_file("a.cl", waiting_kernel());
    for (const kiln_stop_request *request = kiln_stop_requests; request->status; request++) {
        kiln_terminal terminal;
        assert_true(kiln_terminal_open(&terminal));
        const test_process started = START(CLKILN_EXECUTABLE, "build", "--json", "a.cl");
        await_compile();
        assert_true(kiln_request_stop(started.child, *request));
        const test_process ended = finish_program(started);
        kiln_close(kiln_terminal_close(&terminal));
        assert_at(json_output(expect(request->status, ended)), "status", "CLKILN_ERROR_CANCELLED");
        assert_no_temporary_files();
    }
}

static void a_reader_that_leaves_ends_the_run_cleanly(void **state)
{
    (void)state;
    write_file("a.cl", waiting_kernel());
    write_file("b.cl", format("#pragma fake wait %s\n", scratch_path("left")));
    kiln_descriptor pipe[2];
    assert_true(kiln_open_pipe(pipe));
    const test_process started = START_WITH_OUTPUT(pipe[1], "build", "-j2", "a.cl", "b.cl");
    await_compile();
    kiln_close(pipe[0]);
    write_file("left", "");
    assert_string_equal(expect(kiln_broken_pipe_status, finish_program(started)).err, "");
    assert_no_temporary_files();
}

static void output_that_cannot_be_written_is_a_failure(void **state)
{
    (void)state;
    write_file("log", "");
    const test_process started = START_WITH_OUTPUT(kiln_open_to_read("log"), "cache", "stats");
    assert_contains(expect(1, finish_program(started)).err, "cannot write to standard output");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_terminal_gets_colour_and_progress),
        TEST(an_interrupt_cleans_up_and_still_prints_json),
        TEST(a_reader_that_leaves_ends_the_run_cleanly),
        TEST(output_that_cannot_be_written_is_a_failure),
    };
    use_fake_driver();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
