#include "os/file.h"

#include "os/posix/descriptor.h"
#include "os/posix/system.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/statvfs.h>
#include <unistd.h>

bool kiln_stat_path(const char *path, kiln_file_status *status)
{
    struct stat found;
    if (stat(path, &found) != 0)
        return false;
    *status = kiln_convert_status(&found);
    return true;
}

bool kiln_stat_file(kiln_descriptor file, kiln_file_status *status)
{
    struct stat found;
    if (fstat((int)file, &found) != 0)
        return false;
    *status = kiln_convert_status(&found);
    return true;
}

bool kiln_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

bool kiln_is_readable(const char *path)
{
    return access(path, R_OK) == 0;
}

bool kiln_is_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && !S_ISDIR(status.st_mode);
}

bool kiln_is_directory(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 &&
           (S_ISDIR(status.st_mode) || kiln_set_cause(KILN_CAUSE_NOT_A_DIRECTORY));
}

bool kiln_is_true_directory(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0 &&
           (S_ISDIR(status.st_mode) || kiln_set_cause(KILN_CAUSE_NOT_A_DIRECTORY));
}

bool kiln_is_same_file(const char *path, const char *other)
{
    struct stat first;
    struct stat second;
    return stat(path, &first) == 0 && stat(other, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

kiln_descriptor kiln_open_to_read(const char *path)
{
    return kiln_open_at(AT_FDCWD, path, O_RDONLY | O_NONBLOCK | O_NOCTTY, 0);
}

ptrdiff_t kiln_read_some(kiln_descriptor file, char *data, size_t size)
{
    ssize_t got = 0;
    while ((got = read((int)file, data, size)) < 0 && errno == EINTR)
        continue;
    return got;
}

bool kiln_read_at(kiln_descriptor file, uint64_t offset, void *data, size_t size)
{
    const ssize_t got = pread((int)file, data, size, (off_t)offset);
    return got >= 0 && ((size_t)got == size || kiln_set_cause(KILN_CAUSE_OTHER));
}

/* Writing past `ulimit -f` raises SIGXFSZ, which would end the host. */
static bool is_past_size_limit(int file, size_t more)
{
    struct rlimit limit;
    struct stat status;
    return getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY &&
           fstat(file, &status) == 0 && (size_t)status.st_size + more > limit.rlim_cur;
}

const bool kiln_reopens_removed_files = true;

kiln_descriptor_path kiln_path_of_descriptor(kiln_descriptor file)
{
    kiln_descriptor_path path;
    snprintf(path.text, sizeof path.text, "%s/%d", kiln_descriptor_directory, (int)file);
    return path;
}

uint64_t kiln_room_in(const char *directory)
{
    struct rlimit limit;
    struct statvfs disk;
    if (getrlimit(RLIMIT_FSIZE, &limit) != 0 || statvfs(directory, &disk) != 0)
        return 0;
    const uint64_t free_bytes = (uint64_t)disk.f_bavail * disk.f_frsize;
    return free_bytes < limit.rlim_cur ? free_bytes : limit.rlim_cur;
}

bool kiln_can_reserve(const char *path, uint64_t size)
{
    const int file = kiln_open_at(AT_FDCWD, path, O_WRONLY | O_CREAT | O_EXCL, 0600);
    if (!file)
        return false;
    unlink(path);
    errno = kiln_reserve(file, size);
    kiln_close(file);
    return errno == 0;
}

bool kiln_write_all(kiln_descriptor file, kiln_bytes bytes)
{
    if (is_past_size_limit((int)file, bytes.size))
        return kiln_set_cause(KILN_CAUSE_TOO_LARGE);
    for (size_t done = 0; done < bytes.size;) {
        const ssize_t put = write((int)file, bytes.data + done, bytes.size - done);
        if (put < 0 && errno != EINTR)
            return false;
        done += put > 0 ? (size_t)put : 0;
    }
    return true;
}

void kiln_touch(kiln_descriptor file)
{
    futimens((int)file, NULL);
}

/* Makes each directory that a slash in `path` follows. */
static bool make_parents(const char *path, mode_t mode)
{
    char parent[PATH_MAX];
    if ((size_t)snprintf(parent, sizeof parent, "%s", path) >= sizeof parent)
        return kiln_set_cause(KILN_CAUSE_BAD_PATH);
    if (!*parent)
        return kiln_set_cause(KILN_CAUSE_MISSING);
    for (char *slash = parent; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        if (!kiln_is_directory(parent) && mkdir(parent, mode) != 0 && errno != EEXIST)
            return false;
    }
    return true;
}

bool kiln_make_private_directory(const char *path)
{
    if (mkdir(path, 0700) == 0 || errno == EEXIST)
        return true;
    return errno == ENOENT && make_parents(path, 0700) &&
           (mkdir(path, 0700) == 0 || errno == EEXIST);
}

static int create_file(const char *path)
{
    const int flags = O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW;
    const int file = kiln_open_at(AT_FDCWD, path, flags, 0666);
    return !file && errno == ENOENT && make_parents(path, 0777)
               ? kiln_open_at(AT_FDCWD, path, flags, 0666)
               : file;
}

bool kiln_write_file(const char *path, kiln_bytes bytes)
{
    const int file = create_file(path);
    if (file && kiln_write_all(file, bytes))
        return close(file) == 0;
    kiln_close(file);
    return false;
}

bool kiln_make_link(const char *path, const char *target)
{
    return make_parents(path, 0777) && symlink(target, path) == 0;
}
