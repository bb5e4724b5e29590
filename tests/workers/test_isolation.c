/* A compiler cannot harm its host, and a worker neither disturbs nor outlives it. */
#include "cache/fixture.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static void check_failed(clkiln_batch *batch, size_t index, clkiln_status status, const char *cause)
{
    const clkiln_report *report = clkiln_batch_wait(batch, index);
    assert_int_equal(report->error.status, status);
    assert_contains(report->error.message, cause);
    assert_null(clkiln_batch_take_program(batch, index));
}

static void a_crash_fails_its_program_and_the_rest_build(void **state)
{
    (void)state;
    clkiln *kiln = OPEN(.jobs = 1);
    clkiln_batch *batch =
        submit(kiln, gpu,
               REQUESTS(numbered(0), marked("faulty", "crash"), numbered(2),
                        marked("quitter", "exit 0"), marked("talker", "nonsense"), numbered(5)));
    assert_int_equal(clkiln_batch_wait_all(batch), CLKILN_ERROR_CRASH);
    check_failed(batch, 1, CLKILN_ERROR_CRASH, "Segmentation fault");
    check_failed(batch, 3, CLKILN_ERROR_CRASH, "exited with status 0");
    check_failed(batch, 4, CLKILN_ERROR_CRASH, "Aborted");
    /* The driver aborts over an action that it does not know, after saying so on stderr. */
    assert_contains(clkiln_batch_wait(batch, 4)->log, "no such action");
    close_all(batch, kiln);
    assert_contains(heard.text, "faulty: the compiler crashed");
    assert_int_equal(maintain(CLKILN_CACHE_STATS).programs, 3);
    assert_string_equal(leftovers(), "");
}

static void an_isolated_crash_leaves_nothing_for_the_next_run(void **state)
{
    (void)state;
    write_file("header.h", "");
    const clkiln_request *request =
        CLKILN_REQUEST(.source = "#include \"header.h\"\n", .flags = CLKILN_ISOLATE);
    static const char *const moments[] = {"FAKE_ICD_ON_COMPILE", "FAKE_ICD_ON_BINARY"};
    for (size_t i = 0; i < COUNT(moments); i++) {
        setenv(moments[i], "crash", 1);
        assert_int_equal(run(request).error.status, CLKILN_ERROR_CRASH);
        unsetenv(moments[i]);
        assert_no_temporary_files();
        assert_string_equal(leftovers(), "");
    }
    assert_compiled(run(request), "first build");
}

static void a_killed_supervisor_takes_its_compiler_along(void **state)
{
    (void)state;
    clkiln *kiln = OPEN(.jobs = 1);
    clkiln_batch *batch = submit(kiln, gpu, REQUESTS(marked("stuck", "hang"), numbered(1)));
    WAIT_UNTIL(compiles_of("stuck"));
    const pid_t compiler = journal_last("compile", "stuck").pid;
    kill(parent_of(compiler), SIGKILL);
    check_failed(batch, 0, CLKILN_ERROR_CRASH, "its worker went away");
    assert_int_equal(status_at(batch, 1), CLKILN_OK);
    WAIT_UNTIL(has_ended(compiler));
    close_all(batch, kiln);
}

static void a_time_out_fails_its_program_and_the_rest_build(void **state)
{
    (void)state;
    clkiln *kiln = OPEN(.jobs = 1, .timeout = 1000);
    clkiln_request stuck = *marked("stuck", "hang");
    stuck.timeout = 0.05;
    clkiln_batch *batch = submit(kiln, gpu, REQUESTS(&stuck, marked("slow", "sleep 100")));
    check_failed(batch, 0, CLKILN_ERROR_TIMEOUT, "timed out: it took more than 0.05 s");
    assert_int_equal(status_at(batch, 1), CLKILN_OK);
    close_all(batch, kiln);
    assert_string_equal(leftovers(), "");
}

static void a_time_out_isolates_a_single_build_and_the_variable_wins(void **state)
{
    (void)state;
    clkiln *kiln = OPEN(.timeout = 0.05);
    assert_int_equal(build_on(kiln, gpu, marked("stuck", "hang")).error.status,
                     CLKILN_ERROR_TIMEOUT);
    assert_false(has_children());
    clkiln_close(kiln);
    clkiln_request patient = *marked("stuck", "hang");
    patient.timeout = 1000;
    setenv("CLKILN_TIMEOUT", "0.02", 1);
    assert_contains(run(&patient).error.message, "0.02 s");
}

/* With a second process that inherits its descriptors, the socket does not close when it dies. */
static int host_a_stuck_compile(const void *forks)
{
    clkiln *kiln = open_kiln(NULL);
    submit(kiln, gpu, REQUESTS(CLKILN_REQUEST(.source = "#include \"stuck.h\"\n")));
    WAIT_UNTIL(compiles_of("hang"));
    if (forks && fork() == 0) {
        WAIT_UNTIL(file_exists("done"));
        _exit(0);
    }
    return raise(SIGKILL);
}

static void kill_host_and_wait_for_worker(const void *forks)
{
    write_file("stuck.h", "#pragma fake hang\n");
    /* Orphans come to this process, so it can tell when all of them have ended. */
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    assert_int_equal(finish_child(start_child(host_a_stuck_compile, forks)), 128 + SIGKILL);
    const pid_t compiler = journal_last("compile", "hang").pid;
    WAIT_UNTIL(has_ended(compiler));
    write_file("done", "");
    WAIT_UNTIL(waitpid(-1, NULL, WNOHANG) < 0);
    prctl(PR_SET_CHILD_SUBREAPER, 0);
}

static void no_worker_outlives_a_killed_host_and_the_next_run_sweeps(void **state)
{
    (void)state;
    kill_host_and_wait_for_worker(NULL);
    assert_contains(list_tree(getenv("TMPDIR")), "clkiln-stage-");
    assert_contains(leftovers(), ".lock");
    run(numbered(0));
    assert_no_temporary_files();
    assert_string_equal(leftovers(), "");
}

static void no_worker_outlives_a_host_that_has_forked(void **state)
{
    (void)state;
    kill_host_and_wait_for_worker("forks");
}

static void a_sweep_spares_the_files_of_a_living_run(void **state)
{
    (void)state;
    write_file("slow.h", "#pragma fake wait go\n");
    clkiln *kiln = open_kiln(NULL);
    clkiln_batch *batch =
        submit(kiln, gpu, REQUESTS(CLKILN_REQUEST(.source = "#include \"slow.h\"\n")));
    WAIT_UNTIL(compiles_of("wait go"));
    const char *staged = list_tree(getenv("TMPDIR"));
    assert_contains(staged, "clkiln-stage-");
    run(numbered(0));
    assert_string_equal(list_tree(getenv("TMPDIR")), staged);
    write_file("go", "");
    assert_int_equal(clkiln_batch_wait_all(batch), CLKILN_OK);
    close_all(batch, kiln);
}

static void build_and_crash(void)
{
    clkiln *kiln = OPEN(.jobs = 2, .no_cache = true);
    clkiln_batch *batch = submit(kiln, gpu, REQUESTS(marked("faulty", "crash"), numbered(1)));
    check_failed(batch, 0, CLKILN_ERROR_CRASH, "Segmentation fault");
    assert_int_equal(status_at(batch, 1), CLKILN_OK);
    close_all(batch, kiln);
}

static void reap_all(int number)
{
    (void)number;
    while (waitpid(-1, NULL, WNOHANG) > 0)
        continue;
}

/* Blocked, ignored and caught signals, as the kernel lists them, and the open descriptors. */
static const char *host_state(void)
{
    const char *blocked = strstr(read_file("/proc/thread-self/status", NULL), "SigBlk");
    return format("%.*s%s", (int)(strstr(blocked, "CapInh") - blocked), blocked,
                  list_tree("/proc/self/fd"));
}

static void any_sigchld_setting_works_and_stays(void **state)
{
    (void)state;
    void (*const settings[])(int) = {SIG_IGN, reap_all, SIG_DFL};
    /* The C library sets up signals of its own with the first thread. */
    build_and_crash();
    for (size_t i = 0; i < COUNT(settings); i++) {
        sigaction(SIGCHLD, &(struct sigaction){.sa_handler = settings[i]}, NULL);
        const char *before = host_state();
        build_and_crash();
        assert_string_equal(host_state(), before);
        struct sigaction after;
        sigaction(SIGCHLD, NULL, &after);
        assert_true(after.sa_handler == settings[i]);
    }
}

static int exit_with_42(const void *unused)
{
    (void)unused;
    return 42;
}

static void the_hosts_other_children_stay_its_own(void **state)
{
    (void)state;
    const pid_t child = start_child(exit_with_42, NULL);
    WAIT_UNTIL(has_ended(child));
    build_and_crash();
    assert_int_equal(finish_child(child), 42);
}

static void a_worker_inherits_no_descriptor_or_blocked_signal(void **state)
{
    (void)state;
    int ends[2];
    assert_int_equal(pipe2(ends, O_NONBLOCK), 0);
    clkiln *kiln = open_kiln(NULL);
    clkiln_batch *batch = submit(kiln, gpu, REQUESTS(marked("stuck", "hang")));
    WAIT_UNTIL(compiles_of("stuck"));
    close(ends[1]);
    char byte = 0;
    assert_int_equal(read(ends[0], &byte, 1), 0);
    close(ends[0]);
    const pid_t compiler = journal_last("compile", "stuck").pid;
    assert_int_not_equal(getpgid(compiler), getpgrp());
    kill(compiler, SIGTERM);
    check_failed(batch, 0, CLKILN_ERROR_CRASH, "Terminated");
    close_all(batch, kiln);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FAKE_TEST(a_crash_fails_its_program_and_the_rest_build),
        FAKE_TEST(an_isolated_crash_leaves_nothing_for_the_next_run),
        FAKE_TEST(a_killed_supervisor_takes_its_compiler_along),
        FAKE_TEST(a_time_out_fails_its_program_and_the_rest_build),
        FAKE_TEST(a_time_out_isolates_a_single_build_and_the_variable_wins),
        FAKE_TEST(no_worker_outlives_a_killed_host_and_the_next_run_sweeps),
        FAKE_TEST(no_worker_outlives_a_host_that_has_forked),
        FAKE_TEST(a_sweep_spares_the_files_of_a_living_run),
        FAKE_TEST(any_sigchld_setting_works_and_stays),
        FAKE_TEST(the_hosts_other_children_stay_its_own),
        FAKE_TEST(a_worker_inherits_no_descriptor_or_blocked_signal),
    };
    use_fake_driver();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
