#include "cache/faults.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <limits.h>
#include <linux/capability.h>
#include <sched.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

fault_plan faults;
call_counts calls;
static atomic_uint skipped_seconds;

static void set_mode_override(bool is_allowed)
{
    const unsigned overrides = 1U << CAP_DAC_OVERRIDE | 1U << CAP_DAC_READ_SEARCH;
    struct __user_cap_header_struct header = {_LINUX_CAPABILITY_VERSION_3, 0};
    struct __user_cap_data_struct sets[_LINUX_CAPABILITY_U32S_3] = {{0}};
    syscall(SYS_capget, &header, sets);
    sets[0].effective = is_allowed ? sets[0].effective | (sets[0].permitted & overrides)
                                   : sets[0].effective & ~overrides;
    syscall(SYS_capset, &header, sets);
}

void obey_file_modes(void)
{
    set_mode_override(false);
}

void skip_seconds(unsigned seconds)
{
    skipped_seconds += seconds;
}

void reset_faults(void)
{
    faults = (fault_plan){0};
    calls = (call_counts){0};
    skipped_seconds = 0;
    set_mode_override(true);
}

static void count_call(void)
{
    if (++calls.all == faults.kill_at_call)
        raise(SIGKILL);
}

static int inject(int cause)
{
    calls.injected++;
    errno = cause;
    return -1;
}

static bool is_on_full_disk(int file)
{
    char link[64];
    char path[PATH_MAX] = "";
    snprintf(link, sizeof link, "/proc/self/fd/%d", file);
    return readlink(link, path, sizeof path - 1) > 0 &&
           strncmp(path, faults.full_directory, strlen(faults.full_directory)) == 0;
}

#define WRAP(type, name, ...)                                                                      \
    type __real_##name(__VA_ARGS__);                                                               \
    type __wrap_##name(__VA_ARGS__);                                                               \
    type __wrap_##name(__VA_ARGS__)

WRAP(ssize_t, write, int file, const void *data, size_t size)
{
    if (calls.all + 1 == faults.kill_at_call && size)
        __real_write(file, data, faults.kill_at_byte % size);
    count_call();
    if (!faults.write_error || !is_on_full_disk(file))
        return __real_write(file, data, size);
    return size > 1 && lseek(file, 0, SEEK_CUR) == 0 ? __real_write(file, data, size / 2)
                                                     : inject(faults.write_error);
}

WRAP(int, close, int file)
{
    count_call();
    const bool fails = faults.close_error && is_on_full_disk(file);
    const int result = __real_close(file);
    return fails ? inject(faults.close_error) : result;
}

WRAP(int, flock, int file, int operation)
{
    count_call();
    if (faults.lock_error)
        return inject(faults.lock_error);
    return faults.is_on_another_node ? 0 : __real_flock(file, operation);
}

WRAP(int, fcntl64, int file, int command, ...)
{
    va_list rest;
    va_start(rest, command);
    void *argument = va_arg(rest, void *);
    va_end(rest);
    if (command != F_OFD_SETLK)
        return __real_fcntl64(file, command, argument);
    count_call();
    calls.locks++;
    if (faults.lock_error)
        return inject(faults.lock_error);
    const int result = __real_fcntl64(file, command, argument);
    calls.busy_locks += result != 0;
    return result;
}

WRAP(int, unlinkat, int directory, const char *name, int flags)
{
    count_call();
    return faults.unlink_error ? inject(faults.unlink_error)
                               : __real_unlinkat(directory, name, flags);
}

WRAP(int, unlink, const char *path)
{
    return __wrap_unlinkat(AT_FDCWD, path, 0);
}

WRAP(int, renameat, int from_directory, const char *from, int to_directory, const char *to)
{
    count_call();
    const int result = __real_renameat(from_directory, from, to_directory, to);
    if (faults.renames_vanish) {
        calls.injected++;
        __real_unlinkat(to_directory, to, 0);
    }
    return faults.renames_lie && calls.renames++ % 2 == 0 ? inject(ENOENT) : result;
}

WRAP(int, openat64, int directory, const char *name, int flags, ...)
{
    va_list rest;
    va_start(rest, flags);
    const mode_t mode = flags & O_CREAT ? va_arg(rest, mode_t) : 0;
    va_end(rest);
    count_call();
    if (!faults.is_on_another_node)
        return __real_openat64(directory, name, flags, mode);
    static char absent[NAME_MAX];
    if ((flags & O_DIRECTORY) && !(flags & O_PATH))
        *absent = '\0';
    if (strcmp(name, absent) == 0)
        return inject(ENOENT);
    const int file = __real_openat64(directory, name, flags, mode);
    if (file < 0 && errno == ENOENT && fnmatch("*.clkiln", name, 0) == 0)
        snprintf(absent, sizeof absent, "%s", name);
    return file;
}

WRAP(int, fstatat64, int directory, const char *name, struct stat64 *status, int flags)
{
    count_call();
    return __real_fstatat64(directory, name, status, flags);
}

WRAP(struct dirent64 *, readdir64, DIR *listing)
{
    calls.directory_reads++;
    return __real_readdir64(listing);
}

WRAP(uid_t, geteuid, void)
{
    return __real_geteuid() + faults.is_another_user;
}

WRAP(double, kiln_now, void)
{
    return __real_kiln_now() + skipped_seconds;
}

WRAP(double, kiln_lock_delay, const void *lock)
{
    calls.waits++;
    return __real_kiln_lock_delay(lock);
}

WRAP(int, sched_getaffinity, pid_t process, size_t size, cpu_set_t *cpus)
{
    if (!faults.cpus)
        return __real_sched_getaffinity(process, size, cpus);
    CPU_ZERO_S(size, cpus);
    for (int i = 0; i < faults.cpus; i++)
        CPU_SET_S(2 * i, size, cpus);
    return 0;
}

WRAP(long, sysconf, int name)
{
    return name == _SC_PHYS_PAGES && faults.memory ? faults.memory / __real_sysconf(_SC_PAGESIZE)
                                                   : __real_sysconf(name);
}
