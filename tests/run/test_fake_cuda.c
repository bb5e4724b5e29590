/* What clkiln/run.h asks of the CUDA driver. NVRTC is real; the driver records and runs nothing. */
#include "fake_cuda/fake_cuda.h"
#include "run/fixture.h"

static clkiln_function *kernel(const char *file, const char *name)
{
    if (!clkiln_device_facts(run.kiln, clkiln_queue_target(run.queue), NULL))
        skip(); /* no NVRTC */
    return function_of(build(CLKILN_REQUEST(.file = file)), name);
}

static uint64_t argument(size_t index)
{
    uint64_t value = 0;
    memcpy(&value, fake_cuda.last_launch.arguments[index], sizeof value);
    return value;
}

static void a_launch_reaches_the_driver_as_given(void **state)
{
    (void)state;
    clkiln_function *reduce = kernel("reduction.cl", "reduce");
    clkiln_buffer *buffer = buffer_of(NULL, 64);
    const unsigned count = 77;
    const clkiln_arg memory = clkiln_arg_buffer(buffer);
    const clkiln_arg args[] = {
        memory, CLKILN_VALUE(count), clkiln_arg_local(130), clkiln_arg_local(100000), memory,
        memory};
    const clkiln_grid grid = {.groups = {2, 3, 4}, .group_size = {5, 6, 7}};
    assert_done(clkiln_launch(reduce, &grid, args, COUNT(args), &run.error));

    const fake_cuda_launch *launch = &fake_cuda.last_launch;
    assert_memory_equal(launch->grid, ((unsigned[]){2, 3, 4}), sizeof launch->grid);
    assert_memory_equal(launch->block, ((unsigned[]){5, 6, 7}), sizeof launch->block);
    assert_ptr_equal(launch->stream, clkiln_queue_native(run.queue));
    assert_ptr_equal(launch->context, clkiln_queue_target(run.queue).context);
    assert_int_equal(argument(0), (uintptr_t)clkiln_buffer_native(buffer));
    assert_int_equal((unsigned)argument(1), count);
    assert_int_equal(argument(2), 0);
    assert_int_equal(argument(3), 256);
    assert_int_equal(launch->shared_size, 256 + 100000);
}

static void points_go_in_whole_blocks(void **state)
{
    (void)state;
    clkiln_function *any_size = kernel("launches.cl", "coordinates");
    const clkiln_arg arg = clkiln_arg_buffer(buffer_of(NULL, 4));
    assert_done(clkiln_launch_points(any_size, 1000, &arg, 1, &run.error));
    assert_int_equal(fake_cuda.last_launch.block[0], 256);
    assert_int_equal(fake_cuda.last_launch.grid[0], 4);
    assert_done(
        clkiln_launch_points(kernel("launches.cl", "fixed_group"), 49, &arg, 1, &run.error));
    assert_int_equal(fake_cuda.last_launch.block[0], 24);
    assert_int_equal(fake_cuda.last_launch.grid[0], 3);
}

static void a_bad_or_empty_launch_never_reaches_the_driver(void **state)
{
    (void)state;
    clkiln_function *function = kernel("launches.cl", "coordinates");
    const clkiln_arg arg = clkiln_arg_buffer(buffer_of(NULL, 4));
    const clkiln_grid tall = {.groups = {1, 65536}, .group_size = {1, 1}};
    const int launches = fake_cuda.launch_count;
    assert_done(clkiln_launch_points(function, 0, &arg, 1, &run.error));
    assert_refused(clkiln_launch_points(function, (size_t)256 << 31, &arg, 1, &run.error),
                   CLKILN_ERROR_LIMIT, "allows 2147483647");
    assert_refused(clkiln_launch(function, &tall, &arg, 1, &run.error), CLKILN_ERROR_LIMIT,
                   "allows 65535");
    assert_refused(clkiln_launch_points(function, 1, NULL, 0, &run.error), CLKILN_ERROR_INPUT,
                   "but 0 were given");
    assert_refused(
        clkiln_launch_points(function, 1, CLKILN_ARGS(CLKILN_VALUE(launches)), &run.error),
        CLKILN_ERROR_INPUT, "has 8 bytes, but 4");
    assert_int_equal(fake_cuda.launch_count, launches);
}

static void the_device_variable_wins_over_a_choice_but_not_an_index(void **state)
{
    (void)state;
    set_variable("CLKILN_DEVICE", "1");
    fake_cuda.gpu_count = 2;
    clkiln *kiln = clkiln_open(NULL, NULL);
    assert_int_equal(clkiln_device_count(kiln, CLKILN_BACKEND_CUDA, NULL), 2);
    clkiln_queue *chosen = clkiln_queue_open(kiln, CLKILN_BACKEND_CUDA, "0", NULL);
    clkiln_queue *first = clkiln_queue_open_at(kiln, CLKILN_BACKEND_CUDA, 0, NULL);
    clkiln_queue *second = clkiln_queue_open_at(kiln, CLKILN_BACKEND_CUDA, 1, NULL);
    assert_ptr_equal(clkiln_queue_target(chosen).context, clkiln_queue_target(second).context);

    clkiln_buffer *here = clkiln_buffer_new(first, 4, NULL, NULL);
    clkiln_buffer *there = clkiln_buffer_new(second, 4, NULL, NULL);
    assert_refused(clkiln_buffer_copy(here, 0, there, 0, 4, &run.error), CLKILN_ERROR_INPUT,
                   "two contexts");
    assert_refused(status_of(clkiln_queue_adopt(kiln, clkiln_queue_target(first),
                                                clkiln_queue_native(second), &run.error)),
                   CLKILN_ERROR_INPUT, "does not belong to the target's context");
    clkiln_queue_close(chosen);
    clkiln_queue_close(first);
    clkiln_queue_close(second);
    clkiln_close(kiln);
    fake_cuda.gpu_count = 1;
}

static void each_failing_call_is_named_and_leaks_nothing(void **state)
{
    (void)state;
    static const char *const calls[] = {"cuDeviceGetCount",   "cuDeviceGet",
                                        "cuDeviceGetName",    "cuDevicePrimaryCtxRetain",
                                        "cuCtxGetDevice",     "cuDeviceGetAttribute",
                                        "cuStreamCreate",     "cuModuleGetFunction",
                                        "cuFuncGetAttribute", "cuFuncGetParamInfo",
                                        "cuModuleGetGlobal",  "cuFuncSetAttribute",
                                        "cuMemAlloc",         "cuMemAllocHost",
                                        "cuMemsetD8Async",    "cuMemcpyHtoDAsync",
                                        "cuMemcpyDtoHAsync",  "cuLaunchKernel",
                                        "cuStreamSynchronize"};
    kernel("launches.cl", "add");
    const int live_objects = fake_cuda.live_objects;
    fake_cuda.failure = KILN_CUDA_ERROR_ILLEGAL_ADDRESS;
    for (size_t i = 0; i < COUNT(calls); i++) {
        fake_cuda.failing_call = calls[i];
        const bool succeeded = use_everything(60000);
        fake_cuda.failing_call = NULL;
        assert_false(succeeded);
        assert_contains(run.error.message, calls[i]);
        assert_string_equal(run.error.driver_error, "CUDA_ERROR_ILLEGAL_ADDRESS");
        assert_int_equal(fake_cuda.live_objects, live_objects);
    }
    assert_true(use_everything(60000));
    assert_int_equal(fake_cuda.live_objects, live_objects);
}

static void no_context_is_left_current(void **state)
{
    (void)state;
    clkiln_cuda_context current = NULL;
    assert_int_equal(cuCtxGetCurrent(&current), KILN_CUDA_SUCCESS);
    assert_null(current);
}

static int test_all(void)
{
    const struct CMUnitTest driver_calls[] = {
        TEST(a_launch_reaches_the_driver_as_given),
        TEST(points_go_in_whole_blocks),
        TEST(a_bad_or_empty_launch_never_reaches_the_driver),
        TEST(the_device_variable_wins_over_a_choice_but_not_an_index),
        TEST(each_failing_call_is_named_and_leaks_nothing),
        TEST(no_context_is_left_current),
    };
    const int failures = test_buffers();
    return failures + cmocka_run_group_tests(driver_calls, NULL, NULL);
}

int main(void)
{
    return run_suite("cuda", KERNEL_DIR, test_all);
}
