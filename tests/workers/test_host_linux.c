/* Workers of a host that forks, handles signals, or is short of descriptors. */
#include "cache/fixture.h"

#include "workers/crashes.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static void a_lack_of_descriptors_turns_workers_off_for_one_build_only(void **state)
{
    (void)state;
    clkiln *kiln = OPEN(.no_cache = true);
    assert_non_null(clkiln_device_facts(kiln, target_of(gpu), NULL));
    unset_variable("FAKE_ICD_JOURNAL");
    struct rlimit before;
    getrlimit(RLIMIT_NOFILE, &before);
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){0, before.rlim_max});
    clkiln_request timed = *numbered(0);
    timed.timeout = 60;
    const outcome starved = build_on(kiln, gpu, &timed);
    setrlimit(RLIMIT_NOFILE, &before);
    assert_int_equal(starved.error.status, CLKILN_OK);
    assert_contains(heard.text, strerror(EMFILE));
    assert_contains(heard.text, "the time-out does not apply");

    start_journal();
    build_on(kiln, gpu, with_flags(numbered(1), CLKILN_ISOLATE));
    assert_int_not_equal(journal_last("compile", "p001").pid, kiln_process_id());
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

static int fork_and_exit(void)
{
    fflush(NULL);
    const pid_t child = fork();
    if (child == 0) {
        alarm(20);
        atexit(close_inherited);
        exit(0);
    }
    return kiln_child_wait((kiln_child){.id = child});
}

static void a_forked_child_can_close_what_it_inherited(void **state)
{
    (void)state;
    const test_device pocl = open_fake_device("pocl");
    inherited_kiln = open_kiln(NULL);
    const char *entry = entry_path(build_on(inherited_kiln, pocl, numbered(0)).key);
    inherited_batch = submit(inherited_kiln, gpu, REQUESTS(marked("slow", "wait go")));
    WAIT_UNTIL(compiles_of("slow"));
    assert_int_equal(fork_and_exit(), 7);

    write_file("go", "");
    assert_int_equal(status_at(inherited_batch, 0), CLKILN_OK);
    WAIT_UNTIL(file_exists(entry));
    close_all(inherited_batch, inherited_kiln);
    close_device(pocl);
}

/* Prints to the closed streams while the batch runs, as a host that does not know would. */
static int build_without_streams(const char *cache)
{
    gpu = open_fake_device("amd");
    for (int standard = 0; standard <= STDERR_FILENO; standard++)
        close(standard);
    unset_variable("FAKE_ICD_JOURNAL");
    clkiln *kiln = OPEN(.no_cache = strcmp(cache, "off") == 0, .jobs = 1);
    clkiln_batch *batch = clkiln_batch_open(kiln, NULL, NULL, NULL);
    const clkiln_file header = {.name = "a.h",
                                .text = "#pragma fake touch started\n"
                                        "#pragma fake wait go\n"};
    clkiln_batch_add(
        batch, target_of(gpu),
        CLKILN_REQUEST(.source = "#include \"a.h\"\n", .files = &header, .file_count = 1));
    while (access("started", F_OK) != 0)
        kiln_sleep(0.001);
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
    assert_int_equal(finish_child(start_role(build_without_streams, "off")), CLKILN_OK);
    assert_int_equal(finish_child(start_role(build_without_streams, "on")), CLKILN_OK);
}

/* With a second process that inherits its descriptors, the socket does not close when it dies. */
static int host_and_fork(const char *order)
{
    const clkiln_request *request = take_order(order);
    clkiln_batch *batch = submit(open_kiln(NULL), gpu, REQUESTS(request));
    WAIT_UNTIL(compiles_of("hang"));
    const pid_t heir = fork();
    if (heir == 0) {
        sleep(300);
        _exit(0);
    }
    write_file("heir", format("%d", heir));
    rename_file("heir", "ready");
    return (int)clkiln_batch_wait_all(batch);
}

static void no_worker_outlives_a_host_that_has_forked(void **state)
{
    (void)state;
    kill_host_and_wait_for_worker(host_and_fork);
    assert_true(kiln_kill((int)strtol(read_file("ready", NULL), NULL, 10)));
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
    const int compiler = journal_last("compile", "stuck").pid;
    assert_int_not_equal(getpgid(compiler), getpgrp());
    kill(compiler, SIGTERM);
    check_failed(batch, 0, CLKILN_ERROR_CRASH, "Terminated");
    close_all(batch, kiln);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FAKE_TEST(a_lack_of_descriptors_turns_workers_off_for_one_build_only),
        FAKE_TEST(a_forked_child_can_close_what_it_inherited),
        FAKE_TEST(no_descriptor_takes_the_place_of_a_closed_stream),
        FAKE_TEST(no_worker_outlives_a_host_that_has_forked),
        FAKE_TEST(any_sigchld_setting_works_and_stays),
        FAKE_TEST(a_worker_inherits_no_descriptor_or_blocked_signal),
    };
    OFFER_ROLES(ROLE(build_without_streams), ROLE(host_and_fork));
    use_fake_driver();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
