/* Under the CUDA toolkit's loader, with OCL_ICD_FILENAMES naming the fake driver and then PoCL.
 * Only PoCL's compiler crashes on CRASHING, so a crash shows which driver a worker has opened. */
#include "cli/harness.h"
#include "support/opencl.h"

#define CRASHING "#pragma clang __debug crash\n"
#define ANSWERING "kernel void k(global int *out) { *out = 42; }\n"
#define POCL "Portable Computing Language"

/* Left alone, the fake driver would imitate PoCL too. */
static int setup(void **state)
{
    return scratch_setup(state) || setenv("FAKE_ICD_DEVICES", "amd", 1);
}
#define LOADER_TEST(function) cmocka_unit_test_setup_teardown(function, setup, scratch_teardown)

/* This comes first, as the loader does it once. */
static void the_loader_cuts_the_variable_but_commands_get_it_whole(void **state)
{
    (void)state;
    const char *whole = format("%s\n", getenv("OCL_ICD_FILENAMES"));
    assert_contains(whole, ":");
    const test_device device = open_real_device();
    assert_true(platform_is(device, POCL));
    assert_ptr_not_equal(device.id, all_devices()[0]);
    close_device(device);
    assert_lacks(getenv("OCL_ICD_FILENAMES"), ":");
    assert_string_equal(RUN("printenv", "OCL_ICD_FILENAMES").out, whole);
}

static void a_crash_fails_one_program_of_the_command(void **state)
{
    (void)state;
    write_file("crash.cl", CRASHING);
    write_file("good.cl", ANSWERING);
    json_t *run = CLKILN_JSON(1, "build", "--jobs=2", "crash.cl", "good.cl");
    assert_string_equal(of_each_program(run, "ok"), "false | true");
    assert_at(run, "programs/0/status", clkiln_status_name(CLKILN_ERROR_CRASH));
}

static void the_command_warms_in_workers(void **state)
{
    (void)state;
    write_file("a.cl", ANSWERING);
    write_file("b.cl", KERNEL("b"));
    assert_string_equal(expect(0, CLKILN("warm", "--jobs=2", "a.cl", "b.cl")).err, "");
    json_t *run = CLKILN_JSON(0, "build", "a.cl", "b.cl");
    assert_string_equal(of_each_program(run, "origin"), "cache | cache");
}

static void a_crash_fails_one_program_of_a_batch(void **state)
{
    (void)state;
    static test_log log;
    const test_device device = open_real_device();
    const clkiln_target target = clkiln_opencl_target(device.context, device.id);
    clkiln *kiln =
        clkiln_open(CLKILN_OPTIONS(.jobs = 2, .log = collect_log, .log_user = &log), NULL);
    clkiln_batch *batch = clkiln_batch_open(kiln, NULL, NULL, NULL);
    clkiln_batch_add(batch, target, CLKILN_REQUEST(.source = CRASHING));
    clkiln_batch_add(batch, target, CLKILN_REQUEST(.source = ANSWERING));
    assert_int_equal(clkiln_batch_wait(batch, 0)->error.status, CLKILN_ERROR_CRASH);
    assert_int_equal(clkiln_batch_wait(batch, 1)->error.status, CLKILN_OK);
    cl_program program = clkiln_batch_take_program(batch, 1);
    clkiln_batch_close(batch);
    clkiln_close(kiln);
    assert_int_equal(log.counts[CLKILN_LOG_WARNING], 0);
    assert_int_equal(run_kernel(device, program, "k"), 42);
    clReleaseProgram(program);
    close_device(device);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LOADER_TEST(the_loader_cuts_the_variable_but_commands_get_it_whole),
        LOADER_TEST(a_crash_fails_one_program_of_the_command),
        LOADER_TEST(the_command_warms_in_workers),
        LOADER_TEST(a_crash_fails_one_program_of_a_batch),
    };
    setenv("CLKILN_TEST_DEVICE", POCL, 1);
    use_real_driver();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
