/* Where C libraries differ in a call's symbol, as with openat64, its caller is wrapped instead. */
#include "os/testing_faults.h"

#include "os/posix/descriptor.h"
#include "os/posix/system.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

const bool kiln_has_node_faults = true;

static const int numbers[] = {[KILN_DISK_IS_FULL] = ENOSPC,     [KILN_DISK_IS_OVER_QUOTA] = EDQUOT,
                              [KILN_DISK_IS_READ_ONLY] = EROFS, [KILN_LOCKS_RAN_OUT] = ENOLCK,
                              [KILN_CALL_IS_UNKNOWN] = ENOSYS,  [KILN_FILE_IS_BUSY] = EBUSY};

kiln_cause_text kiln_describe_trouble(kiln_trouble trouble)
{
    errno = numbers[trouble];
    return kiln_describe_cause();
}

static int inject(int number)
{
    calls.injected++;
    errno = number;
    return -1;
}

static bool is_on_full_disk(int file)
{
    char path[PATH_MAX] = "";
    return readlink(kiln_path_of_descriptor(file).text, path, sizeof path - 1) > 0 &&
           strncmp(path, faults.full_directory, strlen(faults.full_directory)) == 0;
}

KILN_WRAP(ssize_t, write, int file, const void *data, size_t size)
{
    const size_t part = kiln_bytes_before_kill(size);
    if (part)
        __real_write(file, data, part);
    kiln_count_call();
    if (!faults.write_error || !is_on_full_disk(file))
        return __real_write(file, data, size);
    return size > 1 && lseek(file, 0, SEEK_CUR) == 0 ? __real_write(file, data, size / 2)
                                                     : inject(numbers[faults.write_error]);
}

KILN_WRAP(int, close, int file)
{
    kiln_count_call();
    const bool fails = faults.close_error && is_on_full_disk(file);
    const int result = __real_close(file);
    return fails ? inject(numbers[faults.close_error]) : result;
}

KILN_WRAP(int, flock, int file, int operation)
{
    kiln_count_call();
    if (faults.lock_error)
        return inject(numbers[faults.lock_error]);
    return faults.is_on_another_node ? 0 : __real_flock(file, operation);
}

KILN_WRAP(bool, kiln_set_file_lock, int file, short type)
{
    kiln_count_call();
    calls.locks++;
    if (faults.lock_error)
        return inject(numbers[faults.lock_error]) == 0;
    const bool is_set = __real_kiln_set_file_lock(file, type);
    calls.busy_locks += !is_set;
    return is_set;
}

KILN_WRAP(int, unlinkat, int directory, const char *name, int flags)
{
    kiln_count_call();
    return faults.unlink_error ? inject(numbers[faults.unlink_error])
                               : __real_unlinkat(directory, name, flags);
}

KILN_WRAP(int, unlink, const char *path)
{
    return __wrap_unlinkat(AT_FDCWD, path, 0);
}

KILN_WRAP(int, renameat, int from_directory, const char *from, int to_directory, const char *to)
{
    kiln_count_call();
    const int result = __real_renameat(from_directory, from, to_directory, to);
    if (faults.renames_vanish) {
        calls.injected++;
        __real_unlinkat(to_directory, to, 0);
    }
    return kiln_rename_lies() ? inject(ENOENT) : result;
}

KILN_WRAP(int, kiln_open_at, int directory, const char *name, int flags, mode_t mode)
{
    kiln_count_call();
    if (!faults.is_on_another_node)
        return __real_kiln_open_at(directory, name, flags, mode);
    static char absent[NAME_MAX];
    if (flags == (O_RDONLY | O_DIRECTORY))
        *absent = '\0';
    if (strcmp(name, absent) == 0)
        return inject(ENOENT) == 0;
    const int file = __real_kiln_open_at(directory, name, flags, mode);
    if (!file && errno == ENOENT && fnmatch("*.clkiln", name, 0) == 0)
        snprintf(absent, sizeof absent, "%s", name);
    return file;
}

typedef struct visitor {
    kiln_member_fn *visit;
    void *user;
} visitor;

static void count_member(void *user, int directory, const char *name)
{
    const visitor *next = user;
    calls.directory_reads++;
    next->visit(next->user, directory, name);
}

KILN_WRAP(bool, kiln_visit_directory, int parent, const char *name, kiln_member_fn *visit,
          void *user)
{
    kiln_count_call();
    calls.directory_reads++;
    return __real_kiln_visit_directory(parent, name, count_member, &(visitor){visit, user});
}

KILN_WRAP(uid_t, geteuid, void)
{
    return __real_geteuid() + faults.is_another_user;
}
