#include "base/files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static bool fail_with(int cause)
{
    errno = cause;
    return false;
}

void kiln_close(int file)
{
    const int cause = errno;
    if (file >= 0)
        close(file);
    errno = cause;
}

/* Fills the closed standard descriptors with ones that refuse reads and writes, as closed ones do.
 * Returns a bit for each. */
static unsigned plug_standard_descriptors(void)
{
    unsigned plugged = 0;
    int plug = -1;
    while ((plug = open("/", O_PATH | O_CLOEXEC)) >= 0 && plug <= STDERR_FILENO)
        plugged |= 1U << plug;
    kiln_close(plug);
    return plugged;
}

static void unplug(unsigned plugged)
{
    for (int standard = 0; standard <= STDERR_FILENO; standard++)
        if (plugged & 1U << standard)
            kiln_close(standard);
}

static int above_standard(int file)
{
    if (file < 0 || file > STDERR_FILENO)
        return file;
    const int moved = fcntl(file, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    kiln_close(file);
    return moved;
}

/* A file that can be written must not have such a number even briefly, as other threads print. */
int kiln_open(int directory, const char *name, int flags, mode_t mode)
{
    const unsigned plugged = (flags & O_ACCMODE) != O_RDONLY ? plug_standard_descriptors() : 0;
    const int file = above_standard(openat(directory, name, flags | O_CLOEXEC, mode));
    unplug(plugged);
    return file;
}

bool kiln_socket_pair(int ends[2])
{
    const unsigned plugged = plug_standard_descriptors();
    const bool is_made = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0;
    for (int i = 0; i < 2; i++)
        ends[i] = is_made ? above_standard(ends[i]) : -1;
    unplug(plugged);
    if (ends[0] >= 0 && ends[1] >= 0)
        return true;
    kiln_close(ends[0]);
    kiln_close(ends[1]);
    return false;
}

bool kiln_read_all(int file, size_t size, size_t limit, kiln_text *text)
{
    enum { STEP = 2048 };
    if (size > limit)
        return fail_with(EFBIG);
    /* One byte over, so that the read that finds the end needs no more memory. */
    for (kiln_text_reserve(text, size + 1); !text->arena->failed;) {
        const ssize_t got = read(file, text->data + text->size, text->capacity - text->size - 1);
        if (got == 0 || (got < 0 && errno != EINTR))
            return got == 0;
        text->size += got > 0 ? (size_t)got : 0;
        text->data[text->size] = '\0';
        if (text->size > limit)
            return fail_with(EFBIG);
        if (text->size + 1 == text->capacity)
            kiln_text_reserve(text, STEP);
    }
    return fail_with(ENOMEM);
}

bool kiln_read_file(kiln_arena *arena, const char *path, size_t limit, kiln_bytes *bytes)
{
    const int file = kiln_open(AT_FDCWD, path, O_RDONLY | O_NONBLOCK | O_NOCTTY, 0);
    struct stat status;
    kiln_text text = {.arena = arena};
    const bool ok = file >= 0 && fstat(file, &status) == 0 &&
                    kiln_read_all(file, (size_t)status.st_size, limit, &text);
    kiln_close(file);
    *bytes = kiln_text_bytes(&text);
    return ok;
}

/* Writing past `ulimit -f` raises SIGXFSZ, which would end the host. */
static bool is_past_size_limit(int file, size_t more)
{
    struct rlimit limit;
    struct stat status;
    return getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY &&
           fstat(file, &status) == 0 && (size_t)status.st_size + more > limit.rlim_cur;
}

bool kiln_write_all(int file, kiln_bytes bytes)
{
    if (is_past_size_limit(file, bytes.size))
        return fail_with(EFBIG);
    for (size_t done = 0; done < bytes.size;) {
        const ssize_t put = write(file, bytes.data + done, bytes.size - done);
        if (put < 0 && errno != EINTR)
            return false;
        done += put > 0 ? (size_t)put : 0;
    }
    return true;
}

/* Makes each directory that a slash in `path` follows. */
static bool make_parents(const char *path, mode_t mode)
{
    char parent[PATH_MAX];
    if ((size_t)snprintf(parent, sizeof parent, "%s", path) >= sizeof parent)
        return fail_with(ENAMETOOLONG);
    if (!*parent)
        return fail_with(ENOENT);
    for (char *slash = parent; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        if (!kiln_is_directory(parent) && mkdir(parent, mode) != 0 && errno != EEXIST)
            return false;
    }
    return true;
}

bool kiln_make_directories(const char *path, mode_t mode)
{
    if (mkdir(path, mode) == 0 || errno == EEXIST)
        return true;
    return errno == ENOENT && make_parents(path, mode) &&
           (mkdir(path, mode) == 0 || errno == EEXIST);
}

static int create_file(const char *path)
{
    const int flags = O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW;
    const int file = kiln_open(AT_FDCWD, path, flags, 0666);
    return file < 0 && errno == ENOENT && make_parents(path, 0777)
               ? kiln_open(AT_FDCWD, path, flags, 0666)
               : file;
}

bool kiln_write_file(const char *path, kiln_bytes bytes)
{
    const int file = create_file(path);
    if (file >= 0 && kiln_write_all(file, bytes))
        return close(file) == 0;
    kiln_close(file);
    return false;
}

static bool is_member(const struct dirent *entry)
{
    return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
}

bool kiln_visit_directory(int parent, const char *name, kiln_visit_fn *visit, void *user)
{
    const int directory = kiln_open(parent, name, O_RDONLY | O_DIRECTORY, 0);
    DIR *listing = directory >= 0 ? fdopendir(directory) : NULL;
    if (!listing) {
        kiln_close(directory);
        return false;
    }
    for (const struct dirent *entry = readdir(listing); entry; entry = readdir(listing))
        if (is_member(entry))
            visit(user, directory, entry->d_name);
    closedir(listing);
    return true;
}

_Static_assert(offsetof(struct dirent, d_name) == 19, "struct dirent is that of getdents64");

static int enter(int parent, const char *name)
{
    return kiln_open(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW, 0);
}

/* A link is unlinked here, so only a true directory is left as ENOTEMPTY. */
static bool remove_leaf(int parent, const char *name)
{
    return unlinkat(parent, name, 0) == 0 ||
           (errno == EISDIR && unlinkat(parent, name, AT_REMOVEDIR) == 0);
}

/* Removes files and empty directories. Opens the first directory that is not empty, or gives -1.
 * Not by readdir(), which allocates: cleaning up must work when memory has run out. */
static int remove_leaves(int directory, bool *removed_any)
{
    struct dirent room[4];
    for (long size = 0; (size = syscall(SYS_getdents64, directory, room, sizeof room)) > 0;)
        for (long at = 0; at < size;) {
            const struct dirent *entry = (const struct dirent *)((const char *)room + at);
            at += entry->d_reclen;
            if (!is_member(entry))
                continue;
            if (remove_leaf(directory, entry->d_name))
                *removed_any = true;
            else if (errno == ENOTEMPTY || errno == EEXIST)
                return enter(directory, entry->d_name);
        }
    return -1;
}

/* Each pass starts from the top, so that depth costs neither stack nor descriptors. */
void kiln_remove_tree(int parent, const char *name)
{
    for (bool removed_any = true; removed_any && !remove_leaf(parent, name);) {
        removed_any = false;
        for (int directory = enter(parent, name); directory >= 0;) {
            const int inner = remove_leaves(directory, &removed_any);
            kiln_close(directory);
            directory = inner;
        }
    }
}
