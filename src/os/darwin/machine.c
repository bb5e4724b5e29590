/* What sysctl(3) says of the machine and the system. */
#include "os/machine.h"
#include "os/system_opencl.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sysctl.h>
#include <unistd.h>

const bool kiln_opencl_has_layers = false;

const char *kiln_loader_obstacle(void)
{
    return NULL;
}

/* `text` has `room` bytes. */
static void append_setting(char *text, size_t room, const char *name)
{
    char value[128] = "";
    size_t size = sizeof value - 1;
    sysctlbyname(name, value, &size, NULL, 0);
    const size_t used = strlen(text);
    snprintf(text + used, room - used, "%s\n", value);
}

/* As in "24F74" and "arm64". Under Rosetta, a process gets the x86-64 half of the framework. */
kiln_system_build kiln_opencl_system_build(void)
{
    kiln_system_build build = {""};
    append_setting(build.text, sizeof build.text, "kern.osversion");
    append_setting(build.text, sizeof build.text, "hw.machine");
    return build;
}

/* The model settles them. */
kiln_cpu_text kiln_cpu_features(void)
{
    kiln_cpu_text features = {""};
    append_setting(features.text, sizeof features.text, "machdep.cpu.brand_string");
    return features;
}

/* There are no affinities or quotas. */
int kiln_parallel_capacity(const char *system_root)
{
    (void)system_root;
    const long long cpus = sysconf(_SC_NPROCESSORS_ONLN);
    const long long room = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) / KILN_BYTES_PER_COMPILE;
    const long long capacity = cpus < room ? cpus : room;
    return capacity > 1 ? (int)capacity : 1;
}

/* arc4random(3) cannot fail, and starts afresh after a fork. */
kiln_seed kiln_unique_seed(void)
{
    kiln_seed seed;
    arc4random_buf(&seed, sizeof seed);
    return seed;
}
