/* Queues, buffers and copies. Nothing here needs a kernel, so it runs on the fake libcuda too. */
#include "run/fixture.h"

static void a_new_buffer_holds_its_data_or_zeros(void **state)
{
    (void)state;
    clkiln_buffer *filled = buffer_of("abcdefg", 8);
    assert_int_equal(clkiln_buffer_size(filled), 8);
    assert_null(clkiln_buffer_host(filled));
    assert_string_equal(contents_of(filled), "abcdefg");
    clkiln_buffer_free(filled);
    assert_memory_equal(contents_of(buffer_of(NULL, 8)), (char[8]){0}, 8);
}

static void copies_land_at_their_offsets(void **state)
{
    (void)state;
    clkiln_buffer *first = buffer_of("........", 8), *second = buffer_of("--------", 8);
    char part[3] = "";
    assert_done(clkiln_buffer_write(first, 1, 3, "abc", &run.error));
    assert_done(clkiln_buffer_copy(first, 5, first, 1, 3, &run.error));
    assert_done(clkiln_buffer_copy(second, 2, first, 3, 4, &run.error));
    assert_done(clkiln_buffer_read(second, 4, 2, part, &run.error));
    assert_string_equal(contents_of(first), ".abc.abc");
    assert_string_equal(contents_of(second), "--c.ab--");
    assert_string_equal(part, "ab");

    assert_done(clkiln_buffer_zero(first, &run.error));
    assert_memory_equal(contents_of(first), (char[8]){0}, 8);
}

static void pinned_memory_takes_part_in_copies(void **state)
{
    (void)state;
    clkiln_buffer *in = clkiln_buffer_new_pinned(run.queue, 8, &run.error);
    clkiln_buffer *out = clkiln_buffer_new_pinned(run.queue, 9, &run.error);
    clkiln_buffer *device = buffer_of("........", 8);
    assert_null(clkiln_buffer_native(in));
    assert_memory_equal(clkiln_buffer_host(out), (char[9]){0}, 9);

    memcpy(clkiln_buffer_host(in), "abcdefg", 8);
    assert_done(clkiln_buffer_copy(device, 2, in, 1, 4, &run.error));
    assert_done(clkiln_buffer_copy(out, 0, device, 0, 8, &run.error));
    assert_done(clkiln_buffer_copy(in, 0, out, 2, 2, &run.error));
    assert_done(clkiln_queue_wait(run.queue, &run.error));
    assert_string_equal(clkiln_buffer_host(out), "..bcde..");
    assert_string_equal(contents_of(in), "bccdefg");

    assert_done(clkiln_buffer_zero(out, &run.error));
    assert_memory_equal(clkiln_buffer_host(out), (char[9]){0}, 9);
    clkiln_buffer_free(in);
}

static void an_empty_buffer_works(void **state)
{
    (void)state;
    clkiln_buffer *empty = buffer_of(NULL, 0);
    clkiln_buffer *pinned = clkiln_buffer_new_pinned(run.queue, 0, &run.error);
    assert_done(clkiln_buffer_write(empty, 0, 0, NULL, &run.error));
    assert_done(clkiln_buffer_copy(pinned, 0, empty, 0, 0, &run.error));
    assert_done(clkiln_buffer_zero(empty, &run.error));
    assert_refused(clkiln_buffer_write(empty, 0, 1, "a", &run.error), CLKILN_ERROR_INPUT,
                   "buffer of 0 bytes");
}

static void a_copy_out_of_bounds_changes_nothing(void **state)
{
    (void)state;
    clkiln_buffer *buffer = buffer_of("abcdefgh", 8), *small = buffer_of("ijkl", 4);
    char host[16] = "";
    const clkiln_status bad = CLKILN_ERROR_INPUT;
    assert_refused(clkiln_buffer_write(buffer, 4, 5, host, &run.error), bad, "5 bytes at offset 4");
    assert_refused(clkiln_buffer_read(buffer, 9, 0, host, &run.error), bad, "offset 9");
    assert_refused(clkiln_buffer_read(buffer, 2, SIZE_MAX, host, &run.error), bad, "do not fit");
    assert_refused(clkiln_buffer_copy(small, 0, buffer, 0, 5, &run.error), bad, "of 4 bytes");
    assert_refused(clkiln_buffer_copy(buffer, 0, small, 1, 4, &run.error), bad, "of 4 bytes");
    assert_refused(clkiln_buffer_copy(buffer, 0, buffer, 3, 4, &run.error), bad, "overlap");
    assert_refused(clkiln_buffer_write(buffer, 0, 1, NULL, &run.error), bad, "NULL");
    assert_string_equal(contents_of(buffer), "abcdefgh");
    assert_string_equal(contents_of(small), "ijkl");
}

static void a_driver_error_has_the_drivers_name(void **state)
{
    (void)state;
    const bool is_cuda = run.backend == CLKILN_BACKEND_CUDA;
    /* NVIDIA's OpenCL allocates at first use, so there it is the filling that fails. */
    assert_refused(status_of(clkiln_buffer_new(run.queue, (size_t)1 << 50, NULL, &run.error)),
                   CLKILN_ERROR_DRIVER, is_cuda ? "cuMemAlloc failed" : "Buffer failed");
    assert_contains(run.error.driver_error, is_cuda ? "CUDA_ERROR_OUT_OF_MEMORY" : "CL_");
    assert_int_not_equal(run.error.driver_code, 0);
}

static void a_callers_own_handles_are_used_and_left_alive(void **state)
{
    (void)state;
    clkiln_buffer *own = buffer_of("abcd", 4);
    void *memory = clkiln_buffer_native(own), *native = clkiln_queue_native(run.queue);
    clkiln_queue *guest =
        clkiln_queue_adopt(run.kiln, clkiln_queue_target(run.queue), native, &run.error);
    assert_done(status_of(guest));
    assert_ptr_equal(clkiln_queue_native(guest), native);

    assert_refused(status_of(clkiln_buffer_wrap(guest, memory, 1 << 30, &run.error)),
                   CLKILN_ERROR_INPUT, "not 1073741824");
    clkiln_buffer *wrapped = clkiln_buffer_wrap(guest, memory, 4, &run.error);
    assert_done(clkiln_buffer_write(wrapped, 0, 2, "xy", &run.error));
    clkiln_queue_close(guest);
    assert_string_equal(contents_of(own), "xycd");
}

static void a_second_queue_shares_the_context(void **state)
{
    (void)state;
    clkiln_queue *second =
        clkiln_queue_adopt(run.kiln, clkiln_queue_target(run.queue), NULL, &run.error);
    assert_ptr_not_equal(clkiln_queue_native(second), clkiln_queue_native(run.queue));
    clkiln_buffer *copy = clkiln_buffer_new(second, 4, NULL, &run.error);
    assert_done(clkiln_buffer_copy(copy, 0, buffer_of("abcd", 4), 0, 4, &run.error));
    assert_string_equal(contents_of(copy), "abcd");
    clkiln_queue_close(second);
}

static void devices_open_by_index_or_choice(void **state)
{
    (void)state;
    const size_t count = clkiln_device_count(run.kiln, run.backend, &run.error);
    clkiln_queue *last = clkiln_queue_open_at(run.kiln, run.backend, count - 1, &run.error);
    assert_done(clkiln_queue_wait(last, &run.error));
    clkiln_queue_close(last);
    assert_refused(status_of(clkiln_queue_open_at(run.kiln, run.backend, count, &run.error)),
                   CLKILN_ERROR_NO_DEVICE, format("no device %zu", count));
    /* The variable, which chooses the tests' device, would replace the choice. */
    unset_variable("CLKILN_DEVICE");
    clkiln *kiln = clkiln_open(NULL, NULL);
    assert_refused(status_of(clkiln_queue_open(kiln, run.backend, "abacus", &run.error)),
                   CLKILN_ERROR_NO_DEVICE, "abacus");
    clkiln_close(kiln);
}

static void null_from_a_failed_call_is_an_error(void **state)
{
    (void)state;
    const clkiln_status bad = CLKILN_ERROR_INPUT;
    assert_null(clkiln_queue_open(NULL, run.backend, NULL, NULL));
    assert_null(clkiln_queue_open(run.kiln, (clkiln_backend)7, NULL, NULL));
    assert_null(clkiln_buffer_new(NULL, 4, NULL, NULL));
    assert_null(clkiln_buffer_wrap(run.queue, NULL, 4, NULL));
    assert_null(clkiln_program_build(NULL, CLKILN_REQUEST(.file = "launches.cl"), NULL));
    assert_null(clkiln_program_take(run.queue, NULL, 0, NULL));
    assert_null(clkiln_program_function(NULL, "add", NULL));
    assert_int_equal(clkiln_queue_wait(NULL, NULL), bad);
    assert_int_equal(clkiln_buffer_zero(NULL, NULL), bad);
    assert_int_equal(clkiln_buffer_copy(NULL, 0, NULL, 0, 0, NULL), bad);
    assert_refused(clkiln_launch_points(NULL, 1, NULL, 0, &run.error), bad, "function is NULL");
    clkiln_buffer_free(NULL);
    clkiln_program_free(NULL);
    clkiln_queue_close(NULL);
}

int test_buffers(void)
{
    const struct CMUnitTest buffers[] = {
        TEST(a_new_buffer_holds_its_data_or_zeros),
        TEST(copies_land_at_their_offsets),
        TEST(pinned_memory_takes_part_in_copies),
        TEST(an_empty_buffer_works),
        TEST(a_copy_out_of_bounds_changes_nothing),
        TEST(a_driver_error_has_the_drivers_name),
        TEST(a_callers_own_handles_are_used_and_left_alive),
        TEST(a_second_queue_shares_the_context),
        TEST(devices_open_by_index_or_choice),
        TEST(null_from_a_failed_call_is_an_error),
    };
    return cmocka_run_group_tests(buffers, NULL, NULL);
}
