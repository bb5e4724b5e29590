/* clkiln/run.h on an OpenCL driver that fails, and with queues that it must not adopt. */
#include "run/fixture.h"
#include "support/fake.h"

static void each_failing_call_is_survived_and_leaks_nothing(void **state)
{
    (void)state;
    assert_true(use_everything(64));
    const size_t live_objects = live_fake_objects();
    size_t errors = 0;
    for (int call = 1;; call++) {
        const size_t failed_before = failed_fake_calls();
        set_variable("FAKE_ICD_FAIL", format("any:%d", call));
        errors += !use_everything(64);
        assert_int_equal(live_fake_objects(), live_objects);
        if (failed_fake_calls() == failed_before)
            break;
    }
    assert_true(errors >= 20);
}

static void an_error_has_the_drivers_name(void **state)
{
    (void)state;
    set_variable("FAKE_ICD_FAIL", "clEnqueueNDRangeKernel:1");
    assert_false(use_everything(64));
    assert_string_equal(run.error.message, "clEnqueueNDRangeKernel failed: CL_OUT_OF_RESOURCES");
    assert_int_equal(run.error.driver_code, CL_OUT_OF_RESOURCES);
}

static void a_program_of_another_context_stays_in_its_batch(void **state)
{
    (void)state;
    clkiln_queue *other = clkiln_queue_open(run.kiln, CLKILN_BACKEND_OPENCL, NULL, &run.error);
    clkiln_batch *batch = clkiln_batch_open(run.kiln, NULL, NULL, &run.error);
    const size_t index =
        clkiln_batch_add(batch, clkiln_queue_target(other), CLKILN_REQUEST(.file = "launches.cl"));
    assert_refused(status_of(clkiln_program_take(run.queue, batch, index, &run.error)),
                   CLKILN_ERROR_INPUT, "not built for this queue's target");
    assert_done(status_of(clkiln_program_take(other, batch, index, &run.error)));
    clkiln_batch_close(batch);
    clkiln_queue_close(other);
}

static void a_foreign_or_unordered_queue_is_refused(void **state)
{
    (void)state;
    const test_device other = open_fake_device("arm");
    assert_refused(status_of(clkiln_queue_adopt(run.kiln, clkiln_queue_target(run.queue),
                                                other.queue, &run.error)),
                   CLKILN_ERROR_INPUT, "does not belong to the target's context");
    cl_command_queue unordered =
        clCreateCommandQueue(other.context, other.id, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, NULL);
    assert_refused(
        status_of(clkiln_queue_adopt(run.kiln, clkiln_opencl_target(other.context, other.id),
                                     unordered, &run.error)),
        CLKILN_ERROR_INPUT, "out of order");
    clReleaseCommandQueue(unordered);
    close_device(other);
}

/* The queue is on the model "amd", whose device query gives the preferred size of 256. */
static void a_kernel_may_allow_more_than_the_device_reports(void **state)
{
    (void)state;
    clkiln_program *program = build(CLKILN_REQUEST(
            .source =
                "kernel __attribute__((reqd_work_group_size(512, 1, 1))) void wide(int n) {}\n"));
    const int n = 1;
    const clkiln_arg arg = clkiln_arg_value(&n, sizeof n);
    assert_done(clkiln_launch_points(function_of(program, "wide"), 1000, &arg, 1, &run.error));
    clkiln_program_free(program);
}

static int test_all(void)
{
    const struct CMUnitTest tests[] = {
        TEST(each_failing_call_is_survived_and_leaks_nothing),
        TEST(an_error_has_the_drivers_name),
        TEST(a_program_of_another_context_stays_in_its_batch),
        TEST(a_foreign_or_unordered_queue_is_refused),
        TEST(a_kernel_may_allow_more_than_the_device_reports),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

int main(void)
{
    use_fake_driver();
    return run_suite("opencl", KERNEL_DIR, test_all);
}
