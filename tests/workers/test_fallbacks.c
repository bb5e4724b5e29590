/* Where no worker can or may start, the build happens in process. */
#include "cache/fixture.h"

#include "executor/pool.h"
#include "os/testing_rights.h"

/* Returns how many of a batch's three programs this process compiled itself. Closes the handle. */
static size_t compiled_here(clkiln *kiln, test_device device)
{
    remove_tree(cache_directory());
    start_journal();
    heard = (test_log){0};
    clkiln_batch *batch = submit(kiln, device, REQUESTS(numbered(0), numbered(1), numbered(2)));
    size_t count = 0;
    for (size_t i = 0; i < 3; i++) {
        cl_program program = clkiln_batch_take_program(batch, i);
        assert_true(is_made_from(program, numbered(i)));
        clReleaseProgram(program);
        count += journal_last("compile", numbered(i)->name).pid == kiln_process_id();
    }
    close_all(batch, kiln);
    assert_int_equal(maintain(CLKILN_CACHE_STATS).programs, 3);
    return count;
}

static void check_falls_back(clkiln *kiln, test_device device, const char *cause)
{
    assert_int_equal(compiled_here(kiln, device), 3);
    assert_warnings(1);
    assert_contains(heard.text, cause);
    assert_contains(heard.text, "compiling in this process");
}

static void a_single_build_starts_no_worker_unless_asked(void **state)
{
    (void)state;
    run(numbered(0));
    assert_int_equal(journal_last("compile", "p000").pid, kiln_process_id());
    run(with_flags(numbered(1), CLKILN_ISOLATE));
    assert_int_not_equal(journal_last("compile", "p001").pid, kiln_process_id());
}

static void a_sub_device_is_compiled_for_here(void **state)
{
    (void)state;
    const cl_device_partition_property equally[] = {CL_DEVICE_PARTITION_EQUALLY, 1, 0};
    cl_device_id parts[64];
    cl_uint count = 0;
    assert_int_equal(
        clCreateSubDevices(find_fake_device("intel-cpu", 0), equally, COUNT(parts), parts, &count),
        CL_SUCCESS);
    const test_device part = open_device(parts[0]);
    assert_int_equal(compiled_here(open_kiln(NULL), part), 3);
    assert_int_equal(journal_count("context", ""), 0);
    close_device(part);
    for (cl_uint i = 0; i < count; i++)
        clReleaseDevice(parts[i]);
}

static void a_gpu_in_exclusive_mode_is_compiled_for_here(void **state)
{
    (void)state;
    set_variable("FAKE_ICD_EXCLUSIVE", scratch_path("claim"));
    const test_device claimed = open_fake_device("nvidia");
    check_falls_back(open_kiln(NULL), claimed, "CL_DEVICE_NOT_AVAILABLE");
    close_device(claimed);
}

static void a_worker_that_would_get_another_device_is_not_used(void **state)
{
    (void)state;
    static const char *const changes[][3] = {
        {"FAKE_ICD_DEVICES", "amd-cdna", "another device or driver"},
        {"FAKE_ICD_VERSION", "9999.0", "another device or driver"},
        {"FAKE_ICD_DEVICES", "none", "the device is not there"},
    };
    for (size_t i = 0; i < COUNT(changes); i++) {
        clkiln *kiln = open_kiln(NULL);
        assert_non_null(clkiln_device_facts(kiln, target_of(gpu), NULL));
        set_variable(changes[i][0], changes[i][1]);
        check_falls_back(kiln, gpu, changes[i][2]);
        unset_variable(changes[i][0]);
    }
}

static void a_worker_opens_the_driver_that_the_loader_no_longer_lists(void **state)
{
    (void)state;
    make_directory("no-drivers");
    set_variable("OCL_ICD_VENDORS", scratch_path("no-drivers/"));
    assert_int_equal(compiled_here(open_kiln(NULL), gpu), 0);
    assert_warnings(0);
}

static const char *write_program(const char *folder, const char *name)
{
    const char *path = scratch_path(format("%s/%s", folder, name));
    write_file(path, "");
    assert_true(kiln_make_executable(path));
    return path;
}

static void a_missing_or_foreign_worker_is_said_once(void **state)
{
    (void)state;
    check_falls_back(OPEN(.worker = "missing"), gpu, "cannot run");
    check_falls_back(OPEN(.worker = FOREIGN_WORKER), gpu, "does not answer");
    set_variable("BABBLE", "this is no message\n");
    check_falls_back(OPEN(.worker = FOREIGN_WORKER), gpu, "does not answer");
}

static void under_a_launcher_only_jobs_starts_workers(void **state)
{
    (void)state;
    static const char *const marks[] = {"OMPI_COMM_WORLD_SIZE", "PMI_RANK", "SLURM_PROCID"};
    assert_int_equal(compiled_here(open_kiln(NULL), gpu), 0);
    for (size_t i = 0; i < COUNT(marks); i++) {
        set_variable(marks[i], "0");
        assert_int_equal(compiled_here(open_kiln(NULL), gpu), 3);
        assert_warnings(0);
        set_variable("CLKILN_JOBS", "2");
        assert_int_equal(compiled_here(open_kiln(NULL), gpu), 0);
        unset_variable("CLKILN_JOBS");
        unset_variable(marks[i]);
    }
}

static void workers_can_be_turned_off_and_then_a_time_out_is_said_not_to_hold(void **state)
{
    (void)state;
    assert_int_equal(compiled_here(OPEN(.jobs = CLKILN_NO_WORKERS), gpu), 3);
    assert_warnings(0);
    set_variable("CLKILN_JOBS", "0");
    assert_int_equal(compiled_here(OPEN(.jobs = 4, .timeout = 60), gpu), 3);
    assert_warnings(1);
    assert_contains(heard.text, "the time-out does not apply");
}

static void the_worker_beside_the_library_is_the_one_found(void **state)
{
    (void)state;
    kiln_arena arena = {0};
    const char *worker = write_program("moved", kiln_worker_file_name);
    const char *library = scratch_path(format("moved/%s", kiln_library_file_name));
    const char *found = format("%s", kiln_worker_find(&arena, library));
    kiln_arena_free(&arena);
    assert_string_equal(found, worker);
}

static void a_worker_that_a_stranger_put_there_is_passed_over(void **state)
{
    (void)state;
    const char *app = write_program("shared", "app");
    const char *planted = write_program("shared", kiln_worker_file_name);
    if (!kiln_give_away(planted))
        skip(); /* only root can give a file away */

    kiln_arena arena = {0};
    const char *found = kiln_worker_find(&arena, app);
    assert_true(!found || strcmp(found, planted) != 0);
    assert_true(kiln_give_away(app));
    assert_string_equal(kiln_worker_find(&arena, app), planted);
    kiln_arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FAKE_TEST(a_single_build_starts_no_worker_unless_asked),
        FAKE_TEST(a_sub_device_is_compiled_for_here),
        FAKE_TEST(a_gpu_in_exclusive_mode_is_compiled_for_here),
        FAKE_TEST(a_worker_that_would_get_another_device_is_not_used),
        FAKE_TEST(a_worker_opens_the_driver_that_the_loader_no_longer_lists),
        FAKE_TEST(a_missing_or_foreign_worker_is_said_once),
        FAKE_TEST(under_a_launcher_only_jobs_starts_workers),
        FAKE_TEST(workers_can_be_turned_off_and_then_a_time_out_is_said_not_to_hold),
        FAKE_TEST(the_worker_beside_the_library_is_the_one_found),
        FAKE_TEST(a_worker_that_a_stranger_put_there_is_passed_over),
    };
    use_fake_driver();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
