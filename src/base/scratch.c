#include "base/scratch.h"

#include "base/files.h"
#include "base/system.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

/* A name is the prefix, then this many hex digits for the host and for chance. */
enum { HOST_DIGITS = 6, CHANCE_DIGITS = 10 };

/* Locks may not reach other hosts, so the name says whose lock to believe. */
static kiln_hex host_tag(void)
{
    struct utsname host = {0};
    uname(&host);
    return kiln_hash_hex(kiln_hash_of(kiln_bytes_of(host.nodename)));
}

static int create(const char *path, bool is_directory)
{
    if (!is_directory)
        return kiln_open(AT_FDCWD, path, O_WRONLY | O_CREAT | O_EXCL, 0644);
    if (mkdir(path, 0700) != 0)
        return -1;
    const int directory = kiln_open(AT_FDCWD, path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW, 0);
    if (directory < 0 && errno == ENOENT)
        errno = EAGAIN;
    else if (directory < 0)
        rmdir(path);
    return directory;
}

/* A sweep may come between making and locking. */
static bool was_swept(int scratch, const char *path)
{
    return (flock(scratch, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) ||
           access(path, F_OK) != 0;
}

int kiln_scratch_create(kiln_arena *arena, const char *parent, const char *prefix,
                        const char *label, bool is_directory, const char **path)
{
    enum { ATTEMPTS = 8 };
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        const kiln_hash name =
            label && !attempt ? kiln_hash_of(kiln_bytes_of(label)) : kiln_unique_hash();
        *path = kiln_format(arena, "%s/%s%.*s%.*s", parent, prefix, HOST_DIGITS, host_tag().text,
                            CHANCE_DIGITS, kiln_hash_hex(name).text);
        errno = ENOMEM;
        const int scratch = arena->failed ? -1 : create(*path, is_directory);
        if (scratch >= 0 && !was_swept(scratch, *path))
            return scratch;
        if (scratch < 0 && errno != EAGAIN && errno != EEXIST)
            return -1;
        kiln_close(scratch);
    }
    errno = EAGAIN;
    return -1;
}

typedef struct sweep {
    const char *prefix;
    kiln_hex host;
} sweep;

/* Locks it if it can, which keeps a new owner out while it is removed. */
static bool is_abandoned(int scratch, const struct stat *status, bool is_local)
{
    enum { ONE_DAY = 24 * 60 * 60 };
    const bool is_free = flock(scratch, LOCK_SH | LOCK_NB) == 0;
    if (!is_free && errno == EWOULDBLOCK)
        return false;
    return (is_free && is_local) || time(NULL) - status->st_mtime > ONE_DAY;
}

static void sweep_member(void *user, int directory, const char *name)
{
    const sweep *search = user;
    if (!kiln_starts_with(name, search->prefix))
        return;
    const char *tag = name + strlen(search->prefix);
    const size_t digits = strspn(tag, "0123456789abcdef");
    if (digits != HOST_DIGITS + CHANCE_DIGITS || tag[digits])
        return;
    const bool is_local = strncmp(tag, search->host.text, HOST_DIGITS) == 0;
    const int scratch = kiln_open(directory, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK, 0);
    struct stat status;
    if (scratch >= 0 && fstat(scratch, &status) == 0 && status.st_uid == geteuid() &&
        is_abandoned(scratch, &status, is_local))
        kiln_remove_tree(directory, name);
    kiln_close(scratch);
}

void kiln_scratch_sweep(const char *parent, const char *prefix)
{
    sweep search = {prefix, host_tag()};
    kiln_visit_directory(AT_FDCWD, parent, sweep_member, &search);
}
