/* How many workers Linux's control groups allow. */
#include "cache/faults.h"
#include "cache/fixture.h"

#include "os/machine.h"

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

int main(void)
{
    const struct CMUnitTest tests[] = {
        FAKE_TEST(affinity_and_memory_bind_without_any_group),
        FAKE_TEST(a_unified_group_and_those_above_it_bind),
        FAKE_TEST(the_older_kind_of_group_binds_too),
    };
    use_fake_driver();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
