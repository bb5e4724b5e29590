#include "base/capacity.h"

#include "base/files.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SMALL_FILE = 65536, MOST_CPUS = 8192 };

/* A compiler with its driver, on a large program. */
static const long long bytes_per_compile = 512LL << 20;

typedef struct tally {
    kiln_arena arena;
    long long capacity;
} tally;

static void limit_to(tally *count, long long most)
{
    count->capacity = most < count->capacity ? most : count->capacity;
}

static const char *read_setting(tally *count, const char *directory, const char *name)
{
    kiln_bytes text;
    kiln_read_file(&count->arena, kiln_path_join(&count->arena, directory, name), SMALL_FILE,
                   &text);
    return text.data;
}

/* "max", -1 and a missing file all mean no limit, and all read as a number below 1. */
static void apply_group(tally *count, const char *group, bool is_unified)
{
    char *rest = NULL;
    const long long quota =
        strtoll(read_setting(count, group, is_unified ? "cpu.max" : "cpu.cfs_quota_us"), &rest, 10);
    const long long period =
        strtoll(is_unified ? rest : read_setting(count, group, "cpu.cfs_period_us"), NULL, 10);
    if (quota > 0 && period > 0)
        limit_to(count, (quota - 1) / period + 1);
    const long long memory = strtoll(
        read_setting(count, group, is_unified ? "memory.max" : "memory.limit_in_bytes"), NULL, 10);
    if (memory > 0)
        limit_to(count, memory / bytes_per_compile);
}

/* A line of /proc/self/cgroup is "id:controllers:path". The groups above it bind too. */
static void apply_line(tally *count, const char *system_root, char *line)
{
    strsep(&line, ":");
    const char *controllers = strsep(&line, ":");
    if (!line || (*controllers && !strstr(controllers, "cpu") && !strstr(controllers, "memory")))
        return;
    for (char *slash = line; slash;) {
        apply_group(
            count,
            kiln_format(&count->arena, "%s/sys/fs/cgroup/%s%s", system_root, controllers, line),
            !*controllers);
        slash = strrchr(line, '/');
        if (slash)
            *slash = '\0';
    }
}

int kiln_parallel_capacity(const char *system_root)
{
    cpu_set_t cpus[MOST_CPUS / CPU_SETSIZE];
    tally count = {.capacity = sched_getaffinity(0, sizeof cpus, cpus) == 0
                                   ? CPU_COUNT_S(sizeof cpus, cpus)
                                   : 1};
    limit_to(&count,
             (long long)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) / bytes_per_compile);

    char *lines = strdup(
        read_setting(&count, kiln_format(&count.arena, "%s/proc/self", system_root), "cgroup"));
    for (char *rest = lines; rest;)
        apply_line(&count, system_root, strsep(&rest, "\n"));
    free(lines);
    kiln_arena_free(&count.arena);
    return count.capacity > 1 ? (int)count.capacity : 1;
}
