#include "os/machine.h"

#include "os/windows/wide.h"

static uint64_t least(uint64_t first, uint64_t second)
{
    return first < second ? first : second;
}

static uint64_t count_bits(uint64_t mask)
{
    uint64_t count = 0;
    for (; mask; mask &= mask - 1)
        count++;
    return count;
}

/* A mask covers one group of up to 64 CPUs, and is 0 for a process that spans several. One that has
 * its whole group is not confined: Windows spreads the workers over the others. */
static uint64_t allowed_cpus(uint64_t all)
{
    DWORD_PTR own = 0;
    DWORD_PTR group = 0;
    return GetProcessAffinityMask(GetCurrentProcess(), &own, &group) && own != group
               ? count_bits(own)
               : all;
}

/* A rate is in ten-thousandths of the whole machine. A weight sets no limit. */
static uint64_t cpus_of_job(uint64_t all)
{
    enum { WHOLE = 10000, HAS_LOWEST_AND_HIGHEST = 0x10, HIGHEST_SHIFT = 16 };
    JOBOBJECT_CPU_RATE_CONTROL_INFORMATION control = {0};
    if (!QueryInformationJobObject(NULL, JobObjectCpuRateControlInformation, &control,
                                   sizeof control, NULL) ||
        !(control.ControlFlags & JOB_OBJECT_CPU_RATE_CONTROL_ENABLE) ||
        (control.ControlFlags & JOB_OBJECT_CPU_RATE_CONTROL_WEIGHT_BASED))
        return all;
    const uint64_t rate = control.ControlFlags & HAS_LOWEST_AND_HIGHEST
                              ? control.CpuRate >> HIGHEST_SHIFT
                              : control.CpuRate;
    return (all * rate + WHOLE - 1) / WHOLE;
}

static uint64_t compiles_of_job(void)
{
    /* The supervisor, the compiler and its console. */
    enum { PROCESSES_PER_COMPILE = 3 };
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {0};
    uint64_t compiles = UINT64_MAX;
    if (!QueryInformationJobObject(NULL, JobObjectExtendedLimitInformation, &limits, sizeof limits,
                                   NULL))
        return compiles;
    const JOBOBJECT_BASIC_LIMIT_INFORMATION *basic = &limits.BasicLimitInformation;
    if (basic->LimitFlags & JOB_OBJECT_LIMIT_JOB_MEMORY)
        compiles = limits.JobMemoryLimit / KILN_BYTES_PER_COMPILE;
    if (basic->LimitFlags & JOB_OBJECT_LIMIT_ACTIVE_PROCESS)
        compiles = least(compiles, basic->ActiveProcessLimit / PROCESSES_PER_COMPILE);
    return compiles;
}

int kiln_parallel_capacity(const char *system_root)
{
    (void)system_root;
    const uint64_t all = GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
    uint64_t capacity = least(least(allowed_cpus(all), cpus_of_job(all)), compiles_of_job());
    MEMORYSTATUSEX memory = {.dwLength = sizeof memory};
    if (GlobalMemoryStatusEx(&memory))
        capacity = least(capacity, memory.ullTotalPhys / KILN_BYTES_PER_COMPILE);
    return capacity > 1 ? (int)capacity : 1;
}
