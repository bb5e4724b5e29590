/* Opening, listing, renaming and removing files through handles. Win32 cannot name a file relative
 * to an open directory, so these use the calls below it. They allocate nothing, and set the cause
 * when they fail. */
#ifndef KILN_OS_WINDOWS_HANDLE_H
#define KILN_OS_WINDOWS_HANDLE_H

#include "os/windows/wide.h"

#include <winternl.h>

/* FileDispositionInformationEx and FileRenameInformationEx. */
enum { KILN_POSIX_DISPOSITION = 64, KILN_POSIX_RENAME = 65 };
/* FILE_REMOTE_DEVICE. */
enum { KILN_REMOTE_DEVICE = 0x10 };

typedef struct kiln_opening {
    ACCESS_MASK access; /* beyond reading attributes */
    ULONG disposition;  /* FILE_OPEN if left out */
    ULONG options;
    bool is_private; /* if it is created, only this user has access */
    ULONG unshared;  /* what others may not do while it is open, as FILE_SHARE_ bits */
    bool is_hasty;   /* it does not wait a moment for one who does not share the file */
} kiln_opening;

/* `name` is within `directory`, or a path if that is 0. These three return 0 on failure. */
kiln_descriptor kiln_open_at(kiln_descriptor directory, const char *name, kiln_opening how);
kiln_descriptor kiln_open_wide(kiln_descriptor directory, UNICODE_STRING name, kiln_opening how);
kiln_descriptor kiln_reopen(kiln_descriptor file, ACCESS_MASK access);
/* Opens or creates a file. A link is refused. */
kiln_descriptor kiln_create_at(kiln_descriptor directory, const char *name, kiln_opening how);
bool kiln_create_directory(kiln_descriptor directory, const char *name, bool is_private);

/* The name that the calls below Win32 take for those two arguments. It points into `room`. */
bool kiln_native_name(kiln_descriptor directory, const char *name, kiln_wide_path *room,
                      UNICODE_STRING *native);
/* Returns whether the call succeeded. */
bool kiln_check_status(NTSTATUS status);

/* Virus scanners and indexers hold new files for a moment. Sleeps before another attempt, or
 * returns false after a quarter of a second in all. `*attempt` starts at 0. */
bool kiln_wait_to_retry(int *attempt);

/* Whether it is a symbolic link or a junction. It was opened with FILE_OPEN_REPARSE_POINT. */
bool kiln_is_link(kiln_descriptor file);
/* Those of a link, not its target; 0 on failure. */
DWORD kiln_attributes_of(const char *path);
bool kiln_stat_at(kiln_descriptor directory, const char *name, ULONG options,
                  kiln_file_status *status);
/* The caller frees it. Returns NULL on failure. */
char *kiln_final_path(kiln_descriptor file);

typedef union kiln_entry {
    FILE_FULL_DIR_INFO head;
    char bytes[sizeof(FILE_FULL_DIR_INFO) + KILN_LONGEST_FILE_NAME * sizeof(wchar_t)];
} kiln_entry;

/* Reads the next member, other than "." and "..", of a directory that is open to be listed. `name`
 * points into `entry`. After the last, the cause is ERROR_NO_MORE_FILES. */
bool kiln_next_entry(kiln_descriptor listing, kiln_entry *entry, UNICODE_STRING *name);

/* These three need DELETE access. The first replaces what has that name. */
bool kiln_rename_file(kiln_descriptor file, kiln_descriptor directory, const char *name);
/* Removes a file, a link or an empty directory. Its name may stay until it is closed. */
bool kiln_remove_file(kiln_descriptor file);
/* Frees a file's name at once, if need be by giving it another in `directory` until it is closed.
 */
bool kiln_unlink_file(kiln_descriptor file, kiln_descriptor directory);
/* Whether the last cause is one that an open file gives to whoever would replace it. */
bool kiln_may_be_in_use(void);

/* As kiln_remove_tree(), once `path` is open with DELETE access and not through a link. */
void kiln_remove_open_tree(kiln_descriptor top, const char *path);

/* A hash, for where Windows has more bits than there is room for. */
uint64_t kiln_fold(const void *data, size_t size);

#endif
