/* A compiler must not find a file that the snapshot lacks, whenever and wherever it runs. */
#include "cache/fixture.h"

#define STORE(value) "kernel void k(global int *out) { *out = " value "; }\n"
#define IF_FOUND(test) "#if " test "\n" STORE("2") "#else\n" STORE("1") "#endif\n"

static const char *const tests_for_params[] = {
    IF_FOUND("__has_include(\"params.h\")"),
    IF_FOUND("__has_include(<params.h>)"),
    "#define NAME <params.h>\n" IF_FOUND("__has_include(NAME)"),
};

static int value_in(cl_program program, test_device device)
{
    const int value = run_kernel(device, program, "k");
    clReleaseProgram(program);
    return value;
}

static int build_and_run(clkiln *kiln, test_device device, const char *source,
                         clkiln_origin *origin)
{
    clkiln_report *report = NULL;
    cl_program program =
        clkiln_build(kiln, device.context, device.id, CLKILN_REQUEST(.source = source), &report);
    *origin = report->origin;
    clkiln_report_free(report);
    return value_in(program, device);
}

static void the_background_store_ignores_a_later_working_directory(void **state)
{
    (void)state;
    const test_device device = open_real_device();
    clkiln *kiln = open_kiln(NULL);
    clkiln_origin origin;
    write_file("elsewhere/params.h", "");
    for (size_t i = 0; i < COUNT(tests_for_params); i++)
        assert_int_equal(build_and_run(kiln, device, tests_for_params[i], &origin), 1);
    enter_directory("elsewhere");
    WAIT_UNTIL(maintain(CLKILN_CACHE_STATS).programs == COUNT(tests_for_params));
    enter_directory("..");
    for (size_t i = 0; i < COUNT(tests_for_params); i++) {
        assert_int_equal(build_and_run(kiln, device, tests_for_params[i], &origin), 1);
        assert_int_equal(origin, CLKILN_ORIGIN_CACHE);
    }
    clkiln_close(kiln);
    close_device(device);
}

/* Runs on the batch's only thread, so the later programs have been read but not compiled. */
static void make_params(void *is_all_added, const clkiln_progress *progress)
{
    while (!*(_Atomic bool *)is_all_added)
        kiln_sleep(0.001);
    if (progress->index == 0)
        kiln_write_file("params.h", (kiln_bytes){0});
}

static void check_batch(int jobs)
{
    const test_device device = open_real_device();
    clkiln *kiln = OPEN(.jobs = jobs, .cache_dir = scratch_path("cache"));
    _Atomic bool is_all_added = false;
    clkiln_batch *batch = clkiln_batch_open(kiln, make_params, &is_all_added, NULL);
    clkiln_batch_add(batch, target_of(device), CLKILN_REQUEST(.source = STORE("0")));
    for (size_t i = 0; i < COUNT(tests_for_params); i++)
        clkiln_batch_add(batch, target_of(device), CLKILN_REQUEST(.source = tests_for_params[i]));
    const size_t includer = clkiln_batch_add(
        batch, target_of(device), CLKILN_REQUEST(.source = "#include \"params.h\"\n" STORE("2")));
    is_all_added = true;
    assert_int_equal(status_at(batch, includer), CLKILN_ERROR_COMPILE);
    assert_contains(clkiln_batch_wait(batch, includer)->log, "'params.h' file not found");
    for (size_t i = 0; i < COUNT(tests_for_params); i++)
        assert_int_equal(value_in(clkiln_batch_take_program(batch, 1 + i), device), 1);
    close_all(batch, kiln);
    close_device(device);
}

static void a_file_that_appears_before_a_worker_compiles_is_not_seen(void **state)
{
    (void)state;
    check_batch(1);
}

static void a_file_that_appears_before_this_process_compiles_is_not_seen(void **state)
{
    (void)state;
    check_batch(CLKILN_NO_WORKERS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_background_store_ignores_a_later_working_directory),
        TEST(a_file_that_appears_before_a_worker_compiles_is_not_seen),
        TEST(a_file_that_appears_before_this_process_compiles_is_not_seen),
    };
    use_real_driver();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
