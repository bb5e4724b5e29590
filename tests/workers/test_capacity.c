/* How many workers there are. */
#include "cache/faults.h"
#include "cache/fixture.h"

#include "os/machine.h"

static void affinity_and_memory_bind(void **state)
{
    (void)state;
    const long long gibibyte = 1LL << 30;
    faults = (kiln_fault_plan){.cpus = 24, .memory = 256 * gibibyte};
    assert_int_equal(kiln_parallel_capacity("nowhere"), 24);
    faults.memory = 3 * gibibyte;
    assert_int_equal(kiln_parallel_capacity("nowhere"), 6);
    faults.memory = gibibyte / 4;
    assert_int_equal(kiln_parallel_capacity("nowhere"), 1);
}

static void check_workers(const clkiln_options *options, size_t expected)
{
    start_journal();
    remove_tree("go");
    remove_tree(cache_directory());
    clkiln *kiln = open_kiln(options);
    clkiln_batch *batch = clkiln_batch_open(kiln, NULL, NULL, NULL);
    for (size_t i = 0; i < expected + 3; i++)
        clkiln_batch_add(batch, target_of(gpu), marked(format("gated%zu", i), "wait go"));
    WAIT_UNTIL(compiles_of("gated") >= expected);
    write_file("go", "");
    assert_int_equal(clkiln_batch_wait_all(batch), CLKILN_OK);
    close_all(batch, kiln);
    assert_int_equal(journal_count("context", ""), expected);
}

static void a_batch_has_as_many_workers_as_it_may(void **state)
{
    (void)state;
    faults.cpus = 1;
    check_workers(NULL, 1);
    faults.cpus = 3;
    check_workers(NULL, (size_t)kiln_parallel_capacity(""));
    set_variable("FAKE_ICD_SMALL_MEMORY", "1");
    check_workers(NULL, 2);
    check_workers(CLKILN_OPTIONS(.jobs = 4), 4);
    set_variable("CLKILN_JOBS", "2");
    check_workers(CLKILN_OPTIONS(.jobs = 4), 2);
}

static void nvidia_workers_open_two_at_a_time_until_all_have_work(void **state)
{
    (void)state;
    const test_device nvidia = open_fake_device("nvidia");
    start_journal();
    set_variable("FAKE_ICD_ON_CONTEXT", "wait open");
    clkiln *kiln = OPEN(.jobs = 5);
    clkiln_batch *batch = clkiln_batch_open(kiln, NULL, NULL, NULL);
    for (size_t i = 0; i < 7; i++)
        clkiln_batch_add(batch, target_of(nvidia), marked(format("gated%zu", i), "wait go"));
    WAIT_UNTIL(journal_count("context", "") >= 2);
    kiln_sleep(0.1);
    assert_int_equal(journal_count("context", ""), 2);
    write_file("open", "");
    WAIT_UNTIL(compiles_of("gated") == 5);
    write_file("go", "");
    assert_int_equal(clkiln_batch_wait_all(batch), CLKILN_OK);
    assert_int_equal(compiles_of("gated"), 7);
    close_all(batch, kiln);
    close_device(nvidia);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FAKE_TEST(affinity_and_memory_bind),
        FAKE_TEST(nvidia_workers_open_two_at_a_time_until_all_have_work),
        FAKE_TEST(a_batch_has_as_many_workers_as_it_may),
    };
    use_fake_driver();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
