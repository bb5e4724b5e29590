/* The batch API. */
#include "cache/fixture.h"

static void submitting_returns_at_once_and_compiles_overlap(void **state)
{
    (void)state;
    clkiln *kiln = OPEN(.jobs = 3);
    clkiln_batch *batch = clkiln_batch_open(kiln, NULL, NULL, NULL);
    const clkiln_request *requests[5];
    for (size_t i = 0; i < COUNT(requests); i++) {
        requests[i] = marked(format("gated%zu", i), format("wait go%zu", i));
        assert_int_equal(clkiln_batch_add(batch, target_of(gpu), requests[i]), i);
    }
    WAIT_UNTIL(compiles_of("gated") == 3);
    write_file("go2", "");
    assert_int_equal(clkiln_batch_wait(batch, 2)->error.status, CLKILN_OK);
    for (size_t i = 0; i < COUNT(requests); i++)
        write_file(format("go%zu", i), "");
    assert_int_equal(clkiln_batch_wait_all(batch), CLKILN_OK);
    for (size_t i = 0; i < COUNT(requests); i++) {
        cl_program program = clkiln_batch_take_program(batch, i);
        assert_true(is_made_from(program, requests[i]));
        assert_null(clkiln_batch_take_program(batch, i));
        assert_int_not_equal(journal_last("compile", requests[i]->name).pid, kiln_process_id());
        clReleaseProgram(program);
    }
    assert_null(clkiln_batch_wait(batch, COUNT(requests)));
    assert_null(clkiln_batch_take_program(batch, CLKILN_NO_INDEX));
    close_all(batch, kiln);
    assert_int_equal(compiles_of(""), COUNT(requests));
}

static void hits_start_no_worker(void **state)
{
    (void)state;
    run(numbered(0));
    clkiln *kiln = open_kiln(NULL);
    clkiln_batch *batch = submit(kiln, gpu, REQUESTS(numbered(0), numbered(0)));
    assert_int_equal(clkiln_batch_wait_all(batch), CLKILN_OK);
    assert_int_equal(clkiln_batch_wait(batch, 1)->origin, CLKILN_ORIGIN_CACHE);
    assert_false(has_children());
    close_all(batch, kiln);
}

static void a_failure_is_that_programs_alone(void **state)
{
    (void)state;
    clkiln *kiln = open_kiln(NULL);
    clkiln_batch *batch = submit(kiln, gpu,
                                 REQUESTS(numbered(0), marked("bad", "error no such thing"),
                                          CLKILN_REQUEST(.file = "missing.cl"), numbered(3)));
    assert_int_equal(clkiln_batch_wait_all(batch), CLKILN_ERROR_COMPILE);
    const clkiln_report *bad = clkiln_batch_wait(batch, 1);
    assert_string_equal(bad->error.driver_error, "CL_BUILD_PROGRAM_FAILURE");
    assert_string_equal(bad->diagnostics[0].message, "no such thing");
    assert_null(clkiln_batch_take_program(batch, 1));
    assert_int_equal(status_at(batch, 0), CLKILN_OK);
    assert_int_equal(status_at(batch, 2), CLKILN_ERROR_NOT_FOUND);
    assert_int_equal(status_at(batch, 3), CLKILN_OK);
    close_all(batch, kiln);
}

static void the_request_and_its_files_are_read_when_it_is_added(void **state)
{
    (void)state;
    clkiln *kiln = OPEN(.jobs = 1);
    clkiln_batch *batch = submit(kiln, gpu, REQUESTS(marked("first", "wait go")));
    write_file("late.h", "int as_submitted;\n");
    static const char text[] = "#include \"late.h\"\nint own_text;\n";
    char *source = memcpy(malloc(sizeof text), text, sizeof text);
    clkiln_batch_add(batch, target_of(gpu), CLKILN_REQUEST(.source = source, .name = source));
    memset(source, '?', strlen(source));
    free(source);
    remove_file("late.h");
    write_file("go", "");
    assert_int_equal(clkiln_batch_wait_all(batch), CLKILN_OK);
    assert_contains(journal_last("compile", "own_text").text, "as_submitted");
    close_all(batch, kiln);
}

typedef struct chain {
    clkiln_batch *batch;
    const clkiln_request *requests[4];
    clkiln_progress calls[4];
    size_t call_count;
    size_t right_programs;
} chain;

static void take_and_add_the_next(void *user, const clkiln_progress *progress)
{
    chain *all = user;
    all->calls[all->call_count++] = *progress;
    cl_program program = clkiln_batch_take_program(all->batch, progress->index);
    all->right_programs += is_made_from(program, all->requests[progress->index]);
    clReleaseProgram(program);
    if (all->call_count < COUNT(all->requests))
        clkiln_batch_add(all->batch, target_of(gpu), all->requests[all->call_count]);
}

static void progress_may_take_a_program_and_add_more(void **state)
{
    (void)state;
    clkiln *kiln = open_kiln(NULL);
    chain all = {.requests = {numbered(0), numbered(1), numbered(0), numbered(3)}};
    all.batch = clkiln_batch_open(kiln, take_and_add_the_next, &all, NULL);
    clkiln_batch_add(all.batch, target_of(gpu), all.requests[0]);
    assert_int_equal(clkiln_batch_wait_all(all.batch), CLKILN_OK);
    assert_int_equal(all.right_programs, 4);
    for (size_t i = 0; i < 4; i++) {
        assert_int_equal(all.calls[i].index, i);
        assert_int_equal(all.calls[i].finished, i + 1);
        assert_int_equal(all.calls[i].submitted, i + 1);
        assert_ptr_equal(all.calls[i].report, clkiln_batch_wait(all.batch, i));
    }
    close_all(all.batch, kiln);
}

static void cancelling_stops_a_worker_and_keeps_what_is_done(void **state)
{
    (void)state;
    clkiln *kiln = OPEN(.jobs = 1);
    clkiln_batch *batch =
        submit(kiln, gpu, REQUESTS(numbered(0), marked("stuck", "hang"), numbered(2)));
    WAIT_UNTIL(compiles_of("stuck"));
    clkiln_batch_cancel(batch);
    clkiln_batch_add(batch, target_of(gpu), numbered(0));
    assert_int_equal(clkiln_batch_wait_all(batch), CLKILN_ERROR_CANCELLED);
    WAIT_UNTIL(kiln_has_ended(journal_last("compile", "stuck").pid));
    assert_int_equal(status_at(batch, 0), CLKILN_OK);
    for (size_t i = 1; i <= 3; i++)
        assert_int_equal(status_at(batch, i), CLKILN_ERROR_CANCELLED);
    assert_int_equal(compiles_of("p002"), 0);
    assert_string_equal(heard.text, "");
    assert_string_equal(leftovers(), "");
    clkiln_batch_close(batch);

    batch = submit(kiln, gpu, REQUESTS(numbered(2), marked("unfinished", "hang")));
    WAIT_UNTIL(compiles_of("unfinished"));
    close_all(batch, kiln);
    WAIT_UNTIL(kiln_has_ended(journal_last("compile", "unfinished").pid));
}

static void idle_workers_go_and_come_back(void **state)
{
    (void)state;
    clkiln *kiln = open_kiln(NULL);
    clkiln_batch *batch = submit(kiln, gpu, REQUESTS(numbered(0)));
    clkiln_batch_wait_all(batch);
    WAIT_UNTIL(!has_children());
    assert_int_equal(status_at(batch, clkiln_batch_add(batch, target_of(gpu), numbered(1))), 0);
    assert_int_not_equal(journal_last("compile", "p001").pid, kiln_process_id());
    close_all(batch, kiln);
}

static void a_worker_that_died_while_idle_fails_no_program(void **state)
{
    (void)state;
    clkiln *kiln = open_kiln(NULL);
    clkiln_batch *batch = submit(kiln, gpu, REQUESTS(numbered(0)));
    clkiln_batch_wait_all(batch);
    const int compiler = journal_last("compile", "p000").pid;
    const int supervisor = kiln_parent_of(compiler);
    assert_true(kiln_kill(compiler));
    WAIT_UNTIL(kiln_has_ended(supervisor));
    assert_int_equal(status_at(batch, clkiln_batch_add(batch, target_of(gpu), numbered(1))), 0);
    close_all(batch, kiln);
}

static void check_is_for(cl_program program, cl_device_id device, const clkiln_request *request)
{
    cl_build_status status = CL_BUILD_NONE;
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_STATUS, sizeof status, &status, NULL);
    assert_int_equal(status, CL_BUILD_SUCCESS);
    assert_true(is_made_from(program, request));
    clReleaseProgram(program);
}

static cl_context open_three_devices(cl_device_id devices[3])
{
    set_variable("FAKE_ICD_DEVICES", "amd,amd,amd-cdna");
    devices[0] = find_fake_device("amd", 0);
    devices[1] = find_fake_device("amd", 1);
    devices[2] = find_fake_device("amd-cdna", 0);
    cl_context context = clCreateContext(NULL, 3, devices, NULL, NULL, NULL);
    assert_non_null(context);
    return context;
}

static void like_devices_of_a_context_share_a_compile(void **state)
{
    (void)state;
    cl_device_id devices[3];
    cl_context context = open_three_devices(devices);
    for (size_t has_cache = 0; has_cache < 2; has_cache++) {
        const clkiln_request *request = numbered(has_cache);
        clkiln *kiln = OPEN(.jobs = 3, .no_cache = !has_cache);
        clkiln_batch *batch = clkiln_batch_open(kiln, NULL, NULL, NULL);
        for (size_t i = 0; i < 3; i++)
            clkiln_batch_add(batch, clkiln_opencl_target(context, devices[i]), request);
        for (size_t i = 0; i < 3; i++)
            check_is_for(clkiln_batch_take_program(batch, i), devices[i], request);
        assert_int_equal(compiles_of(request->name), 2);
        close_all(batch, kiln);
    }
    clReleaseContext(context);
}

static void a_worker_is_kept_for_a_like_device_and_no_other(void **state)
{
    (void)state;
    cl_device_id devices[3];
    cl_context context = open_three_devices(devices);
    clkiln *kiln = OPEN(.jobs = 1);
    clkiln_batch *batch = submit(kiln, gpu, REQUESTS(marked("first", "wait go")));
    for (size_t i = 0; i < 3; i++)
        clkiln_batch_add(batch, clkiln_opencl_target(context, devices[i]), numbered(i));
    write_file("go", "");
    assert_int_equal(clkiln_batch_wait_all(batch), CLKILN_OK);
    assert_int_equal(journal_last("compile", "p001").pid, journal_last("compile", "p000").pid);
    assert_string_equal(journal_last("compile", "p002").model, "amd-cdna");
    assert_int_equal(compiles_of("p002"), 1);
    close_all(batch, kiln);
    clReleaseContext(context);
}

static void the_binary_of_the_last_device_of_a_context_is_the_one_cached(void **state)
{
    (void)state;
    cl_device_id devices[3];
    cl_context context = open_three_devices(devices);
    const test_device last = {.id = devices[2], .context = context};
    const outcome first = assert_compiled(run_on(last, numbered(0)), "first build");
    assert_string_equal(assert_hit(run_on(last, numbered(0))).text, first.text);
    assert_string_equal(journal_last("load", "").model, "amd-cdna");
    clReleaseContext(context);
}

static void programs_and_reports_outlive_the_handle(void **state)
{
    (void)state;
    const clkiln_file files[] = {{.name = "main.cl", .text = marked("k", "warning kept")->source}};
    set_variable("CLKILN_JOBS", "1");
    clkiln *kiln = OPEN(.files = files, .file_count = 1, .root = ".", .preamble = "int common;",
                        .options = "-DFROM_HANDLE=5 -cl-mad-enable");
    clkiln_batch *batch = submit(kiln, gpu, REQUESTS(CLKILN_REQUEST(.file = "main.cl")));
    cl_program program = clkiln_batch_take_program(batch, 0);
    clkiln_report *report = NULL;
    clkiln_warm(kiln, target_of(gpu), CLKILN_REQUEST(.file = "main.cl"), &report);
    close_all(batch, kiln);

    assert_contains(compiled_text(program), "FROM_HANDLE");
    clReleaseProgram(program);
    const char *all = format("%s %s %s %s %s %s %s %s", report->name, report->root, report->options,
                             report->log, report->kernels[0].name, report->overrides[0],
                             report->diagnostics[0].file, report->diagnostics[0].source_line);
    for (size_t i = 0; i < report->file_count; i++)
        all = format("%s %s %s %s", all, report->files[i].path, report->files[i].file.name,
                     report->files[i].file.text);
    for (size_t i = 0; i < report->define_count; i++)
        all = format("%s %s=%s", all, report->defines[i].name, report->defines[i].value);
    clkiln_report_free(report);
    assert_contains(all, files[0].text);
    assert_contains(all, "FROM_HANDLE=5");
    assert_contains(all, "-cl-mad-enable");
    assert_contains(all, "CLKILN_JOBS=1");
}

static void slow_loads_of_ptx_go_to_workers_first(void **state)
{
    (void)state;
    const test_device nvidia = open_fake_device("nvidia");
    for (size_t i = 0; i < 3; i++)
        run_on(nvidia, numbered(i));
    start_journal();
    set_variable("FAKE_ICD_ON_LOAD", "sleep 60");
    clkiln *kiln = OPEN(.jobs = 2);
    clkiln_batch *batch = submit(kiln, nvidia, REQUESTS(numbered(0), numbered(1), numbered(2)));
    assert_int_equal(clkiln_batch_wait_all(batch), CLKILN_OK);
    for (size_t i = 0; i < 3; i++)
        assert_int_equal(clkiln_batch_wait(batch, i)->origin, CLKILN_ORIGIN_CACHE);
    /* The first shows that loads are slow; each of the others is loaded there, then here. */
    assert_int_equal(journal_count("load", ""), 5);
    assert_int_equal(journal_count("compile", ""), 0);
    assert_int_not_equal(journal_count("context", ""), 0);
    close_all(batch, kiln);
    close_device(nvidia);
}

static void a_hit_after_waiting_for_a_worker_has_no_reason(void **state)
{
    (void)state;
    const test_device nvidia = open_fake_device("nvidia");
    clkiln *kiln = OPEN(.jobs = 3);
    clkiln_batch *batch = submit(kiln, nvidia, REQUESTS(numbered(0), numbered(0), numbered(0)));
    assert_int_equal(clkiln_batch_wait_all(batch), CLKILN_OK);
    assert_int_equal(journal_count("compile", ""), 1);
    for (size_t i = 0; i < 3; i++) {
        const clkiln_report *report = clkiln_batch_wait(batch, i);
        assert_string_equal(report->reason,
                            report->origin == CLKILN_ORIGIN_CACHE ? "" : "first build");
    }
    close_all(batch, kiln);
    close_device(nvidia);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FAKE_TEST(submitting_returns_at_once_and_compiles_overlap),
        FAKE_TEST(hits_start_no_worker),
        FAKE_TEST(slow_loads_of_ptx_go_to_workers_first),
        FAKE_TEST(a_hit_after_waiting_for_a_worker_has_no_reason),
        FAKE_TEST(a_failure_is_that_programs_alone),
        FAKE_TEST(the_request_and_its_files_are_read_when_it_is_added),
        FAKE_TEST(progress_may_take_a_program_and_add_more),
        FAKE_TEST(cancelling_stops_a_worker_and_keeps_what_is_done),
        FAKE_TEST(idle_workers_go_and_come_back),
        FAKE_TEST(a_worker_that_died_while_idle_fails_no_program),
        FAKE_TEST(like_devices_of_a_context_share_a_compile),
        FAKE_TEST(a_worker_is_kept_for_a_like_device_and_no_other),
        FAKE_TEST(the_binary_of_the_last_device_of_a_context_is_the_one_cached),
        FAKE_TEST(programs_and_reports_outlive_the_handle),
    };
    use_fake_driver();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
