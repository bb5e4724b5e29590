/* How many workers there are. */
#include "cache/faults.h"
#include "cache/fixture.h"

#include "os/machine.h"

#include <unistd.h>

static const long long gibibyte = 1LL << 30;

static void set_machine(const char *groups)
{
    faults.cpus = 48;
    faults.memory = 256 * gibibyte;
    write_file("root/proc/self/cgroup", groups);
}

static int capacity_with(const char *setting, const char *value)
{
    write_file(format("root/sys/fs/cgroup/%s", setting), format("%s\n", value));
    return kiln_parallel_capacity("root");
}

static void affinity_and_memory_bind_without_any_group(void **state)
{
    (void)state;
    set_machine("");
    assert_int_equal(kiln_parallel_capacity("nowhere"), 48);
    faults.cpus = 2000;
    assert_int_equal(kiln_parallel_capacity("root"), 512);
    faults.memory = gibibyte / 4;
    assert_int_equal(kiln_parallel_capacity("root"), 1);
}

static void a_unified_group_and_those_above_it_bind(void **state)
{
    (void)state;
    set_machine("0::/slurm/job:7/step\n");
    assert_int_equal(capacity_with("slurm/job:7/step/cpu.max", "max 100000"), 48);
    assert_int_equal(capacity_with("slurm/job:7/step/memory.max", "max"), 48);
    assert_int_equal(capacity_with("other/cpu.max", "100000 100000"), 48);
    assert_int_equal(capacity_with("slurm/job:7/step/cpu.max", "1600000 100000"), 16);
    assert_int_equal(capacity_with("slurm/cpu.max", "425000 50000"), 9);
    assert_int_equal(capacity_with("memory.max", "3221225472"), 6);
    assert_int_equal(capacity_with("slurm/job:7/cpu.max", "1000 100000"), 1);
}

static void the_older_kind_of_group_binds_too(void **state)
{
    (void)state;
    set_machine("5:memory:/box\n4:cpu,cpuacct:/box\n1:name=systemd:/box\nnonsense\n");
    assert_int_equal(capacity_with("cpu,cpuacct/box/cpu.cfs_period_us", "100000"), 48);
    assert_int_equal(capacity_with("cpu,cpuacct/box/cpu.cfs_quota_us", "-1"), 48);
    assert_int_equal(capacity_with("memory/box/memory.limit_in_bytes", "9223372036854771712"), 48);
    assert_int_equal(capacity_with("cpu,cpuacct/box/cpu.cfs_quota_us", "800000"), 8);
    /* A container sees its own group at the top. */
    assert_int_equal(capacity_with("memory/memory.limit_in_bytes", "2147483648"), 4);
}

static void check_workers(const clkiln_options *options, size_t expected)
{
    start_journal();
    remove("go");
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
    setenv("FAKE_ICD_SMALL_MEMORY", "1", 1);
    check_workers(NULL, 2);
    check_workers(CLKILN_OPTIONS(.jobs = 4), 4);
    setenv("CLKILN_JOBS", "2", 1);
    check_workers(CLKILN_OPTIONS(.jobs = 4), 2);
}

static void nvidia_workers_open_two_at_a_time_until_all_have_work(void **state)
{
    (void)state;
    const test_device nvidia = open_fake_device("nvidia");
    start_journal();
    setenv("FAKE_ICD_ON_CONTEXT", "wait open", 1);
    clkiln *kiln = OPEN(.jobs = 5);
    clkiln_batch *batch = clkiln_batch_open(kiln, NULL, NULL, NULL);
    for (size_t i = 0; i < 7; i++)
        clkiln_batch_add(batch, target_of(nvidia), marked(format("gated%zu", i), "wait go"));
    WAIT_UNTIL(journal_count("context", "") >= 2);
    usleep(100000);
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
        FAKE_TEST(affinity_and_memory_bind_without_any_group),
        FAKE_TEST(a_unified_group_and_those_above_it_bind),
        FAKE_TEST(the_older_kind_of_group_binds_too),
        FAKE_TEST(nvidia_workers_open_two_at_a_time_until_all_have_work),
        FAKE_TEST(a_batch_has_as_many_workers_as_it_may),
    };
    use_fake_driver();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
