#include "os/directory.h"

#include "os/posix/descriptor.h"
#include "os/posix/system.h"
#include "os/scratch.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

const char kiln_how_to_let_readers_in[] = "run chmod -R a+rX on it";

static kiln_directory_access check_permissions(int directory, bool must_be_ours)
{
    struct stat status;
    if (!directory || fstat(directory, &status) != 0)
        return KILN_DIRECTORY_UNREACHABLE;
    const bool others_may_write = kiln_convert_status(&status).others_may_write ||
                                  kiln_access_list_lets_others_write(directory, status.st_uid);
    kiln_set_cause(KILN_CAUSE_REFUSED);
    if (must_be_ours && status.st_uid != geteuid())
        return KILN_DIRECTORY_NOT_OURS;
    return others_may_write ? KILN_DIRECTORY_OTHERS_MAY_WRITE : KILN_DIRECTORY_OPENED;
}

kiln_directory_access kiln_directory_open(kiln_directory *directory, const char *path,
                                          bool must_be_ours)
{
    const int opened = kiln_open_at(AT_FDCWD, path, kiln_open_for_search | O_DIRECTORY, 0);
    *directory = (kiln_directory){path, opened};
    const kiln_directory_access result = check_permissions(opened, must_be_ours);
    if (result != KILN_DIRECTORY_OPENED)
        kiln_directory_close(directory);
    return result;
}

void kiln_directory_close(kiln_directory *directory)
{
    kiln_close(directory->descriptor);
    directory->descriptor = 0;
}

bool kiln_directory_is_writable(const kiln_directory *directory)
{
    return faccessat((int)directory->descriptor, ".", W_OK, AT_EACCESS) == 0;
}

/* An NFS client remembers a failed look-up until it sees that the directory has changed. Opening
 * the directory for reading makes it ask the server. */
void kiln_directory_refresh(const char *path)
{
    kiln_close(kiln_open_at(AT_FDCWD, path, O_RDONLY | O_DIRECTORY, 0));
}

typedef struct listener {
    kiln_name_fn *visit;
    void *user;
} listener;

static void pass_name_on(void *user, int directory, const char *name)
{
    (void)directory;
    const listener *to = user;
    to->visit(to->user, name);
}

bool kiln_directory_list(const kiln_directory *directory, kiln_name_fn *visit, void *user)
{
    return kiln_visit_directory((int)directory->descriptor, ".", pass_name_on,
                                &(listener){visit, user});
}

bool kiln_list_folder(const char *path, kiln_name_fn *visit, void *user)
{
    return kiln_visit_directory(AT_FDCWD, path, pass_name_on, &(listener){visit, user});
}

bool kiln_stat_member(const kiln_directory *directory, const char *name, kiln_file_status *status)
{
    struct stat found;
    if (fstatat((int)directory->descriptor, name, &found, AT_SYMLINK_NOFOLLOW) != 0)
        return false;
    *status = kiln_convert_status(&found);
    return true;
}

kiln_descriptor kiln_open_member(const kiln_directory *directory, const char *name)
{
    return kiln_open_at((int)directory->descriptor, name, O_RDONLY | O_NONBLOCK | O_NOCTTY, 0);
}

bool kiln_remove_member(const kiln_directory *directory, const char *name)
{
    return unlinkat((int)directory->descriptor, name, 0) == 0;
}

bool kiln_is_remnant_name(const char *name)
{
    (void)name;
    return false;
}

bool kiln_make_subdirectory(const kiln_directory *directory, const char *name)
{
    return mkdirat((int)directory->descriptor, name, 0700) == 0;
}

bool kiln_remove_subdirectory(const kiln_directory *directory, const char *name)
{
    return unlinkat((int)directory->descriptor, name, AT_REMOVEDIR) == 0;
}

/* Network file systems report a full disk on closing. Closing a copy keeps the lock. */
static bool flush(int file)
{
    const int copy = fcntl(file, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    return copy >= 0 && close(copy) == 0;
}

bool kiln_replace_member(const kiln_directory *directory, const char *name,
                         const char *scratch_stem, const kiln_bytes *parts, size_t count)
{
    kiln_scratch partial;
    bool ok = kiln_scratch_open(&partial, directory->path, scratch_stem, NULL, KILN_REGULAR_FILE);
    for (size_t i = 0; ok && i < count; i++)
        ok = kiln_write_all(partial.descriptor, parts[i]);
    ok = ok && flush((int)partial.descriptor) &&
         renameat(AT_FDCWD, partial.path, (int)directory->descriptor, name) == 0;
    kiln_scratch_close(&partial, ok);
    return ok;
}

kiln_descriptor kiln_open_member_to_append(const kiln_directory *directory, const char *name)
{
    return kiln_open_at((int)directory->descriptor, name,
                        O_WRONLY | O_APPEND | O_CREAT | O_NOFOLLOW, 0600);
}

int64_t kiln_appended_size(kiln_descriptor file)
{
    return lseek((int)file, 0, SEEK_END);
}

bool kiln_empty_file(kiln_descriptor file)
{
    return ftruncate((int)file, 0) == 0;
}
