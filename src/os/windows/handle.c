#include "os/windows/handle.h"

#include "os/windows/user.h"

#include <string.h>

/* Only the headers for drivers declare it. */
NTSTATUS NTAPI NtQueryDirectoryFile(HANDLE, HANDLE, PIO_APC_ROUTINE, void *, IO_STATUS_BLOCK *,
                                    void *, ULONG, FILE_INFORMATION_CLASS, BOOLEAN,
                                    UNICODE_STRING *, BOOLEAN);

static const NTSTATUS delete_pending = (NTSTATUS)0xc0000056;
static const NTSTATUS file_is_a_directory = (NTSTATUS)0xc00000ba;
static const NTSTATUS no_such_file = (NTSTATUS)0xc000000f;
static const NTSTATUS sharing_violation = (NTSTATUS)0xc0000043;

void kiln_close(kiln_descriptor descriptor)
{
    if (descriptor)
        CloseHandle(kiln_handle_of(descriptor));
}

bool kiln_check_status(NTSTATUS status)
{
    /* Win32 reports these two as a denial of access. */
    return NT_SUCCESS(status) ||
           kiln_set_windows_cause(status == delete_pending        ? ERROR_DELETE_PENDING
                                  : status == file_is_a_directory ? ERROR_DIRECTORY_NOT_SUPPORTED
                                                                  : RtlNtStatusToDosError(status));
}

bool kiln_wait_to_retry(int *attempt)
{
    enum { ATTEMPTS = 8 };
    if (*attempt == ATTEMPTS)
        return false;
    Sleep(1U << (*attempt)++);
    return true;
}

bool kiln_native_name(kiln_descriptor directory, const char *name, kiln_wide_path *room,
                      UNICODE_STRING *native)
{
    if (!(directory ? kiln_widen_name(name, room) : kiln_widen_literal_path(name, room)))
        return false;
    if (!directory)
        room->text[1] = L'?'; /* What is \\?\ to Win32 is \??\ below it. */
    RtlInitUnicodeString(native, room->text);
    return true;
}

static NTSTATUS try_to_open(HANDLE *file, OBJECT_ATTRIBUTES *object, const kiln_opening *how)
{
    const ULONG sharing = (FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE) & ~how->unshared;
    IO_STATUS_BLOCK result;
    return NtCreateFile(file, how->access | FILE_READ_ATTRIBUTES | SYNCHRONIZE, object, &result,
                        NULL, FILE_ATTRIBUTE_NORMAL, sharing, how->disposition,
                        how->options | FILE_SYNCHRONOUS_IO_NONALERT, NULL, 0);
}

static bool may_pass(NTSTATUS status, const kiln_opening *how)
{
    return (status == sharing_violation && !how->is_hasty) ||
           (status == delete_pending && how->disposition != FILE_OPEN);
}

kiln_descriptor kiln_open_wide(kiln_descriptor directory, UNICODE_STRING name, kiln_opening how)
{
    kiln_private_security security;
    if (how.is_private && !kiln_make_private_security(&security))
        return 0;
    how.disposition = how.disposition ? how.disposition : FILE_OPEN;
    OBJECT_ATTRIBUTES object = {.Length = sizeof object,
                                .RootDirectory = kiln_handle_of(directory),
                                .ObjectName = &name,
                                .Attributes = OBJ_CASE_INSENSITIVE,
                                .SecurityDescriptor = how.is_private ? &security.descriptor : NULL};
    HANDLE file = NULL;
    NTSTATUS status = try_to_open(&file, &object, &how);
    for (int attempt = 0; may_pass(status, &how) && kiln_wait_to_retry(&attempt);)
        status = try_to_open(&file, &object, &how);
    if (status == delete_pending && how.disposition == FILE_CREATE)
        return kiln_set_windows_cause(ERROR_FILE_EXISTS);
    return kiln_check_status(status) ? kiln_descriptor_of(file) : 0;
}

kiln_descriptor kiln_open_at(kiln_descriptor directory, const char *name, kiln_opening how)
{
    kiln_wide_path room;
    UNICODE_STRING native;
    return kiln_native_name(directory, name, &room, &native)
               ? kiln_open_wide(directory, native, how)
               : 0;
}

kiln_descriptor kiln_reopen(kiln_descriptor file, ACCESS_MASK access)
{
    return kiln_open_wide(file, (UNICODE_STRING){0},
                          (kiln_opening){.access = access, .options = FILE_OPEN_REPARSE_POINT});
}

/* Other reparse points, such as a cloud's placeholders, are files and directories in themselves. */
bool kiln_is_link(kiln_descriptor file)
{
    FILE_ATTRIBUTE_TAG_INFO found;
    return GetFileInformationByHandleEx(kiln_handle_of(file), FileAttributeTagInfo, &found,
                                        sizeof found) &&
           found.FileAttributes & FILE_ATTRIBUTE_REPARSE_POINT &&
           IsReparseTagNameSurrogate(found.ReparseTag);
}

bool kiln_next_entry(kiln_descriptor listing, kiln_entry *entry, UNICODE_STRING *name)
{
    for (;;) {
        IO_STATUS_BLOCK result;
        const NTSTATUS status =
            NtQueryDirectoryFile(kiln_handle_of(listing), NULL, NULL, NULL, &result, entry,
                                 sizeof *entry, FileFullDirectoryInformation, TRUE, NULL, FALSE);
        /* The root of an empty drive lacks even "." and "..". */
        if (status == no_such_file)
            return kiln_set_windows_cause(ERROR_NO_MORE_FILES);
        if (!kiln_check_status(status))
            return false;
        const USHORT size = (USHORT)entry->head.FileNameLength;
        *name = (UNICODE_STRING){size, size, entry->head.FileName};
        if (size > 2 * sizeof(wchar_t) || memcmp(name->Buffer, L"..", size) != 0)
            return true;
    }
}

kiln_descriptor kiln_create_at(kiln_descriptor directory, const char *name, kiln_opening how)
{
    how.disposition = FILE_OPEN_IF;
    how.options |= FILE_NON_DIRECTORY_FILE | FILE_OPEN_REPARSE_POINT;
    const kiln_descriptor file = kiln_open_at(directory, name, how);
    if (!file || !kiln_is_link(file))
        return file;
    kiln_close(file);
    return kiln_set_windows_cause(ERROR_CANT_RESOLVE_FILENAME);
}

bool kiln_create_directory(kiln_descriptor directory, const char *name, bool is_private)
{
    const kiln_descriptor made = kiln_open_at(directory, name,
                                              (kiln_opening){.disposition = FILE_CREATE,
                                                             .options = FILE_DIRECTORY_FILE,
                                                             .is_private = is_private});
    kiln_close(made);
    return made;
}
