#include "os/testing_faults.h"

#include <sched.h>
#include <unistd.h>

KILN_WRAP(int, sched_getaffinity, pid_t process, size_t size, cpu_set_t *cpus)
{
    if (!faults.cpus)
        return __real_sched_getaffinity(process, size, cpus);
    CPU_ZERO_S(size, cpus);
    for (size_t i = 0; i < (size_t)faults.cpus; i++)
        CPU_SET_S(2 * i, size, cpus);
    return 0;
}

KILN_WRAP(long, sysconf, int name)
{
    return name == _SC_PHYS_PAGES && faults.memory ? faults.memory / __real_sysconf(_SC_PAGESIZE)
                                                   : __real_sysconf(name);
}
