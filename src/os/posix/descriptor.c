#include "os/posix/descriptor.h"

#include "os/posix/system.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

void kiln_close(kiln_descriptor descriptor)
{
    const int cause = errno;
    if (descriptor)
        close((int)descriptor);
    errno = cause;
}

/* Unlike /dev/null, "/" always exists, and cannot be opened again for writing as /dev/stdout. */
unsigned kiln_plug_standard_descriptors(void)
{
    unsigned plugged = 0;
    int plug = -1;
    while ((plug = open("/", kiln_open_for_search | O_CLOEXEC)) >= 0 && plug <= STDERR_FILENO)
        plugged |= 1U << plug;
    if (plug >= 0)
        close(plug);
    return plugged;
}

/* `which` has a bit for each descriptor. This leaves errno as it was. */
static void close_standard_descriptors(unsigned which)
{
    const int cause = errno;
    for (int standard = 0; standard <= STDERR_FILENO; standard++)
        if (which & 1U << standard)
            close(standard);
    errno = cause;
}

/* Turns a result of open() into a kiln_descriptor. */
static int above_standard(int file)
{
    int moved = file;
    if (file >= 0 && file <= STDERR_FILENO) {
        moved = fcntl(file, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
        close_standard_descriptors(1U << file);
    }
    return moved < 0 ? 0 : moved;
}

/* A writable file must never be descriptor 0, 1 or 2, even briefly: other threads may print. */
int kiln_open_at(int directory, const char *name, int flags, mode_t mode)
{
    const int access_mode = flags & (O_WRONLY | O_RDWR);
    const unsigned plugged = access_mode ? kiln_plug_standard_descriptors() : 0;
    const int file = above_standard(openat(directory, name, flags | O_CLOEXEC, mode));
    close_standard_descriptors(plugged);
    return file;
}

bool kiln_socket_pair(int ends[2])
{
    const unsigned plugged = kiln_plug_standard_descriptors();
    const bool is_made = kiln_make_sockets(ends);
    for (int i = 0; i < 2; i++)
        ends[i] = is_made ? above_standard(ends[i]) : 0;
    close_standard_descriptors(plugged);
    if (ends[0] && ends[1])
        return true;
    kiln_close(ends[0]);
    kiln_close(ends[1]);
    return false;
}

kiln_file_status kiln_convert_status(const struct stat *status)
{
    enum { BLOCK_SIZE = 512 };
    return (kiln_file_status){.kind = S_ISREG(status->st_mode)   ? KILN_REGULAR_FILE
                                      : S_ISDIR(status->st_mode) ? KILN_DIRECTORY
                                                                 : KILN_OTHER_FILE,
                              .others_may_write = status->st_mode & (S_IWGRP | S_IWOTH),
                              .size = (uint64_t)status->st_size,
                              .size_on_disk = (uint64_t)status->st_blocks * BLOCK_SIZE,
                              .identity = {(uint64_t)status->st_dev, status->st_ino},
                              .modified = status->st_mtim,
                              .changed = status->st_ctim};
}

bool kiln_is_member_name(const char *name)
{
    return strcmp(name, ".") != 0 && strcmp(name, "..") != 0;
}

bool kiln_visit_directory(int parent, const char *name, kiln_member_fn *visit, void *user)
{
    const int directory = kiln_open_at(parent, name, O_RDONLY | O_DIRECTORY, 0);
    DIR *listing = directory ? fdopendir(directory) : NULL;
    if (!listing) {
        kiln_close(directory);
        return false;
    }
    for (const struct dirent *entry = readdir(listing); entry; entry = readdir(listing))
        if (kiln_is_member_name(entry->d_name))
            visit(user, directory, entry->d_name);
    closedir(listing);
    return true;
}
