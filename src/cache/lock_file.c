#include "cache/lock_file.h"

#include "base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *const suffixes[] = {
    [KILN_LOCK_COMPILE] = ".lock", [KILN_LOCK_FETCH] = "-fetch.lock"};

typedef enum attempt { TAKEN, BUSY, IMPOSSIBLE } attempt;

/* Not flock(), which on GPFS keeps out only the processes of one node. */
static int set_lock(int file, short type)
{
    return fcntl(file, F_OFD_SETLK, &(struct flock){.l_type = type, .l_whence = SEEK_SET});
}

/* A holder removes the file before it lets go, so a lock counts only while its name is there. */
static attempt take(int directory, const char *name, int file)
{
    if (set_lock(file, F_WRLCK) != 0)
        return errno == EAGAIN || errno == EACCES ? BUSY : IMPOSSIBLE;
    struct stat held;
    struct stat named;
    if (fstat(file, &held) != 0)
        return IMPOSSIBLE;
    if (fstatat(directory, name, &named, AT_SYMLINK_NOFOLLOW) != 0)
        return errno == ENOENT ? BUSY : IMPOSSIBLE;
    return held.st_ino == named.st_ino ? TAKEN : BUSY;
}

bool kiln_lock_file_try(kiln_lock_file *lock, int directory, kiln_hash key,
                        kiln_lock_purpose purpose)
{
    snprintf(lock->name.text, sizeof lock->name.text, KILN_WORK_DIRECTORY "/%s%s",
             kiln_hash_hex(key).text, suffixes[purpose]);
    lock->directory = directory;
    lock->file = lock->directory < 0 ? -1
                                     : kiln_open(lock->directory, lock->name.text,
                                                 O_RDWR | O_CREAT | O_NOFOLLOW, 0600);
    const attempt result =
        lock->file < 0 ? IMPOSSIBLE : take(lock->directory, lock->name.text, lock->file);
    lock->is_held = result == TAKEN;
    if (result == IMPOSSIBLE && lock->file >= 0)
        unlinkat(lock->directory, lock->name.text, 0);
    if (!lock->is_held) {
        kiln_close(lock->file);
        kiln_close(lock->directory);
    }
    return result != BUSY;
}

void kiln_lock_file_release(kiln_lock_file *lock)
{
    if (!lock->is_held)
        return;
    unlinkat(lock->directory, lock->name.text, 0);
    /* Closing would not do if the host has forked meanwhile. */
    set_lock(lock->file, F_UNLCK);
    kiln_close(lock->file);
    kiln_close(lock->directory);
    lock->is_held = false;
}

static bool is_lock_name(const char *name)
{
    kiln_hash key;
    if (!kiln_hash_parse(name, &key))
        return false;
    const char *suffix = name + 2 * sizeof key;
    return strcmp(suffix, suffixes[KILN_LOCK_COMPILE]) == 0 ||
           strcmp(suffix, suffixes[KILN_LOCK_FETCH]) == 0;
}

static void remove_if_free(void *unused, int directory, const char *name)
{
    (void)unused;
    if (!is_lock_name(name))
        return;
    const int file = kiln_open(directory, name, O_RDWR | O_NOFOLLOW, 0);
    if (file >= 0 && take(directory, name, file) == TAKEN)
        unlinkat(directory, name, 0);
    kiln_close(file);
}

void kiln_lock_file_sweep(const char *work_directory)
{
    kiln_visit_directory(AT_FDCWD, work_directory, remove_if_free, NULL);
}
