/* Files, by path. A function that returns false or no descriptor has set the cause. */
#ifndef KILN_OS_FILE_H
#define KILN_OS_FILE_H

#include "os/bytes.h"
#include "os/cause.h"
#include "os/path.h"

#include <stdint.h>
#include <time.h>

/* An open file, directory or channel; 0 is none. Child processes do not inherit it. It is never in
 * the place of a standard stream, since a host that has closed those may still write to them. */
typedef intptr_t kiln_descriptor;

/* Leaves errno as it was. `descriptor` may be 0. */
void kiln_close(kiln_descriptor descriptor);

typedef enum kiln_file_kind { KILN_REGULAR_FILE, KILN_DIRECTORY, KILN_OTHER_FILE } kiln_file_kind;

typedef struct kiln_file_status {
    kiln_file_kind kind;
    bool others_may_write;
    uint64_t size;
    uint64_t size_on_disk;
    uint64_t identity[2]; /* equal for two names of one file */
    struct timespec modified;
    struct timespec changed; /* as `modified`, but a program cannot set it back */
} kiln_file_status;

bool kiln_stat_path(const char *path, kiln_file_status *status);
bool kiln_stat_file(kiln_descriptor file, kiln_file_status *status);

bool kiln_exists(const char *path);
bool kiln_is_readable(const char *path);
/* Whether it exists and is not a directory. */
bool kiln_is_file(const char *path);
bool kiln_is_directory(const char *path);
/* A link to a directory does not count. */
bool kiln_is_true_directory(const char *path);
bool kiln_is_same_file(const char *path, const char *other);

/* Does not wait, even for a pipe. */
kiln_descriptor kiln_open_to_read(const char *path);
/* Returns how many bytes it read: 0 at the end, and -1 on failure. */
ptrdiff_t kiln_read_some(kiln_descriptor file, char *data, size_t size);
/* Fails unless there are that many bytes. It may move the place where kiln_read_some() reads. */
bool kiln_read_at(kiln_descriptor file, uint64_t offset, void *data, size_t size);
bool kiln_write_all(kiln_descriptor file, kiln_bytes bytes);
/* Sets the modification time to now. */
void kiln_touch(kiln_descriptor file);

/* A name by which this process can open the file again, or "". Where `kiln_reopens_removed_files`,
 * it works even once the file has no other. */
typedef struct kiln_descriptor_path {
    char text[KILN_LONGEST_PATH + 1];
} kiln_descriptor_path;
kiln_descriptor_path kiln_path_of_descriptor(kiln_descriptor file);
extern const bool kiln_reopens_removed_files;

/* The largest file that the disk's free space and the process's limit allow; 0 on failure. */
uint64_t kiln_room_in(const char *directory);
/* Whether the user's quota allows such a file too. It makes one at `path`, and removes it again. */
bool kiln_can_reserve(const char *path, uint64_t size);

/* These three create the parent directories too. */
bool kiln_write_file(const char *path, kiln_bytes bytes);
bool kiln_make_private_directory(const char *path);
/* Windows lets few users make a symbolic link. There it is a hard one, to a file that exists. */
bool kiln_make_link(const char *path, const char *target);
/* Does not follow links. On Linux it does not allocate memory. */
void kiln_remove_tree(const char *path);

#endif
