/* Programs, grids and arguments. */
#include "run/fixture.h"

static clkiln_program *launches_program(void)
{
    static clkiln_program *program;
    if (!program)
        program = build(CLKILN_REQUEST(.file = "launches.cl"));
    return program;
}

static clkiln_function *kernel(const char *name)
{
    return function_of(launches_program(), name);
}

static clkiln_status add(clkiln_function *function, clkiln_buffer *values, uint64_t count, int term)
{
    return clkiln_launch_points(
        function, count,
        CLKILN_ARGS(clkiln_arg_buffer(values), CLKILN_VALUE(count), CLKILN_VALUE(term)),
        &run.error);
}

static void every_point_runs_once(void **state)
{
    (void)state;
    const size_t group = clkiln_function_group_size(kernel("add"));
    const size_t counts[] = {0, 1, group - 1, group, group + 1, 3 * group + 7};
    for (size_t c = 0; c < COUNT(counts); c++) {
        clkiln_buffer *values = buffer_of(NULL, (counts[c] + 1) * sizeof(int));
        assert_done(add(kernel("add"), values, counts[c], 5));
        const int *result = contents_of(values);
        for (size_t i = 0; i <= counts[c]; i++)
            assert_int_equal(result[i], i < counts[c] ? 5 : 0);
    }
}

static void grids_have_up_to_three_dimensions(void **state)
{
    (void)state;
    const struct {
        clkiln_grid grid;
        int x, y, z;
    } cases[] = {{{.groups = {3}, .group_size = {4}}, 12, 1, 1},
                 {{.groups = {3, 5}, .group_size = {4, 1}}, 12, 5, 1},
                 {{.groups = {2, 3, 5}, .group_size = {4, 3, 2}}, 8, 9, 10}};
    for (size_t c = 0; c < COUNT(cases); c++) {
        const int x = cases[c].x, y = cases[c].y, count = x * y * cases[c].z;
        clkiln_buffer *out = buffer_of(NULL, (size_t)count * sizeof(int));
        assert_done(clkiln_launch(kernel("coordinates"), &cases[c].grid,
                                  CLKILN_ARGS(clkiln_arg_buffer(out)), &run.error));
        const int *result = contents_of(out);
        for (int i = 0; i < count; i++)
            assert_int_equal(result[i], 10000 * (i / x / y) + 100 * (i / x % y) + i % x);
    }
}

static void a_required_group_size_is_kept(void **state)
{
    (void)state;
    clkiln_buffer *out = buffer_of(NULL, 48 * sizeof(int));
    const clkiln_arg arg = clkiln_arg_buffer(out);
    assert_int_equal(clkiln_function_group_size(kernel("fixed_group")), 24);
    assert_done(clkiln_launch_points(kernel("fixed_group"), 25, &arg, 1, &run.error));
    assert_int_equal(((const int *)contents_of(out))[47], 24);

    const clkiln_grid smaller = {.groups = {1}, .group_size = {12}};
    assert_refused(clkiln_launch(kernel("fixed_group"), &smaller, &arg, 1, &run.error),
                   CLKILN_ERROR_INPUT, "requires groups of 24 x 1 x 1, not 12");
}

static void a_bad_grid_is_refused(void **state)
{
    (void)state;
    const struct {
        clkiln_grid grid;
        clkiln_status status;
        const char *part;
    } cases[] = {
        {{.groups = {1}}, CLKILN_ERROR_INPUT, "group_size[0] is 0"},
        {{.groups = {1, 2}, .group_size = {1}}, CLKILN_ERROR_INPUT, "both be set"},
        {{.groups = {1}, .group_size = {1, 2}}, CLKILN_ERROR_INPUT, "both be set"},
        {{.groups = {1}, .group_size = {1, 0, 2}}, CLKILN_ERROR_INPUT, "both be set"},
        {{.groups = {1}, .group_size = {1 << 20}}, CLKILN_ERROR_LIMIT, "group_size[0] is 1048576"},
        {{.groups = {1, 1}, .group_size = {256, 256}}, CLKILN_ERROR_LIMIT, "not 65536"},
        {{.groups = {SIZE_MAX / 2 + 2}, .group_size = {2}}, CLKILN_ERROR_LIMIT, "split the launch"},
    };
    const clkiln_arg arg = clkiln_arg_buffer(buffer_of(NULL, 64));
    for (size_t c = 0; c < COUNT(cases); c++)
        assert_refused(clkiln_launch(kernel("coordinates"), &cases[c].grid, &arg, 1, &run.error),
                       cases[c].status, cases[c].part);
    assert_refused(clkiln_launch_points(kernel("coordinates"), SIZE_MAX, &arg, 1, &run.error),
                   CLKILN_ERROR_LIMIT, "split the launch");
}

static void bad_arguments_are_refused(void **state)
{
    (void)state;
    const uint64_t one = 1;
    const int five = 5;
    const clkiln_arg values = clkiln_arg_buffer(buffer_of(NULL, sizeof(int)));
    const clkiln_arg pinned = clkiln_arg_buffer(clkiln_buffer_new_pinned(run.queue, 4, NULL));
    const clkiln_arg count = CLKILN_VALUE(one), term = CLKILN_VALUE(five);
    const struct {
        clkiln_arg args[4];
        size_t count;
        const char *part;
    } cases[] = {
        {{values, count}, 2, "takes 3 arguments, but 2"},
        {{values, count, term, term}, 4, "takes 3 arguments, but 4"},
        {{values, term, term}, 3, "argument 1 of add"},
        {{term, count, term}, 3, "argument 0 of add"},
        {{values, count, clkiln_arg_local(4)}, 3, "argument 2 of add"},
        {{values, count, clkiln_arg_value(NULL, 4)}, 3, "no bytes"},
        {{clkiln_arg_buffer(NULL), count, term}, 3, "NULL buffer"},
        {{pinned, count, term}, 3, "pinned"},
    };
    for (size_t c = 0; c < COUNT(cases); c++)
        assert_refused(
            clkiln_launch_points(kernel("add"), 1, cases[c].args, cases[c].count, &run.error),
            CLKILN_ERROR_INPUT, cases[c].part);
    assert_int_equal(*(const int *)contents_of(values.data), 0);

    /* CUDA tells only a parameter's size, and takes any 8 bytes for a device pointer. */
    if (run.backend == CLKILN_BACKEND_OPENCL)
        assert_refused(
            clkiln_launch_points(kernel("add"), 1, CLKILN_ARGS(count, count, term), &run.error),
            CLKILN_ERROR_INPUT, "clkiln_arg_buffer()");
}

static clkiln_status reverse(clkiln_buffer *values, int count, size_t local_size)
{
    const clkiln_grid grid = {.groups = {1}, .group_size = {32}};
    return clkiln_launch(
        kernel("reverse"), &grid,
        CLKILN_ARGS(clkiln_arg_buffer(values), CLKILN_VALUE(count), clkiln_arg_local(local_size)),
        &run.error);
}

static void local_memory_goes_up_to_the_devices_limit(void **state)
{
    (void)state;
    enum { LARGE = 15000, SMALL = 4000 }; /* ints: over 48 KiB, and under 16 KiB */
    int *start = keep(calloc(LARGE, sizeof *start));
    for (int i = 0; i < LARGE; i++)
        start[i] = i;
    clkiln_buffer *values = buffer_of(start, LARGE * sizeof *start);
    assert_refused(reverse(values, 1, SIZE_MAX), CLKILN_ERROR_LIMIT, "but the device has ");
    const size_t limit = strtoul(strrchr(run.error.message, ' '), NULL, 10);
    assert_true(run.backend != CLKILN_BACKEND_CUDA || limit > 48 * 1024);
    assert_refused(reverse(values, 1, limit + 1), CLKILN_ERROR_LIMIT, "local or shared memory");

    const int count = limit >= LARGE * sizeof *start ? LARGE : SMALL;
    assert_done(reverse(values, count, (size_t)count * sizeof *start));
    const int *result = contents_of(values);
    for (int i = 0; i < count; i++)
        assert_int_equal(result[i], count - 1 - i);
}

static void a_cuda_template_gets_dynamic_shared_memory(void **state)
{
    (void)state;
    if (run.backend != CLKILN_BACKEND_CUDA)
        skip();
    const char *name = "arrays::reverse<float>";
    clkiln_program *program =
        build(CLKILN_REQUEST(.file = "launches.cu", .precision = CLKILN_PRECISION_SINGLE,
                             .instances = &name, .instance_count = 1));
    const float start[] = {1, 2, 3}, expected[] = {6, 4, 2};
    const int count = COUNT(start);
    clkiln_buffer *values = buffer_of(start, sizeof start);
    const clkiln_grid grid = {.groups = {1}, .group_size = {32}, .shared_size = 60000};
    assert_done(clkiln_launch(function_of(program, name), &grid,
                              CLKILN_ARGS(clkiln_arg_buffer(values), CLKILN_VALUE(count)),
                              &run.error));
    assert_memory_equal(contents_of(values), expected, sizeof expected);
}

static void functions_are_found_by_name(void **state)
{
    (void)state;
    assert_ptr_equal(kernel("add"), kernel("add"));
    assert_non_null(clkiln_function_native(kernel("add")));
    assert_refused(status_of(clkiln_program_function(launches_program(), "sub", &run.error)),
                   CLKILN_ERROR_NOT_FOUND, "fixed_group");
}

static void assert_adds(clkiln_program *program)
{
    clkiln_buffer *value = buffer_of(&(int){40}, sizeof(int));
    assert_done(add(function_of(program, "add"), value, 1, 2));
    clkiln_program_free(program); /* while its kernel may still be running */
    assert_int_equal(*(const int *)contents_of(value), 42);
}

static void a_wrapped_program_is_left_alive(void **state)
{
    (void)state;
    for (int round = 0; round < 2; round++)
        assert_adds(
            clkiln_program_wrap(run.queue, clkiln_program_native(launches_program()), &run.error));
}

static void programs_come_from_a_batch(void **state)
{
    (void)state;
    const clkiln_target target = clkiln_queue_target(run.queue);
    clkiln_batch *batch = clkiln_batch_open(run.kiln, NULL, NULL, &run.error);
    const size_t good = clkiln_batch_add(batch, target, CLKILN_REQUEST(.file = "launches.cl"));
    const size_t bad = clkiln_batch_add(batch, target, CLKILN_REQUEST(.file = "absent.cl"));
    clkiln_program *program = clkiln_program_take(run.queue, batch, good, &run.error);
    assert_done(status_of(program));
    assert_refused(status_of(clkiln_program_take(run.queue, batch, good, &run.error)),
                   CLKILN_ERROR_INPUT, "taken before");
    assert_refused(status_of(clkiln_program_take(run.queue, batch, bad, &run.error)),
                   CLKILN_ERROR_NOT_FOUND, "absent.cl");
    assert_refused(status_of(clkiln_program_take(run.queue, batch, 2, &run.error)),
                   CLKILN_ERROR_INPUT, "no program 2");
    clkiln_batch_close(batch);
    assert_adds(program);
}

int test_launches(void)
{
    const struct CMUnitTest launches[] = {
        TEST(every_point_runs_once),
        TEST(grids_have_up_to_three_dimensions),
        TEST(a_required_group_size_is_kept),
        TEST(a_bad_grid_is_refused),
        TEST(bad_arguments_are_refused),
        TEST(local_memory_goes_up_to_the_devices_limit),
        TEST(a_cuda_template_gets_dynamic_shared_memory),
        TEST(functions_are_found_by_name),
        TEST(a_wrapped_program_is_left_alive),
        TEST(programs_come_from_a_batch),
    };
    return cmocka_run_group_tests(launches, NULL, NULL);
}
