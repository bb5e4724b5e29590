/* On a real driver, whose own cache no two ranks share. The kernels run. */
#include "mpi/ranks.h"

static test_device device;

static void write_answer(void)
{
    write_source("my kernels/answer.cl", "#include \"value.h\"\n"
                                         "kernel void answer(global int *out)\n"
                                         "{ *out = ANSWER + 100 * CLKILN_WARP_SIZE; }\n");
    write_source("my kernels/value.h", "#define ANSWER 42\n");
}

static void check_answer(built result)
{
    assert_int_equal(run_kernel(device, has_program(result).program, "answer"),
                     42 + 100 * result.report->warp_size);
}

static void ranks_that_see_nothing_get_a_working_program(void **state)
{
    (void)state;
    write_answer();
    if (rank != 0) {
        setenv("CLKILN_FILE_PATH", scratch_path("absent"), 1);
        setenv("CLKILN_CACHE_DIR", "/dev/null/cache", 1);
    }
    for (int run = 0; run < 2; run++) {
        /* The first time, the reader has no device, so even the compiling rank sees nothing. */
        const bool has_device = rank != 0 || run == 1;
        const built result =
            build_on(MPI_COMM_WORLD, open_handle(CLKILN_OPTIONS(.root = "my kernels")),
                     has_device ? device : (test_device){0}, CLKILN_REQUEST(.file = "answer.cl"));
        if (!has_device)
            continue;
        check_answer(result);
        assert_int_equal(result.report->origin, run ? CLKILN_ORIGIN_CACHE : CLKILN_ORIGIN_COMPILED);
    }
    assert_string_equal(said.text, "");
}

static void an_unpinned_program_is_compiled_each_time(void **state)
{
    (void)state;
    if (!platform_is(device, "Portable Computing Language"))
        skip();
    write_answer();
    setenv("POCL_EXTRA_BUILD_FLAGS", "-I/nowhere", 1);
    const clkiln_request *request = CLKILN_REQUEST(.file = "my kernels/answer.cl");
    const built result = build_on(MPI_COMM_WORLD, open_handle(NULL), device, request);
    check_answer(result);
    assert_contains(result.report->reason, "unpinned");
    write_source("my kernels/value.h", "#define ANSWER undeclared\n");
    const built again = build_on(MPI_COMM_WORLD, open_handle(NULL), device, request);
    assert_contains(lacks_program(again, CLKILN_ERROR_COMPILE).report->log, "my kernels/value.h:1");
    assert_same_everywhere(again.report->log);
    assert_contains(again.report->error.message, "must be able to read");
}

static void every_rank_gets_a_linked_program(void **state)
{
    (void)state;
    write_source("main.cl",
                 "int six(void);\nkernel void answer(global int *out) { *out = 7 * six(); }\n");
    write_source("six.cl", "int six(void) { return 6; }\n");
    const built result = build_on(MPI_COMM_WORLD, open_handle(NULL), device,
                                  CLKILN_REQUEST(.file = "main.cl", LINK("six.cl")));
    assert_int_equal(run_kernel(device, has_program(result).program, "answer"), 42);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RANK_TEST(ranks_that_see_nothing_get_a_working_program),
        RANK_TEST(an_unpinned_program_is_compiled_each_time),
        RANK_TEST(every_rank_gets_a_linked_program),
    };
    use_real_driver();
    start_ranks(3);
    device = open_real_device();
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    close_device(device);
    return finish_ranks(failures);
}
