/* Renaming and removing. NTFS can do both as POSIX does, while others have the file open. FAT, many
 * file servers and Wine 8 cannot, and refuse the newer calls. */
#include "os/directory.h"
#include "os/machine.h"
#include "os/windows/handle.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static bool set_information(kiln_descriptor file, int kind, void *data, size_t size)
{
    IO_STATUS_BLOCK result;
    return kiln_check_status(NtSetInformationFile(kiln_handle_of(file), &result, data, (ULONG)size,
                                                  (FILE_INFORMATION_CLASS)kind));
}

static bool was_not_understood(void)
{
    return kiln_is_windows_cause(ERROR_INVALID_PARAMETER) ||
           kiln_is_windows_cause(ERROR_INVALID_FUNCTION) ||
           kiln_is_windows_cause(ERROR_NOT_SUPPORTED);
}

static bool rename_once(kiln_descriptor file, kiln_descriptor directory, UNICODE_STRING name)
{
    union {
        FILE_RENAME_INFO head;
        char bytes[sizeof(FILE_RENAME_INFO) + sizeof(kiln_wide_path)];
    } request;
    request.head = (FILE_RENAME_INFO){.Flags = FILE_RENAME_FLAG_REPLACE_IF_EXISTS |
                                               FILE_RENAME_FLAG_POSIX_SEMANTICS,
                                      .RootDirectory = kiln_handle_of(directory),
                                      .FileNameLength = name.Length};
    memcpy(request.bytes + offsetof(FILE_RENAME_INFO, FileName), name.Buffer, name.Length);
    const size_t size = sizeof request.head + name.Length;
    if (set_information(file, KILN_POSIX_RENAME, &request, size))
        return true;
    request.head.Flags = FILE_RENAME_FLAG_REPLACE_IF_EXISTS;
    return was_not_understood() && set_information(file, FileRenameInformation, &request, size);
}

bool kiln_rename_file(kiln_descriptor file, kiln_descriptor directory, const char *name)
{
    kiln_wide_path room;
    UNICODE_STRING native;
    if (!kiln_native_name(directory, name, &room, &native))
        return false;
    for (int attempt = 0; !rename_once(file, directory, native);)
        if (!kiln_may_be_in_use() || !kiln_wait_to_retry(&attempt))
            return false;
    return true;
}

bool kiln_may_be_in_use(void)
{
    return errno == EACCES || kiln_is_windows_cause(ERROR_SHARING_VIOLATION);
}

static bool unlink_as_posix(kiln_descriptor file)
{
    ULONG flags = FILE_DISPOSITION_FLAG_DELETE | FILE_DISPOSITION_FLAG_POSIX_SEMANTICS |
                  FILE_DISPOSITION_FLAG_IGNORE_READONLY_ATTRIBUTE;
    return set_information(file, KILN_POSIX_DISPOSITION, &flags, sizeof flags);
}

/* Wine cannot open a read-only file for that, but lets any handle do it. */
static bool make_writable(kiln_descriptor file)
{
    FILE_BASIC_INFO change = {.FileAttributes = FILE_ATTRIBUTE_NORMAL};
    const kiln_descriptor again = kiln_reopen(file, FILE_WRITE_ATTRIBUTES);
    const bool ok =
        set_information(again ? again : file, FileBasicInformation, &change, sizeof change);
    kiln_close(again);
    return ok;
}

/* The name stays until the last handle is closed. */
static bool mark_for_removal(kiln_descriptor file)
{
    BOOLEAN yes = TRUE;
    return set_information(file, FileDispositionInformation, &yes, sizeof yes) ||
           (errno == EACCES && make_writable(file) &&
            set_information(file, FileDispositionInformation, &yes, sizeof yes));
}

bool kiln_remove_file(kiln_descriptor file)
{
    return unlink_as_posix(file) || (was_not_understood() && mark_for_removal(file));
}

static const char remnant_prefix[] = "clkiln-removed-";
enum { REMNANT_DIGITS = 16 };

bool kiln_is_remnant_name(const char *name)
{
    const size_t size = strlen(remnant_prefix);
    return strncmp(name, remnant_prefix, size) == 0 && strlen(name + size) == REMNANT_DIGITS &&
           strspn(name + size, "0123456789abcdef") == REMNANT_DIGITS;
}

bool kiln_unlink_file(kiln_descriptor file, kiln_descriptor directory)
{
    if (unlink_as_posix(file))
        return true;
    if (!was_not_understood())
        return false;
    const kiln_seed seed = kiln_unique_seed();
    char aside[sizeof remnant_prefix + REMNANT_DIGITS];
    snprintf(aside, sizeof aside, "%s%016" PRIx64, remnant_prefix, kiln_fold(&seed, sizeof seed));
    /* Some servers rename no file that another has open. It goes all the same, only later. */
    kiln_rename_file(file, directory, aside);
    return mark_for_removal(file);
}
