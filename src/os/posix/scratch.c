#include "os/scratch.h"

#include "os/machine.h"
#include "os/posix/descriptor.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/utsname.h>
#include <unistd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

/* A name is the prefix, then this many hex digits for the host, then this many random ones. */
enum { HOST_DIGITS = 6, RANDOM_DIGITS = 10 };

typedef struct tag {
    char text[17];
} tag;

static tag tag_of(const void *data, size_t size)
{
    tag made;
    snprintf(made.text, sizeof made.text, "%016" PRIx64, XXH3_128bits(data, size).high64);
    return made;
}

/* Locks may not reach other hosts, so the name records which host holds the lock. */
static tag host_tag(void)
{
    struct utsname host = {0};
    uname(&host);
    return tag_of(host.nodename, strlen(host.nodename));
}

static tag unique_tag(void)
{
    const kiln_seed seed = kiln_unique_seed();
    return tag_of(&seed, sizeof seed);
}

static int create(const char *path, kiln_file_kind kind)
{
    if (kind != KILN_DIRECTORY)
        return kiln_open_at(AT_FDCWD, path, O_WRONLY | O_CREAT | O_EXCL, 0644);
    if (mkdir(path, 0700) != 0)
        return 0;
    const int directory = kiln_open_at(AT_FDCWD, path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW, 0);
    if (!directory && errno == ENOENT)
        errno = EAGAIN;
    else if (!directory)
        rmdir(path);
    return directory;
}

/* Fails with EAGAIN if a sweep comes between creating and locking. */
static int create_and_lock(const char *path, kiln_file_kind kind)
{
    const int made = create(path, kind);
    if (!made ||
        ((flock(made, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) && kiln_exists(path)))
        return made;
    kiln_close(made);
    errno = EAGAIN;
    return 0;
}

bool kiln_scratch_open(kiln_scratch *scratch, const char *parent, const char *prefix,
                       const char *label, kiln_file_kind kind)
{
    enum { ATTEMPTS = 8 };
    const size_t size = strlen(parent) + sizeof "/" + strlen(prefix) + HOST_DIGITS + RANDOM_DIGITS;
    *scratch = (kiln_scratch){.path = malloc(size)};
    for (int attempt = 0; scratch->path && attempt < ATTEMPTS; attempt++) {
        const tag name = label && !attempt ? tag_of(label, strlen(label)) : unique_tag();
        snprintf(scratch->path, size, "%s/%s%.*s%.*s", parent, prefix, HOST_DIGITS, host_tag().text,
                 RANDOM_DIGITS, name.text);
        scratch->descriptor = create_and_lock(scratch->path, kind);
        if (scratch->descriptor)
            return true;
        if (errno != EAGAIN && errno != EEXIST)
            break;
    }
    kiln_scratch_close(scratch, true);
    return false;
}

void kiln_scratch_close(kiln_scratch *scratch, bool is_kept)
{
    const int cause = errno;
    if (scratch->path && !is_kept)
        kiln_remove_tree(scratch->path);
    kiln_close(scratch->descriptor);
    free(scratch->path);
    *scratch = (kiln_scratch){0};
    errno = cause;
}

typedef struct sweep {
    const char *prefix;
    tag host;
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
    if (strncmp(name, search->prefix, strlen(search->prefix)) != 0)
        return;
    const char *rest = name + strlen(search->prefix);
    const size_t digits = strspn(rest, "0123456789abcdef");
    if (digits != HOST_DIGITS + RANDOM_DIGITS || rest[digits])
        return;
    const bool is_local = strncmp(rest, search->host.text, HOST_DIGITS) == 0;
    const int scratch = kiln_open_at(directory, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK, 0);
    struct stat status;
    if (scratch && fstat(scratch, &status) == 0 && status.st_uid == geteuid() &&
        is_abandoned(scratch, &status, is_local))
        kiln_remove_tree_at(directory, name);
    kiln_close(scratch);
}

void kiln_scratch_sweep(const char *parent, const char *prefix)
{
    sweep search = {prefix, host_tag()};
    kiln_visit_directory(AT_FDCWD, parent, sweep_member, &search);
}
