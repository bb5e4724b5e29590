/* Workers of a host that has handles to inherit, no standard streams, or a job of its own. */
#include "cache/faults.h"
#include "cache/fixture.h"

#include "executor/pool.h"
#include "os/windows/wide.h"
#include "workers/crashes.h"

static void a_worker_inherits_no_handle(void **state)
{
    (void)state;
    HANDLE ends[2];
    SECURITY_ATTRIBUTES inherited = {.nLength = sizeof inherited, .bInheritHandle = TRUE};
    assert_true(CreatePipe(&ends[0], &ends[1], &inherited, 0));
    clkiln *kiln = open_kiln(NULL);
    clkiln_batch *batch = submit(kiln, gpu, REQUESTS(marked("stuck", "hang")));
    WAIT_UNTIL(compiles_of("stuck"));
    CloseHandle(ends[1]);
    assert_false(PeekNamedPipe(ends[0], NULL, 0, NULL, NULL, NULL));
    const bool has_no_writer = GetLastError() == ERROR_BROKEN_PIPE;
    assert_true(has_no_writer);
    CloseHandle(ends[0]);
    close_all(batch, kiln);
}

/* Wine's GetProcessHandleCount() says 0. Handles are small multiples of four. */
static size_t count_handles(void)
{
    size_t count = 0;
    for (kiln_descriptor number = 4; number < 4096; number += 4)
        count += GetHandleInformation(kiln_handle_of(number), &(DWORD){0}) != 0;
    return count;
}

static void workers_leave_the_host_no_handle_and_its_error_mode(void **state)
{
    (void)state;
    /* The system opens handles of its own with the first thread and the first child. */
    build_and_crash();
    const UINT mode = SetErrorMode(0);
    const size_t before = count_handles();
    build_and_crash();
    run(with_flags(numbered(2), CLKILN_ISOLATE));
    run(numbered(2));
    assert_int_equal(count_handles(), before);
    assert_int_equal(SetErrorMode(mode), 0);
}

/* Returns 0 if a worker builds one program, and another's crash is told with its output. */
static int use_workers(void)
{
    const outcome built = run(with_flags(numbered(1), CLKILN_ISOLATE));
    if (built.error.status || journal_last("compile", "p001").pid == kiln_process_id())
        return 1;
    const outcome crashed = run(with_flags(marked("talker", "nonsense"), CLKILN_ISOLATE));
    return crashed.error.status == CLKILN_ERROR_CRASH && strstr(crashed.log, "no such action") ? 0
                                                                                               : 2;
}

/* As a program with windows has it. */
static int host_without_streams(const char *model)
{
    static const DWORD streams[] = {STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, STD_ERROR_HANDLE};
    FreeConsole();
    for (size_t i = 0; i < COUNT(streams); i++)
        SetStdHandle(streams[i], NULL);
    gpu = open_fake_device(model);
    return use_workers();
}

static void a_host_needs_no_console_or_standard_streams(void **state)
{
    (void)state;
    assert_int_equal(finish_child(start_role(host_without_streams, "amd")), 0);
}

/* As under a scheduler: nothing may break away from this job. */
static int host_in_a_job(const char *model)
{
    gpu = open_fake_device(model);
    return AssignProcessToJobObject(CreateJobObjectW(NULL, NULL), GetCurrentProcess())
               ? use_workers()
               : 3;
}

static void a_host_may_be_in_a_job(void **state)
{
    (void)state;
    assert_int_equal(finish_child(start_role(host_in_a_job, "amd")), 0);
}

static void a_strangers_worker_serves_only_that_strangers_program(void **state)
{
    (void)state;
    const char *app = scratch_path("shared/app.exe");
    const char *planted = scratch_path("shared/clkiln-worker.exe");
    write_file(planted, "");
    faults.is_another_user = true;
    kiln_arena arena = {0};
    const char *found = kiln_worker_find(&arena, app);
    assert_true(!found || strcmp(found, planted) != 0);
    write_file(app, "");
    assert_string_equal(kiln_worker_find(&arena, app), planted);
    kiln_arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FAKE_TEST(a_worker_inherits_no_handle),
        FAKE_TEST(workers_leave_the_host_no_handle_and_its_error_mode),
        FAKE_TEST(a_host_needs_no_console_or_standard_streams),
        FAKE_TEST(a_host_may_be_in_a_job),
        FAKE_TEST(a_strangers_worker_serves_only_that_strangers_program),
    };
    OFFER_ROLES(ROLE(host_in_a_job), ROLE(host_without_streams));
    use_fake_driver();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
