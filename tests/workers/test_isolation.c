/* A compiler cannot harm its host, and a worker neither disturbs nor outlives it. */
#include "cache/fixture.h"

#include "os/testing_usage.h"
#include "workers/crashes.h"

static void a_crash_fails_its_program_and_the_rest_build(void **state)
{
    (void)state;
    clkiln *kiln = OPEN(.jobs = 1);
    clkiln_batch *batch =
        submit(kiln, gpu,
               REQUESTS(numbered(0), marked("faulty", "crash"), numbered(2),
                        marked("quitter", "exit 0"), marked("talker", "nonsense"), numbered(5)));
    assert_int_equal(clkiln_batch_wait_all(batch), CLKILN_ERROR_CRASH);
    check_failed(batch, 1, CLKILN_ERROR_CRASH, kiln_crash_words);
    check_failed(batch, 3, CLKILN_ERROR_CRASH, "exited with status 0");
    check_failed(batch, 4, CLKILN_ERROR_CRASH, kiln_abort_words);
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
        set_variable(moments[i], "crash");
        assert_int_equal(run(request).error.status, CLKILN_ERROR_CRASH);
        unset_variable(moments[i]);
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
    const int compiler = journal_last("compile", "stuck").pid;
    assert_true(kiln_kill(kiln_parent_of(compiler)));
    check_failed(batch, 0, CLKILN_ERROR_CRASH, "its worker went away");
    assert_int_equal(status_at(batch, 1), CLKILN_OK);
    WAIT_UNTIL(kiln_has_ended(compiler));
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
    set_variable("CLKILN_TIMEOUT", "0.02");
    assert_contains(run(&patient).error.message, "0.02 s");
}

static int host_a_stuck_compile(const char *order)
{
    const clkiln_request *request = take_order(order);
    clkiln_batch *batch = submit(open_kiln(NULL), gpu, REQUESTS(request));
    write_file("ready", "");
    return (int)clkiln_batch_wait_all(batch);
}

static void no_worker_outlives_a_killed_host_and_the_next_run_sweeps(void **state)
{
    (void)state;
    kill_host_and_wait_for_worker(host_a_stuck_compile);
    assert_contains(list_tree(temporary_folder()), "clkiln-stage-");
    assert_contains(leftovers(), ".lock");
    run(numbered(0));
    assert_no_temporary_files();
    assert_string_equal(leftovers(), "");
}

static void a_sweep_spares_the_files_of_a_living_run(void **state)
{
    (void)state;
    write_file("slow.h", "#pragma fake wait go\n");
    clkiln *kiln = open_kiln(NULL);
    clkiln_batch *batch =
        submit(kiln, gpu, REQUESTS(CLKILN_REQUEST(.source = "#include \"slow.h\"\n")));
    WAIT_UNTIL(compiles_of("wait go"));
    const char *staged = list_tree(temporary_folder());
    assert_contains(staged, "clkiln-stage-");
    run(numbered(0));
    assert_string_equal(list_tree(temporary_folder()), staged);
    write_file("go", "");
    assert_int_equal(clkiln_batch_wait_all(batch), CLKILN_OK);
    close_all(batch, kiln);
}

static int exit_with_42(const char *unused)
{
    (void)unused;
    return 42;
}

static void the_hosts_other_children_stay_its_own(void **state)
{
    (void)state;
    const test_process child = start_role(exit_with_42, "");
    WAIT_UNTIL(kiln_has_ended(child.pid));
    build_and_crash();
    assert_int_equal(finish_child(child), 42);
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
        FAKE_TEST(a_sweep_spares_the_files_of_a_living_run),
        FAKE_TEST(the_hosts_other_children_stay_its_own),
    };
    OFFER_ROLES(ROLE(exit_with_42), ROLE(host_a_stuck_compile));
    use_fake_driver();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
