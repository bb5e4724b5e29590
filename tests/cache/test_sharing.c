/* Compile once: within a process, and among processes. */
#include "cache/faults.h"
#include "cache/fixture.h"

#include "cache/lock.h"
#include "os/thread.h"

static void check_asked_twice(const clkiln_options *options, const clkiln_request *request)
{
    clkiln *kiln = open_kiln(options);
    cl_program first = clkiln_build(kiln, gpu.context, gpu.id, request, NULL);
    cl_program second = clkiln_build(kiln, gpu.context, gpu.id, request, NULL);
    clkiln_close(kiln);
    assert_int_equal(compiles_of(request->name), 1);
    assert_ptr_not_equal(first, second);
    assert_true(is_made_from(first, request));
    clReleaseProgram(first);
    assert_true(is_made_from(second, request));
    clReleaseProgram(second);
}

static void a_program_asked_for_twice_is_compiled_once(void **state)
{
    (void)state;
    check_asked_twice(CLKILN_OPTIONS(.no_cache = true), numbered(1));
    check_asked_twice(NULL, with_flags(numbered(2), CLKILN_NO_CACHE));
    assert_false(file_exists(cache_directory()));
    check_asked_twice(NULL, numbered(3));
}

/* Each child leaves a file once a lock has made it wait. */
static void *watch_for_wait(void *path)
{
    while (!calls.waits)
        kiln_sleep(0.01);
    kiln_write_file(path, (kiln_bytes){0});
    return NULL;
}

static int join_crowd(const char *order)
{
    kiln_thread watcher;
    char *path = copy_text(format("waiting/%ld", kiln_process_id()));
    return kiln_thread_start(&watcher, watch_for_wait, path) ? build_in_child(order) : CHILD_FAILED;
}

static int join_from_another_node(const char *order)
{
    faults.is_on_another_node = true;
    return join_crowd(order);
}

enum { LARGEST_CROWD = 64 };

typedef struct crowd {
    size_t size;
    test_process children[LARGEST_CROWD];
} crowd;

static size_t count_waiting(void)
{
    return count_occurrences(list_tree("waiting"), "\n");
}

/* Returns when one of them is in the compiler, and all the others wait for it. */
static crowd gather(size_t size, test_play *join, const clkiln_request *request)
{
    crowd all = {.size = size};
    make_directory("waiting");
    for (size_t i = 0; i < size; i++)
        all.children[i] = start_role(join, order_for(request));
    WAIT_UNTIL(compiles_of(request->name) + count_waiting() >= size && compiles_of(request->name));
    assert_int_equal(compiles_of(request->name), 1);
    return all;
}

static size_t count_ending_with(const crowd *all, int status)
{
    size_t count = 0;
    for (size_t i = 0; i < all->size; i++)
        count += finish_child(all->children[i]) == status;
    return count;
}

static void sixty_four_processes_on_an_empty_cache_compile_once(void **state)
{
    (void)state;
    const crowd all = gather(64, join_crowd, marked("shared", "wait go"));
    write_file("go", "");
    assert_int_equal(count_ending_with(&all, CHILD_HIT), 63);
    assert_int_equal(compiles_of("shared"), 1);
    assert_string_equal(leftovers(), "");
    const clkiln_cache_stats stats = maintain(CLKILN_CACHE_VERIFY);
    assert_int_equal(stats.programs, 1);
    assert_int_equal(stats.damaged, 0);
}

static void the_nodes_of_a_cluster_compile_once(void **state)
{
    (void)state;
    if (!kiln_has_node_faults)
        skip();
    const crowd all = gather(4, join_from_another_node, marked("shared", "wait go"));
    write_file("go", "");
    assert_int_equal(count_ending_with(&all, CHILD_HIT), 3);
    assert_int_equal(compiles_of("shared"), 1);
}

static void thirty_two_that_race_freely_compile_and_probe_once(void **state)
{
    (void)state;
    const clkiln_request *request = CLKILN_REQUEST(.source = "int lanes = CLKILN_WARP_SIZE;");
    set_variable("FAKE_ICD_ON_COMPILE", "sleep 20");
    crowd all = {.size = 32};
    for (size_t i = 0; i < all.size; i++)
        all.children[i] = start_build(request);
    assert_int_equal(count_ending_with(&all, CHILD_HIT), 31);
    assert_int_equal(compiles_of("int lanes"), 1);
    assert_int_equal(journal_count("probe", ""), 1);
}

/* The others follow only when the first has filled PoCL's own cache, and then all at once. */
static void on_pocl_the_others_wait_for_the_first_and_not_for_each_other(void **state)
{
    (void)state;
    close_device(gpu);
    gpu = open_fake_device("pocl");
    set_variable("FAKE_ICD_ON_COMPILE", "wait first");
    const clkiln_request *request = numbered(1);
    const test_process first = start_build(request);
    WAIT_UNTIL(compiles_of("p001"));
    set_variable("FAKE_ICD_ON_COMPILE", "wait others");
    const crowd others = gather(8, join_crowd, request);
    WAIT_UNTIL(count_waiting() == 8);
    write_file("first", "");
    WAIT_UNTIL(compiles_of("p001") == 9);
    write_file("others", "");
    assert_int_equal(finish_child(first), CHILD_COMPILED);
    assert_int_equal(count_ending_with(&others, CHILD_COMPILED), 8);
    assert_int_equal(journal_count("binary", ""), 0);
}

static void a_holder_that_is_killed_frees_the_others(void **state)
{
    (void)state;
    unset_variable(kiln_cache_home_variable);
    set_variable("CLKILN_CACHE_DIR", "chosen");
    const crowd all = gather(2, join_crowd, marked("shared", "wait go"));
    assert_true(kiln_kill(journal_last("compile", "shared").pid));
    WAIT_UNTIL(compiles_of("shared") == 2);
    write_file("go", "");
    assert_int_equal(count_ending_with(&all, CHILD_COMPILED), 1);
    assert_hit(run(marked("shared", "wait go")));
    assert_string_equal(list_tree(get_variable(kiln_home_variable)), "");
}

static test_process hold_lock_for_ever(const clkiln_request *request)
{
    set_variable("FAKE_ICD_ON_COMPILE", "hang");
    const test_process holder = start_build(request);
    WAIT_UNTIL(compiles_of(request->name));
    unset_variable("FAKE_ICD_ON_COMPILE");
    return holder;
}

static void a_wait_of_two_minutes_ends_and_hits_take_no_lock(void **state)
{
    (void)state;
    const test_process holder = hold_lock_for_ever(numbered(1));
    clkiln *kiln = OPEN(.jobs = CLKILN_NO_WORKERS);
    clkiln_batch *batch = submit(kiln, gpu, REQUESTS(numbered(1)));
    WAIT_UNTIL(calls.waits >= 2);
    skip_seconds(30);
    const unsigned tries = calls.waits;
    WAIT_UNTIL(calls.waits >= tries + 2);
    assert_int_equal(compiles_of("p001"), 1);
    skip_seconds(91);
    assert_int_equal(clkiln_batch_wait_all(batch), CLKILN_OK);
    close_all(batch, kiln);

    reset_faults();
    assert_hit(run(numbered(1)));
    assert_int_equal(calls.locks, 0);
    assert_warnings(1);
    assert_contains(heard.text, "p001: waiting for another process");
    assert_true(kiln_kill(holder.pid));
    finish_child(holder);
}

static void a_long_wait_polls_seldom(void **state)
{
    (void)state;
    const kiln_lock lock = {.waited = 60, .has_waited_for_process = true};
    assert_true(kiln_lock_delay(&(kiln_lock){0}) <= 0.01);
    assert_true(kiln_lock_delay(&lock) >= 0.1 && kiln_lock_delay(&lock) <= 0.5);
}

static void a_batch_goes_on_past_a_locked_program_and_can_cancel_it(void **state)
{
    (void)state;
    const test_process holder = hold_lock_for_ever(numbered(1));
    clkiln *kiln = OPEN(.jobs = 1);
    clkiln_batch *batch = submit(kiln, gpu, REQUESTS(numbered(1), numbered(2)));
    assert_int_equal(status_at(batch, 1), CLKILN_OK);
    clkiln_batch_cancel(batch);
    assert_int_equal(status_at(batch, 0), CLKILN_ERROR_CANCELLED);
    close_all(batch, kiln);
    assert_true(kiln_kill(holder.pid));
    finish_child(holder);
}

enum { PROGRAMS = 6 };

static const clkiln_request *gated(size_t number)
{
    return marked(format("gated%zu", number), format("wait go%zu", number));
}

static int build_in_order(const char *order)
{
    const bool is_backwards = strcmp(order, "backwards") == 0;
    gpu = open_fake_device("amd");
    clkiln_batch *batch = clkiln_batch_open(OPEN(.jobs = 1), NULL, NULL, NULL);
    for (size_t i = 0; i < PROGRAMS; i++)
        clkiln_batch_add(batch, target_of(gpu), gated(is_backwards ? PROGRAMS - 1 - i : i));
    const int status = (int)clkiln_batch_wait_all(batch);
    clkiln_batch_close(batch);
    return status;
}

static void batches_in_opposite_order_share_the_work(void **state)
{
    (void)state;
    const test_process forwards = start_role(build_in_order, "forwards");
    const test_process backwards = start_role(build_in_order, "backwards");
    /* At each step both are in the compiler, so neither is waiting for the other. */
    for (size_t step = 0; step < PROGRAMS / 2; step++) {
        WAIT_UNTIL(compiles_of("gated") == 2 * step + 2);
        write_file(format("go%zu", step), "");
        write_file(format("go%zu", PROGRAMS - 1 - step), "");
    }
    assert_int_equal(finish_child(forwards), CLKILN_OK);
    assert_int_equal(finish_child(backwards), CLKILN_OK);
    assert_int_equal(compiles_of("gated"), PROGRAMS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FAKE_TEST(a_program_asked_for_twice_is_compiled_once),
        FAKE_TEST(sixty_four_processes_on_an_empty_cache_compile_once),
        FAKE_TEST(the_nodes_of_a_cluster_compile_once),
        FAKE_TEST(thirty_two_that_race_freely_compile_and_probe_once),
        FAKE_TEST(on_pocl_the_others_wait_for_the_first_and_not_for_each_other),
        FAKE_TEST(a_holder_that_is_killed_frees_the_others),
        FAKE_TEST(a_wait_of_two_minutes_ends_and_hits_take_no_lock),
        FAKE_TEST(a_long_wait_polls_seldom),
        FAKE_TEST(a_batch_goes_on_past_a_locked_program_and_can_cancel_it),
        FAKE_TEST(batches_in_opposite_order_share_the_work),
    };
    OFFER_ROLES(ROLE(build_in_child), ROLE(build_in_order), ROLE(join_crowd),
                ROLE(join_from_another_node));
    use_fake_driver();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
