/* Fails each allocation of each rank in turn. The library is linked in, with its allocators
 * wrapped. Ranks 0 and 1 are a group, 2 and 3 another, and rank 4 has their key but its own name.
 */
#include "mpi/ranks.h"

#include "mpi/message.h"

#include <limits.h>

static int countdown; /* the allocation that takes it to 0 fails */

static size_t link_count;

static bool fails(void)
{
    return countdown > 0 && --countdown == 0;
}

/* An optimiser makes malloc() of some calls to the other two. */
void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *memory, size_t size);

void *__wrap_malloc(size_t size)
{
    return fails() ? NULL : __real_malloc(size);
}

void *__wrap_calloc(size_t count, size_t size)
{
    return fails() ? NULL : __real_calloc(count, size);
}

void *__wrap_realloc(void *memory, size_t size)
{
    return fails() ? NULL : __real_realloc(memory, size);
}

/* Returns whether an allocation failed on any rank. */
static bool build_with_failure(test_device device, int allocation)
{
    clkiln *kiln = clkiln_open(NULL, NULL);
    const clkiln_request *request =
        CLKILN_REQUEST(.file = "heat.cl", .name = rank == 4 ? "other" : NULL,
                       .link = (const char *[]){"part.cl"}, .link_count = link_count);
    clkiln_report *report = NULL;
    countdown = allocation;
    cl_program program =
        clkiln_mpi_build(kiln, MPI_COMM_WORLD, device.context, device.id, request, &report);
    const bool has_failed = allocation > 0 && countdown == 0;
    countdown = 0;
    if (program) {
        assert_contains(compiled_text(program), "int the_step;");
        assert_contains(compiled_text(program), "#define CLKILN_WARP_SIZE ");
        assert_contains(report->log, "step.h:2");
        assert_int_equal(report->file_count, 2 + link_count);
        assert_int_equal(count_occurrences(compiled_text(program), "int the_part;"), link_count);
        clReleaseProgram(program);
    } else if (report && report->error.status != CLKILN_ERROR_MEMORY) {
        fail_msg("rank %d: %s", rank, report->error.message);
    }
    clkiln_report_free(report);
    clkiln_close(kiln);
    const bool any_failed = sum(has_failed) > 0;
    assert_true(any_failed || program);
    return any_failed;
}

static void fail_each_allocation(bool is_cold)
{
    /* Long enough for each message to need memory of its own. */
    write_source("heat.cl",
                 format("#include \"step.h\"\n%*sint lanes = CLKILN_WARP_SIZE;\n", 70000, ""));
    write_source("step.h", "int the_step;\n#pragma fake warning mind the step\n");
    write_source("part.cl", "int the_part;\n");
    const test_device device = fake_device(rank < 2 ? "arm" : "amd");
    unsetenv("FAKE_ICD_JOURNAL");
    for (int victim = 0; victim < rank_count; victim++) {
        int allocation = 0;
        do {
            if (is_cold)
                remove_tree(getenv("XDG_CACHE_HOME"));
            allocation++;
        } while (build_with_failure(device, rank == victim ? allocation : 0));
        assert_true(allocation > 3);
    }
}

static void with_an_empty_cache(void **state)
{
    (void)state;
    fail_each_allocation(true);
}

/* So a wrong entry that a failure left behind would be served later. */
static void with_the_cache_kept(void **state)
{
    (void)state;
    fail_each_allocation(false);
}

static void with_a_part_to_link(void **state)
{
    (void)state;
    link_count = 1;
    fail_each_allocation(true);
    link_count = 0;
}

static void a_message_of_2_gib_is_refused(void **state)
{
    (void)state;
    const kiln_text body = {.arena = &(kiln_arena){0}, .size = (size_t)INT_MAX + 1};
    const kiln_mpi_message message =
        kiln_mpi_message_of(&(kiln_transport){.rank = 7}, KILN_MPI_REPLY, &body);
    clkiln_error error;
    assert_int_equal(message.body.size, 0);
    assert_false(kiln_mpi_begin_reading(&message, &(kiln_reader){0}, &error));
    assert_int_equal(error.status, CLKILN_ERROR_LIMIT);
    assert_contains(error.message, "rank 7 has a message of 2 GiB");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RANK_TEST(with_an_empty_cache),
        RANK_TEST(with_the_cache_kept),
        RANK_TEST(with_a_part_to_link),
        RANK_TEST(a_message_of_2_gib_is_refused),
    };
    use_fake_driver();
    start_ranks(5);
    return finish_ranks(cmocka_run_group_tests(tests, NULL, NULL));
}
