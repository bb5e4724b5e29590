/* A directory that holds executable code. Its permissions are checked when it is opened, and its
 * members are then those of that very directory, even if another takes its name. A function that
 * returns false or no descriptor has set the cause. */
#ifndef KILN_OS_DIRECTORY_H
#define KILN_OS_DIRECTORY_H

#include "os/file.h"
#include "os/path.h"

typedef struct kiln_directory {
    const char *path;           /* borrowed */
    kiln_descriptor descriptor; /* 0 unless it is open */
} kiln_directory;

typedef enum kiln_directory_access {
    KILN_DIRECTORY_OPENED,
    KILN_DIRECTORY_UNREACHABLE,
    KILN_DIRECTORY_NOT_OURS,
    KILN_DIRECTORY_OTHERS_MAY_WRITE
} kiln_directory_access;

/* What a user can do about the last of those, as in "run chmod go-w on it". */
extern const char kiln_how_to_keep_writers_out[];
/* The same for a directory that others cannot read. */
extern const char kiln_how_to_let_readers_in[];

kiln_directory_access kiln_directory_open(kiln_directory *directory, const char *path,
                                          bool must_be_ours);
/* Leaves errno as it was. `directory` need not be open. */
void kiln_directory_close(kiln_directory *directory);

bool kiln_directory_is_writable(const kiln_directory *directory);
/* Makes what other hosts have put in a directory visible on this one. */
void kiln_directory_refresh(const char *path);
bool kiln_directory_list(const kiln_directory *directory, kiln_name_fn *visit, void *user);

/* The same for any folder, whoever may write to it. */
bool kiln_list_folder(const char *path, kiln_name_fn *visit, void *user);

/* `name` is relative to the directory. A link is not followed. */
bool kiln_stat_member(const kiln_directory *directory, const char *name, kiln_file_status *status);
kiln_descriptor kiln_open_member(const kiln_directory *directory, const char *name);
bool kiln_remove_member(const kiln_directory *directory, const char *name);
bool kiln_make_subdirectory(const kiln_directory *directory, const char *name);
/* Fails unless the subdirectory is empty. */
bool kiln_remove_subdirectory(const kiln_directory *directory, const char *name);

/* Where an open file cannot be removed, it is first given such a name. One that stays, because the
 * remover was killed, is of no use. */
bool kiln_is_remnant_name(const char *name);

/* Writes `parts` to a scratch file (see os/scratch.h), whose path within the directory starts with
 * `scratch_stem`, and renames that. A reader sees all of the old file or all of the new one. On
 * a file system that cannot replace an open file, it may for a moment find neither. */
bool kiln_replace_member(const kiln_directory *directory, const char *name,
                         const char *scratch_stem, const kiln_bytes *parts, size_t count);

/* Opens or creates a private file that processes append to without a lock. */
kiln_descriptor kiln_open_member_to_append(const kiln_directory *directory, const char *name);
/* Returns -1 on failure. */
int64_t kiln_appended_size(kiln_descriptor file);
bool kiln_empty_file(kiln_descriptor file);

#endif
