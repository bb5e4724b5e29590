#include "os/machine.h"

#include "os/file.h"

#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_CPUS = 8192 };

/* Too large for the stack of the application's thread. */
typedef struct buffers {
    char groups[65536];
    char directory[PATH_MAX];
    char path[2 * PATH_MAX];
    char setting[64];
} buffers;

static long long least(long long first, long long second)
{
    return first < second ? first : second;
}

/* Reads a file of `room->directory`. A missing one is "". */
static char *read_text(buffers *room, const char *name, char *text, size_t size)
{
    snprintf(room->path, sizeof room->path, "%s/%s", room->directory, name);
    const kiln_descriptor file = kiln_open_to_read(room->path);
    size_t used = 0;
    for (ptrdiff_t got = 0; file && (got = kiln_read_some(file, text + used, size - 1 - used)) > 0;)
        used += (size_t)got;
    kiln_close(file);
    text[used] = '\0';
    return text;
}

static const char *read_setting(buffers *room, const char *name)
{
    return read_text(room, name, room->setting, sizeof room->setting);
}

/* "max", -1 and a missing file all mean no limit, and all read as a number below 1. */
static long long capacity_of_group(buffers *room, bool is_unified)
{
    char *rest = NULL;
    const long long quota =
        strtoll(read_setting(room, is_unified ? "cpu.max" : "cpu.cfs_quota_us"), &rest, 10);
    const long long period =
        strtoll(is_unified ? rest : read_setting(room, "cpu.cfs_period_us"), NULL, 10);
    const long long memory =
        strtoll(read_setting(room, is_unified ? "memory.max" : "memory.limit_in_bytes"), NULL, 10);
    return least(quota > 0 && period > 0 ? (quota - 1) / period + 1 : LLONG_MAX,
                 memory > 0 ? memory / KILN_BYTES_PER_COMPILE : LLONG_MAX);
}

/* A line of /proc/self/cgroup is "id:controllers:path". The groups above it bind too. */
static long long capacity_of_line(buffers *room, const char *system_root, char *line)
{
    long long capacity = LLONG_MAX;
    strsep(&line, ":");
    const char *controllers = strsep(&line, ":");
    if (!line || (*controllers && !strstr(controllers, "cpu") && !strstr(controllers, "memory")))
        return capacity;
    for (char *slash = line; slash;) {
        snprintf(room->directory, sizeof room->directory, "%s/sys/fs/cgroup/%s%s", system_root,
                 controllers, line);
        capacity = least(capacity, capacity_of_group(room, !*controllers));
        slash = strrchr(line, '/');
        if (slash)
            *slash = '\0';
    }
    return capacity;
}

int kiln_parallel_capacity(const char *system_root)
{
    cpu_set_t cpus[MOST_CPUS / CPU_SETSIZE];
    long long capacity =
        least(sched_getaffinity(0, sizeof cpus, cpus) == 0 ? CPU_COUNT_S(sizeof cpus, cpus) : 1,
              (long long)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) / KILN_BYTES_PER_COMPILE);
    buffers *room = malloc(sizeof *room);
    if (room) {
        snprintf(room->directory, sizeof room->directory, "%s/proc/self", system_root);
        for (char *rest = read_text(room, "cgroup", room->groups, sizeof room->groups); rest;)
            capacity = least(capacity, capacity_of_line(room, system_root, strsep(&rest, "\n")));
    }
    free(room);
    return capacity > 1 ? (int)capacity : 1;
}
