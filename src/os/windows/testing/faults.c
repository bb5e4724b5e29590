#include "os/testing_faults.h"

#include "os/windows/handle.h"
#include "os/windows/testing/wrap.h"

#include <stdlib.h>

const bool kiln_has_node_faults = false;

static const NTSTATUS access_denied = (NTSTATUS)0xc0000022;
static const NTSTATUS name_not_found = (NTSTATUS)0xc0000034;
static const NTSTATUS statuses[] = {
    [KILN_DISK_IS_FULL] = (NTSTATUS)0xc000007f,       /* STATUS_DISK_FULL */
    [KILN_DISK_IS_OVER_QUOTA] = (NTSTATUS)0xc0000044, /* STATUS_QUOTA_EXCEEDED */
    [KILN_DISK_IS_READ_ONLY] = (NTSTATUS)0xc00000a2,  /* STATUS_MEDIA_WRITE_PROTECTED */
    [KILN_LOCKS_RAN_OUT] = (NTSTATUS)0xc000009a,      /* STATUS_INSUFFICIENT_RESOURCES */
    [KILN_CALL_IS_UNKNOWN] = (NTSTATUS)0xc00000bb,    /* STATUS_NOT_SUPPORTED */
    [KILN_FILE_IS_BUSY] = (NTSTATUS)0xc0000043,       /* STATUS_SHARING_VIOLATION */
};

kiln_cause_text kiln_describe_trouble(kiln_trouble trouble)
{
    kiln_check_status(statuses[trouble]);
    return kiln_describe_cause();
}

static NTSTATUS inject_status(NTSTATUS status)
{
    calls.injected++;
    return status;
}

static BOOL inject(kiln_trouble trouble)
{
    SetLastError(RtlNtStatusToDosError(inject_status(statuses[trouble])));
    return FALSE;
}

static bool is_on_full_disk(HANDLE file)
{
    char *path = kiln_final_path(kiln_descriptor_of(file));
    const bool is_inside = path && kiln_path_under(path, faults.full_directory);
    free(path);
    return is_inside;
}

static bool is_empty(HANDLE file)
{
    LARGE_INTEGER size;
    return GetFileSizeEx(file, &size) && size.QuadPart == 0;
}

KILN_WRAP_IMPORT(BOOL, WriteFile, HANDLE file, const void *data, DWORD size, DWORD *written,
                 OVERLAPPED *place)
{
    const DWORD part = (DWORD)kiln_bytes_before_kill(size);
    if (part)
        KILN_REAL(WriteFile)(file, data, part, written, place);
    kiln_count_call();
    if (!faults.write_error || !is_on_full_disk(file))
        return KILN_REAL(WriteFile)(file, data, size, written, place);
    return size > 1 && is_empty(file) ? KILN_REAL(WriteFile)(file, data, size / 2, written, place)
                                      : inject(faults.write_error);
}

KILN_WRAP_IMPORT(BOOL, CloseHandle, HANDLE object)
{
    kiln_count_call();
    return KILN_REAL(CloseHandle)(object);
}

KILN_WRAP_IMPORT(BOOL, LockFileEx, HANDLE file, DWORD flags, DWORD reserved, DWORD size,
                 DWORD size_high, OVERLAPPED *place)
{
    kiln_count_call();
    calls.locks++;
    if (faults.lock_error)
        return inject(faults.lock_error);
    const BOOL is_set = KILN_REAL(LockFileEx)(file, flags, reserved, size, size_high, place);
    calls.busy_locks += !is_set;
    return is_set;
}

/* Wine opens any directory for any access. It marks as read-only one whose list denies writing,
 * which Windows would not have opened so. */
static bool should_be_denied(HANDLE file, ACCESS_MASK access)
{
    const DWORD marks = FILE_ATTRIBUTE_DIRECTORY | FILE_ATTRIBUTE_READONLY;
    FILE_BASIC_INFO found;
    return access & FILE_ADD_FILE &&
           GetFileInformationByHandleEx(file, FileBasicInfo, &found, sizeof found) &&
           (found.FileAttributes & marks) == marks;
}

KILN_WRAP(NTSTATUS, NtCreateFile, HANDLE *file, ACCESS_MASK access, OBJECT_ATTRIBUTES *object,
          IO_STATUS_BLOCK *result, LARGE_INTEGER *size, ULONG attributes, ULONG sharing,
          ULONG disposition, ULONG options, void *extended, ULONG extended_size)
{
    kiln_count_call();
    if (faults.unlink_error && disposition == FILE_OPEN && access & DELETE)
        return inject_status(statuses[faults.unlink_error]);
    const NTSTATUS status =
        __real_NtCreateFile(file, access, object, result, size, attributes, sharing, disposition,
                            options, extended, extended_size);
    if (!NT_SUCCESS(status) || object->ObjectName->Length || !should_be_denied(*file, access))
        return status;
    CloseHandle(*file);
    return access_denied;
}

KILN_WRAP(NTSTATUS, NtSetInformationFile, HANDLE file, IO_STATUS_BLOCK *result, void *data,
          ULONG size, FILE_INFORMATION_CLASS kind)
{
    const bool removes = kind == FileDispositionInformation || (int)kind == KILN_POSIX_DISPOSITION;
    const bool renames = kind == FileRenameInformation || (int)kind == KILN_POSIX_RENAME;
    kiln_count_call();
    if (removes && faults.unlink_error)
        return inject_status(statuses[faults.unlink_error]);
    const NTSTATUS status = __real_NtSetInformationFile(file, result, data, size, kind);
    if (!renames || !NT_SUCCESS(status))
        return status;
    if (faults.renames_vanish)
        calls.injected += kiln_remove_file(kiln_descriptor_of(file));
    return kiln_rename_lies() ? inject_status(name_not_found) : status;
}

KILN_WRAP(bool, kiln_next_entry, kiln_descriptor listing, kiln_entry *entry, UNICODE_STRING *name)
{
    calls.directory_reads++;
    return __real_kiln_next_entry(listing, entry, name);
}

static void make_stranger(PSID account)
{
    *GetSidSubAuthority(account, *GetSidSubAuthorityCount(account) - 1U) += 54321;
}

/* A stranger takes the owner's place, also in the list of who has access. */
static void hand_over(PSECURITY_DESCRIPTOR security)
{
    PSID owner = NULL;
    ACL *list = NULL;
    BOOL unused = FALSE;
    if (!GetSecurityDescriptorOwner(security, &owner, &unused) || !owner)
        return;
    GetSecurityDescriptorDacl(security, &unused, &list, &unused);
    void *entry = NULL;
    for (DWORD i = 0; list && GetAce(list, i, &entry); i++)
        if (EqualSid(&((ACCESS_ALLOWED_ACE *)entry)->SidStart, owner))
            make_stranger(&((ACCESS_ALLOWED_ACE *)entry)->SidStart);
    make_stranger(owner);
}

KILN_WRAP_IMPORT(BOOL, GetKernelObjectSecurity, HANDLE object, SECURITY_INFORMATION wanted,
                 PSECURITY_DESCRIPTOR security, DWORD size, DWORD *needed)
{
    const BOOL ok = KILN_REAL(GetKernelObjectSecurity)(object, wanted, security, size, needed);
    if (ok && faults.is_another_user)
        hand_over(security);
    return ok;
}
