/* Whole kernels, each from one OpenCL C source on either back end, against plain C. */
#include "reference.h"
#include "run/fixture.h"

#include <limits.h>

#define PARTS_OF(whole, part) (((whole) + (part)-1) / (part))

static void the_demo_simulates_gravity(void **state)
{
    (void)state;
    enum { STEPS = 2 };
    const clkiln_define defines[] = {clkiln_define_float("TIME_STEP", TIME_STEP),
                                     clkiln_define_float("SOFTENING", SOFTENING)};
    clkiln_program *program =
        build(CLKILN_REQUEST(.root = DEMO_KERNEL_DIR, .file = "nbody.cl",
                             .precision = CLKILN_PRECISION_SINGLE, .defines = defines,
                             .define_count = COUNT(defines)));
    float start[COORDINATES];
    place_bodies(start);
    assert_true(largest_error(start, STEPS) > 10 * TOLERANCE);

    const int count = BODIES;
    clkiln_buffer *position = buffer_of(start, sizeof start);
    const clkiln_arg args[] = {clkiln_arg_buffer(position),
                               clkiln_arg_buffer(buffer_of(NULL, sizeof start)),
                               CLKILN_VALUE(count)};
    for (int i = 0; i < 2 * STEPS; i++)
        assert_done(clkiln_launch_points(function_of(program, i % 2 ? "move" : "accelerate"),
                                         BODIES, args, COUNT(args), &run.error));
    assert_true(largest_error(contents_of(position), STEPS) < TOLERANCE);
}

/* Of small whole numbers, so that every order of summing gives the same product. */
static float *random_matrix(test_random *random, size_t count)
{
    float *matrix = keep(calloc(count, sizeof *matrix));
    for (size_t i = 0; i < count; i++)
        matrix[i] = (float)random_below(random, 19) - 9;
    return matrix;
}

static void a_tiled_matrix_product_is_exact(void **state)
{
    (void)state;
    enum { TILE = 8, ROWS = 37, INNER = 29, COLUMNS = 51 };
    test_random random = {1};
    const float *a = random_matrix(&random, ROWS * INNER);
    const float *b = random_matrix(&random, INNER * COLUMNS);
    float expected[ROWS * COLUMNS] = {0};
    for (int i = 0; i < ROWS * COLUMNS; i++)
        for (int k = 0; k < INNER; k++)
            expected[i] += a[i / COLUMNS * INNER + k] * b[k * COLUMNS + i % COLUMNS];

    const clkiln_define tile = clkiln_define_integer("TILE", TILE);
    clkiln_program *program =
        build(CLKILN_REQUEST(.file = "matrix.cl", .precision = CLKILN_PRECISION_SINGLE,
                             .defines = &tile, .define_count = 1,
                             .overrides = CLKILN_OVERRIDES(.use_staggered_indices = CLKILN_ON)));
    clkiln_buffer *product = buffer_of(NULL, sizeof expected);
    const int rows = ROWS, inner = INNER, columns = COLUMNS;
    const clkiln_arg args[] = {clkiln_arg_buffer(buffer_of(a, ROWS * INNER * sizeof *a)),
                               clkiln_arg_buffer(buffer_of(b, INNER * COLUMNS * sizeof *b)),
                               clkiln_arg_buffer(product),
                               CLKILN_VALUE(rows),
                               CLKILN_VALUE(inner),
                               CLKILN_VALUE(columns)};
    const clkiln_grid grid = {.groups = {PARTS_OF(COLUMNS, TILE), PARTS_OF(ROWS, TILE)},
                              .group_size = {TILE, TILE}};
    assert_done(
        clkiln_launch(function_of(program, "multiply"), &grid, args, COUNT(args), &run.error));
    assert_memory_equal(contents_of(product), expected, sizeof expected);
}

static void a_reduction_uses_two_local_arguments(void **state)
{
    (void)state;
    enum { VALUES = 5003, GROUP = 64, GROUPS = PARTS_OF(VALUES, GROUP) };
    test_random random = {2};
    int values[VALUES], peaks[GROUPS];
    int64_t sums[GROUPS] = {0};
    for (int i = 0; i < VALUES; i++) {
        values[i] = (int)random_below(&random, INT_MAX) - INT_MAX / 4;
        sums[i / GROUP] += values[i];
        if (i % GROUP == 0 || values[i] > peaks[i / GROUP])
            peaks[i / GROUP] = values[i];
    }

    clkiln_function *reduce = function_of(build(CLKILN_REQUEST(.file = "reduction.cl")), "reduce");
    clkiln_buffer *group_sums = buffer_of(NULL, sizeof sums);
    clkiln_buffer *group_peaks = buffer_of(NULL, sizeof peaks);
    const unsigned count = VALUES;
    const clkiln_arg args[] = {clkiln_arg_buffer(buffer_of(values, sizeof values)),
                               CLKILN_VALUE(count),
                               clkiln_arg_local(GROUP * sizeof *sums),
                               clkiln_arg_local(GROUP * sizeof *peaks),
                               clkiln_arg_buffer(group_sums),
                               clkiln_arg_buffer(group_peaks)};
    const clkiln_grid grid = {.groups = {GROUPS}, .group_size = {GROUP}};
    assert_done(clkiln_launch(reduce, &grid, args, COUNT(args), &run.error));
    assert_memory_equal(contents_of(group_sums), sums, sizeof sums);
    assert_memory_equal(contents_of(group_peaks), peaks, sizeof peaks);
}

static void a_histogram_counts_every_byte(void **state)
{
    (void)state;
    const clkiln_facts *facts = clkiln_device_facts(run.kiln, clkiln_queue_target(run.queue), NULL);
    if (facts->implementation == CLKILN_IMPLEMENTATION_CLOVER)
        skip(); /* with LLVM 15, its compiler aborts on any atomic */
    enum { BYTES = 10007 };
    test_random random = {3};
    unsigned char bytes[BYTES];
    unsigned expected[UCHAR_MAX + 1] = {0};
    for (size_t i = 0; i < BYTES; i++) {
        /* Skewed, so that work-items fight over the low bins. */
        bytes[i] = (unsigned char)random_below(&random, 1 + i % COUNT(expected));
        expected[bytes[i]]++;
    }

    clkiln_program *program = build(CLKILN_REQUEST(.file = "histogram.cl"));
    clkiln_buffer *bins = buffer_of(NULL, sizeof expected);
    const unsigned count = BYTES;
    const clkiln_arg args[] = {clkiln_arg_buffer(buffer_of(bytes, sizeof bytes)),
                               CLKILN_VALUE(count), clkiln_arg_buffer(bins)};
    assert_done(clkiln_launch_points(function_of(program, "count_bytes"), BYTES, args, COUNT(args),
                                     &run.error));
    assert_memory_equal(contents_of(bins), expected, sizeof expected);
}

int test_algorithms(void)
{
    const struct CMUnitTest algorithms[] = {
        TEST(the_demo_simulates_gravity),
        TEST(a_tiled_matrix_product_is_exact),
        TEST(a_reduction_uses_two_local_arguments),
        TEST(a_histogram_counts_every_byte),
    };
    return cmocka_run_group_tests(algorithms, NULL, NULL);
}
