#include "os/lock_file.h"

#include "os/posix/descriptor.h"
#include "os/posix/system.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

typedef enum attempt { TAKEN, BUSY, IMPOSSIBLE } attempt;

/* A holder removes the file before it lets go, so a lock counts only while its name is there. */
static attempt take(int directory, const char *name, int file)
{
    if (!kiln_set_file_lock(file, F_WRLCK))
        return errno == EAGAIN || errno == EACCES ? BUSY : IMPOSSIBLE;
    struct stat held;
    struct stat named;
    if (fstat(file, &held) != 0)
        return IMPOSSIBLE;
    if (fstatat(directory, name, &named, AT_SYMLINK_NOFOLLOW) != 0)
        return errno == ENOENT ? BUSY : IMPOSSIBLE;
    return held.st_ino == named.st_ino ? TAKEN : BUSY;
}

bool kiln_lock_file_try(kiln_lock_file *lock, kiln_directory directory, const char *name)
{
    const int parent = (int)directory.descriptor;
    const int file = parent ? kiln_open_at(parent, name, O_RDWR | O_CREAT | O_NOFOLLOW, 0600) : 0;
    const attempt result = file ? take(parent, name, file) : IMPOSSIBLE;
    if (result == TAKEN) {
        *lock = (kiln_lock_file){.directory = directory, .file = file};
        snprintf(lock->name, sizeof lock->name, "%s", name);
        return true;
    }
    if (result == IMPOSSIBLE && file)
        kiln_remove_member(&directory, name);
    kiln_close(file);
    kiln_directory_close(&directory);
    return result != BUSY;
}

void kiln_lock_file_release(kiln_lock_file *lock)
{
    if (!lock->file)
        return;
    kiln_remove_member(&lock->directory, lock->name);
    /* Closing would not do if the host has forked meanwhile. */
    kiln_set_file_lock((int)lock->file, F_UNLCK);
    kiln_close(lock->file);
    kiln_directory_close(&lock->directory);
    lock->file = 0;
}

static void remove_if_free(void *user, int directory, const char *name)
{
    bool (*const *is_lock_name)(const char *) = user;
    if (!(*is_lock_name)(name))
        return;
    const int file = kiln_open_at(directory, name, O_RDWR | O_NOFOLLOW, 0);
    if (file && take(directory, name, file) == TAKEN)
        unlinkat(directory, name, 0);
    kiln_close(file);
}

void kiln_lock_file_sweep(const char *directory, bool (*is_lock_name)(const char *name))
{
    kiln_visit_directory(AT_FDCWD, directory, remove_if_free, &is_lock_name);
}
