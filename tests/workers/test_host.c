/* Whatever state the host process is in, its workers are kept and it can end. */
#include "cache/faults.h"
#include "cache/fixture.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

static void a_lack_of_descriptors_turns_workers_off_for_one_build_only(void **state)
{
    (void)state;
    clkiln *kiln = OPEN(.no_cache = true);
    assert_non_null(clkiln_device_facts(kiln, target_of(gpu), NULL));
    unsetenv("FAKE_ICD_JOURNAL");
    struct rlimit before;
    getrlimit(RLIMIT_NOFILE, &before);
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){0, before.rlim_max});
    clkiln_request timed = *numbered(0);
    timed.timeout = 60;
    const outcome starved = build_on(kiln, gpu, &timed);
    setrlimit(RLIMIT_NOFILE, &before);
    assert_int_equal(starved.error.status, CLKILN_OK);
    assert_contains(heard.text, "Too many open files");
    assert_contains(heard.text, "the time-out does not apply");

    start_journal();
    build_on(kiln, gpu, with_flags(numbered(1), CLKILN_ISOLATE));
    assert_int_not_equal(journal_last("compile", "p001").pid, getpid());
    const outcome crashed = build_on(kiln, gpu, with_flags(marked("bad", "crash"), CLKILN_ISOLATE));
    assert_int_equal(crashed.error.status, CLKILN_ERROR_CRASH);
    clkiln_close(kiln);
}

static clkiln *inherited_kiln;
static clkiln_batch *inherited_batch;

static void close_inherited(void)
{
    clkiln_batch_wait_all(inherited_batch);
    clkiln_batch_close(inherited_batch);
    clkiln_close(inherited_kiln);
    _exit(7);
}

static int exit_and_close(const void *unused)
{
    (void)unused;
    alarm(20);
    atexit(close_inherited);
    exit(0);
}

static void a_forked_child_can_close_what_it_inherited(void **state)
{
    (void)state;
    const test_device pocl = open_fake_device("pocl");
    inherited_kiln = open_kiln(NULL);
    const char *entry = entry_path(build_on(inherited_kiln, pocl, numbered(0)).key);
    inherited_batch = submit(inherited_kiln, gpu, REQUESTS(marked("slow", "wait go")));
    WAIT_UNTIL(compiles_of("slow"));
    assert_int_equal(finish_child(start_child(exit_and_close, NULL)), 7);

    write_file("go", "");
    assert_int_equal(status_at(inherited_batch, 0), CLKILN_OK);
    WAIT_UNTIL(file_exists(entry));
    close_all(inherited_batch, inherited_kiln);
    close_device(pocl);
}

/* Prints to the closed streams while the batch runs, as a host that does not know would. */
static int build_without_streams(const void *is_cache_off)
{
    for (int standard = 0; standard <= STDERR_FILENO; standard++)
        close(standard);
    unsetenv("FAKE_ICD_JOURNAL");
    clkiln *kiln = OPEN(.no_cache = is_cache_off != NULL, .jobs = 1);
    clkiln_batch *batch = clkiln_batch_open(kiln, NULL, NULL, NULL);
    const clkiln_file header = {.name = "a.h",
                                .text = "#pragma fake touch started\n"
                                        "#pragma fake wait go\n"};
    clkiln_batch_add(
        batch, target_of(gpu),
        CLKILN_REQUEST(.source = "#include \"a.h\"\n", .files = &header, .file_count = 1));
    while (access("started", F_OK) != 0)
        usleep(1000);
    int taken = 0;
    for (int standard = 0; standard <= STDERR_FILENO; standard++)
        taken += fcntl(standard, F_GETFD) >= 0 || write(standard, "noise", 5) >= 0;
    rename("started", "go");
    const clkiln_status status = clkiln_batch_wait_all(batch);
    unlink("go");
    return taken ? 100 + taken : (int)status;
}

static void no_descriptor_takes_the_place_of_a_closed_stream(void **state)
{
    (void)state;
    assert_int_equal(finish_child(start_child(build_without_streams, "off")), CLKILN_OK);
    assert_int_equal(finish_child(start_child(build_without_streams, NULL)), CLKILN_OK);
}

static void a_wait_for_a_stopped_process_counts_towards_the_time_out(void **state)
{
    (void)state;
    const clkiln_request *request = marked("shared", "wait go");
    const pid_t holder = start_child(build_in_child, request);
    WAIT_UNTIL(compiles_of("shared"));
    kill(holder, SIGSTOP);
    write_file("go", "");
    clkiln *kiln = OPEN(.timeout = 0.2);
    const outcome waited = build_on(kiln, gpu, request);
    clkiln_close(kiln);
    kill(holder, SIGCONT);
    assert_int_equal(finish_child(holder), CHILD_COMPILED);
    assert_int_equal(waited.error.status, CLKILN_ERROR_TIMEOUT);
    assert_contains(waited.error.message, "waiting for another build");
}

static void the_warm_variable_only_warns_of_what_it_cannot_store(void **state)
{
    (void)state;
    setenv("CLKILN_WARM", "1", 1);
    static const char *const options[] = {"-g", "-Wf,-Isystem"};
    for (size_t i = 0; i < COUNT(options); i++) {
        clkiln_request request = *numbered(i);
        request.options = options[i];
        assert_int_equal(run(&request).error.status, CLKILN_OK);
        assert_warnings(i + 1);
        assert_contains(heard.text, format("%s cannot be warmed", request.name));
        assert_int_equal(run(with_flags(&request, CLKILN_WARM)).error.status, CLKILN_ERROR_CACHE);
    }
    write_file("no-folder", "");
    setenv("CLKILN_CACHE_DIR", "no-folder/cache", 1);
    assert_int_equal(run(numbered(9)).error.status, CLKILN_OK);
    assert_contains(heard.text, "p009 cannot be warmed");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FAKE_TEST(a_lack_of_descriptors_turns_workers_off_for_one_build_only),
        FAKE_TEST(a_forked_child_can_close_what_it_inherited),
        FAKE_TEST(no_descriptor_takes_the_place_of_a_closed_stream),
        FAKE_TEST(a_wait_for_a_stopped_process_counts_towards_the_time_out),
        FAKE_TEST(the_warm_variable_only_warns_of_what_it_cannot_store),
    };
    use_fake_driver();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
