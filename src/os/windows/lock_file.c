#include "os/lock_file.h"

#include "os/windows/handle.h"

#include <stdio.h>

typedef enum attempt { TAKEN, BUSY, IMPOSSIBLE } attempt;

static const kiln_opening to_lock = {.access = FILE_READ_DATA | FILE_WRITE_DATA | DELETE,
                                     .options = FILE_NON_DIRECTORY_FILE | FILE_OPEN_REPARSE_POINT,
                                     .is_private = true};

/* A holder removes the file before it lets go, so a lock counts only while its name is there. */
static attempt take(const kiln_directory *directory, const char *name, kiln_descriptor file)
{
    if (!LockFileEx(kiln_handle_of(file), LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY, 0, 1,
                    0, &(OVERLAPPED){0}))
        return GetLastError() == ERROR_LOCK_VIOLATION ? BUSY : IMPOSSIBLE;
    kiln_file_status held;
    kiln_file_status named;
    if (!kiln_stat_member(directory, name, &named))
        return kiln_cause_is_absence() ? BUSY : IMPOSSIBLE;
    if (!kiln_stat_file(file, &held))
        return IMPOSSIBLE;
    return held.identity[1] == named.identity[1] ? TAKEN : BUSY;
}

/* Closing frees the lock too, but Windows does not promise how soon. */
static void let_go(kiln_descriptor file)
{
    if (file)
        UnlockFileEx(kiln_handle_of(file), 0, 1, 0, &(OVERLAPPED){0});
    kiln_close(file);
}

bool kiln_lock_file_try(kiln_lock_file *lock, kiln_directory directory, const char *name)
{
    const kiln_descriptor file =
        directory.descriptor ? kiln_create_at(directory.descriptor, name, to_lock) : 0;
    const attempt result = file ? take(&directory, name, file) : IMPOSSIBLE;
    if (result == TAKEN) {
        *lock = (kiln_lock_file){.directory = directory, .file = file};
        snprintf(lock->name, sizeof lock->name, "%s", name);
        return true;
    }
    if (result == IMPOSSIBLE && file)
        kiln_unlink_file(file, directory.descriptor);
    let_go(file);
    kiln_directory_close(&directory);
    return result != BUSY;
}

void kiln_lock_file_release(kiln_lock_file *lock)
{
    if (!lock->file)
        return;
    kiln_unlink_file(lock->file, lock->directory.descriptor);
    let_go(lock->file);
    kiln_directory_close(&lock->directory);
    lock->file = 0;
}

typedef struct sweep {
    kiln_directory directory;
    bool (*is_lock_name)(const char *name);
} sweep;

static void remove_if_free(void *user, const char *name)
{
    const sweep *search = user;
    const kiln_descriptor directory = search->directory.descriptor;
    const kiln_descriptor file =
        search->is_lock_name(name) ? kiln_open_at(directory, name, to_lock) : 0;
    if (file && take(&search->directory, name, file) == TAKEN)
        kiln_unlink_file(file, directory);
    let_go(file);
}

void kiln_lock_file_sweep(const char *directory, bool (*is_lock_name)(const char *name))
{
    const kiln_opening how = {.access = FILE_TRAVERSE, .options = FILE_DIRECTORY_FILE};
    sweep search = {{directory, kiln_open_at(0, directory, how)}, is_lock_name};
    if (search.directory.descriptor)
        kiln_directory_list(&search.directory, remove_if_free, &search);
    kiln_directory_close(&search.directory);
}
