#include "workers/crashes.h"

#include "os/testing_usage.h"

void check_failed(clkiln_batch *batch, size_t index, clkiln_status status, const char *cause)
{
    const clkiln_report *report = clkiln_batch_wait(batch, index);
    assert_int_equal(report->error.status, status);
    assert_contains(report->error.message, cause);
    assert_null(clkiln_batch_take_program(batch, index));
}

void build_and_crash(void)
{
    clkiln *kiln = OPEN(.jobs = 2, .no_cache = true);
    clkiln_batch *batch = submit(kiln, gpu, REQUESTS(marked("faulty", "crash"), numbered(1)));
    check_failed(batch, 0, CLKILN_ERROR_CRASH, kiln_crash_words);
    assert_int_equal(status_at(batch, 1), CLKILN_OK);
    close_all(batch, kiln);
}

void kill_host_and_wait_for_worker(test_play *play)
{
    write_file("stuck.h", "#pragma fake hang\n");
    const test_process host =
        start_role(play, order_for(CLKILN_REQUEST(.source = "#include \"stuck.h\"\n")));
    WAIT_UNTIL(compiles_of("hang"));
    const int compiler = journal_last("compile", "hang").pid;
    const int supervisor = kiln_parent_of(compiler);
    assert_int_equal(kiln_parent_of(supervisor), host.pid);
    WAIT_UNTIL(file_exists("ready"));
    assert_true(kiln_kill(host.pid));
    assert_int_equal(finish_child(host), KILN_STATUS_KILLED);
    WAIT_UNTIL(kiln_has_ended(compiler) && kiln_has_ended(supervisor));
}
