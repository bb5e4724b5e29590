/* Only rank 0 has the module's file. */
#include "mpi/ranks.h"
#include "spirv/modules.h"

static test_device device;

static built build_with(const clkiln_request *request)
{
    if (rank == 0)
        take_module("kernels");
    const clkiln_define define = clkiln_define_flag("FOR_TEXT");
    return build_on(MPI_COMM_WORLD,
                    open_handle(CLKILN_OPTIONS(.defines = &define, .define_count = 1)), device,
                    request);
}

static void each_rank_gets_its_own_constant_and_then_hits(void **state)
{
    (void)state;
    for (clkiln_origin origin = CLKILN_ORIGIN_COMPILED; origin <= CLKILN_ORIGIN_CACHE; origin++) {
        const built result = has_program(
            build_with(CLKILN_REQUEST(.file = "kernels.spv", .root = ".",
                                      SPECS({4, CLKILN_SPEC_INT32, .integer = 10 + rank}))));
        assert_int_equal(run_kernel(device, result.program, "answer"), rank ? 55 : 45);
        assert_int_equal(result.report->origin, origin);
        assert_int_equal(result.report->define_count, 0);
    }
}

static void a_module_in_memory_reaches_the_root_whole(void **state)
{
    (void)state;
    const test_module module = take_module("kernels");
    const clkiln_file table = {"memory.spv", module.bytes, module.size, NULL};
    const built result = has_program(
        build_with(rank ? CLKILN_REQUEST(.file = "memory.spv", .files = &table, .file_count = 1)
                        : CLKILN_REQUEST(.source = module.bytes, .source_length = module.size)));
    assert_int_equal(run_kernel(device, result.program, "answer"), 6);
}

static void every_rank_hears_what_is_wrong(void **state)
{
    (void)state;
    built result = build_with(CLKILN_REQUEST(.file = "kernels.spv", SPECS({7, .text = "1"})));
    assert_contains(lacks_program(result, CLKILN_ERROR_INPUT).report->error.message, "constant 7");
    result = build_with(CLKILN_REQUEST(.file = "kernels.spv", .options = "-DN"));
    assert_contains(lacks_program(result, CLKILN_ERROR_INPUT).report->error.message, "define N");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RANK_TEST(each_rank_gets_its_own_constant_and_then_hits),
        RANK_TEST(a_module_in_memory_reaches_the_root_whole),
        RANK_TEST(every_rank_hears_what_is_wrong),
    };
    use_real_driver();
    /* The driver needs its own libstdc++, and MPI would load the system's. */
    device = open_real_device();
    start_ranks(2);
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    close_device(device);
    return finish_ranks(failures);
}
