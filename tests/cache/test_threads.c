/* Sixteen threads on one handle. These also run under ThreadSanitizer. */
#include "cache/fixture.h"

#include "os/path.h"
#include "os/thread.h"

#include <stdatomic.h>

enum { THREADS = 16, PROGRAMS = 8 };

typedef struct team {
    clkiln *kiln;
    test_device device;
    clkiln_batch *batch;
    const clkiln_request *requests[PROGRAMS];
    const clkiln_request *expected[PROGRAMS];
    const char *directory;
    atomic_size_t next_number;
    atomic_size_t right_programs;
    size_t progress_calls; /* not atomic: they come one at a time */
} team;

/* The programs have one file name and one text, but lie in folders with different headers. */
static void prepare(team *all, const clkiln_options *options, test_device device)
{
    *all = (team){.kiln = open_kiln(options), .device = device, .directory = scratch_path("")};
    for (size_t i = 0; i < PROGRAMS; i++) {
        const char *root = format("folder %zu", i);
        all->expected[i] = numbered(i);
        write_file(format("%s/main.cl", root), "#include \"own.h\"\nint n = CLKILN_WARP_SIZE;\n");
        write_file(format("%s/own.h", root), all->expected[i]->source);
        all->requests[i] = with_flags(CLKILN_REQUEST(.file = "main.cl", .root = root), 0);
    }
}

/* Returns this thread's number once all have come. */
static size_t join(team *all)
{
    const size_t number = all->next_number++;
    while (all->next_number < THREADS)
        kiln_sleep(0.0001);
    return number;
}

static void check_program(team *all, cl_program program, size_t which)
{
    char *directory = kiln_working_directory();
    all->right_programs += is_made_from(program, all->expected[which]) && directory &&
                           strcmp(directory, all->directory) == 0;
    free(directory);
    if (program)
        clReleaseProgram(program);
}

static void run_team(team *all, void *(*work)(void *))
{
    kiln_thread threads[THREADS];
    for (size_t i = 0; i < THREADS; i++)
        assert_true(kiln_thread_start(&threads[i], work, all));
    for (size_t i = 0; i < THREADS; i++)
        kiln_thread_join(threads[i]);
    clkiln_batch_close(all->batch);
    clkiln_close(all->kiln);
    assert_int_equal(all->right_programs, THREADS * PROGRAMS);
    assert_no_temporary_files();
}

static void build_one(team *all, size_t which)
{
    check_program(
        all,
        clkiln_build(all->kiln, all->device.context, all->device.id, all->requests[which], NULL),
        which);
}

static void *build_each(void *argument)
{
    const size_t number = join(argument);
    for (size_t i = 0; i < PROGRAMS; i++)
        build_one(argument, (number + i) % PROGRAMS);
    return NULL;
}

static void check_each_compiles_once(const clkiln_options *options)
{
    team all;
    start_journal();
    set_variable("FAKE_ICD_ON_COMPILE", "sleep 5");
    prepare(&all, options, gpu);
    run_team(&all, build_each);
    assert_int_equal(compiles_of("void p0"), PROGRAMS);
    assert_int_equal(journal_count("probe", ""), 1);
    assert_warnings(0);
}

static void each_program_is_compiled_once(void **state)
{
    (void)state;
    check_each_compiles_once(CLKILN_OPTIONS(.no_cache = true));
    check_each_compiles_once(NULL);
}

static void *build_and_maintain(void *argument)
{
    team *all = argument;
    const size_t number = join(all);
    for (size_t i = 0; i < PROGRAMS; i++) {
        build_one(all, (number + i) % PROGRAMS);
        if (i == number % PROGRAMS)
            clkiln_cache_maintain(all->kiln, (clkiln_cache_action)(number % 4), NULL, NULL);
    }
    return NULL;
}

static void trimming_and_clearing_fail_no_build(void **state)
{
    (void)state;
    team all;
    prepare(&all, CLKILN_OPTIONS(.cache_size = 4000), gpu);
    run_team(&all, build_and_maintain);
    assert_int_equal(maintain(CLKILN_CACHE_VERIFY).damaged, 0);
}

static void count_progress(void *all, const clkiln_progress *progress)
{
    ((team *)all)->progress_calls += progress->report->error.status == CLKILN_OK;
}

static void *share_a_batch(void *argument)
{
    team *all = argument;
    const size_t number = join(all);
    for (size_t i = 0; i < PROGRAMS; i++) {
        const size_t which = (number + i) % PROGRAMS;
        const size_t index =
            clkiln_batch_add(all->batch, target_of(all->device), all->requests[which]);
        check_program(all, clkiln_batch_take_program(all->batch, index), which);
    }
    clkiln_batch_wait_all(all->batch);
    return NULL;
}

static void one_batch_serves_them_all(void **state)
{
    (void)state;
    team all;
    prepare(&all, CLKILN_OPTIONS(.jobs = 3), gpu);
    all.batch = clkiln_batch_open(all.kiln, count_progress, &all, NULL);
    run_team(&all, share_a_batch);
    assert_int_equal(all.progress_calls, THREADS * PROGRAMS);
    assert_int_equal(compiles_of("void p0"), PROGRAMS);
}

static void *build_then_let_the_background_work(void *argument)
{
    team *all = argument;
    build_each(all);
    clkiln_cache_stats stats = {.size = sizeof stats};
    for (int tries = 0; tries < 600 && stats.programs < PROGRAMS; tries++) {
        kiln_sleep(0.1);
        clkiln_cache_maintain(all->kiln, CLKILN_CACHE_STATS, &stats, NULL);
    }
    return NULL;
}

static void the_background_store_follows_them(void **state)
{
    (void)state;
    team all;
    const test_device pocl = open_fake_device("pocl");
    prepare(&all, NULL, pocl);
    run_team(&all, build_then_let_the_background_work);
    assert_int_equal(journal_count("binary", ""), PROGRAMS);
    close_device(pocl);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FAKE_TEST(each_program_is_compiled_once),
        FAKE_TEST(trimming_and_clearing_fail_no_build),
        FAKE_TEST(one_batch_serves_them_all),
        FAKE_TEST(the_background_store_follows_them),
    };
    use_fake_driver();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
