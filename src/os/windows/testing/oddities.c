#include "os/windows/testing/oddities.h"

#include "os/testing_faults.h"
#include "os/windows/handle.h"
#include "os/windows/testing/wrap.h"
#include "os/windows/user.h"

#include <sddl.h>
#include <stdlib.h>
#include <string.h>

static kiln_pretence pretended;
static kiln_descriptor scanned;

void kiln_pretend(kiln_pretence pretence)
{
    pretended = pretence;
}

KILN_WRAP_IMPORT(BOOL, GetKernelObjectSecurity, HANDLE file, SECURITY_INFORMATION wanted,
                 PSECURITY_DESCRIPTOR out, DWORD room, DWORD *size)
{
    PSECURITY_DESCRIPTOR made = NULL;
    if (!pretended.security)
        return KILN_REAL(GetKernelObjectSecurity)(file, wanted, out, room, size);
    if (!ConvertStringSecurityDescriptorToSecurityDescriptorA(pretended.security, SDDL_REVISION_1,
                                                              &made, size))
        abort();
    if (*size <= room)
        memcpy(out, made, *size);
    LocalFree(made);
    SetLastError(ERROR_INSUFFICIENT_BUFFER);
    return *size <= room;
}

static bool is_reparsed(HANDLE file)
{
    char *path = pretended.reparse_tag ? kiln_final_path(kiln_descriptor_of(file)) : NULL;
    const bool is = path && strcmp(kiln_path_base(path), "reparsed") == 0;
    free(path);
    return is;
}

static void renumber(FILE_ID_128 *id)
{
    enum { HALF = sizeof *id / 2 };
    if (pretended.numbering == KILN_NUMBERS_IN_HIGH_HALF) {
        memcpy(id->Identifier + HALF, id->Identifier, HALF);
        memset(id->Identifier, 1, HALF);
    } else if (pretended.numbering == KILN_NO_NUMBERS) {
        memset(id, 0, sizeof *id);
    } else if (pretended.numbering == KILN_ONE_NUMBER_ON_A_SHARE ||
               pretended.numbering == KILN_ONE_NUMBER_ON_A_DISK) {
        *id = (FILE_ID_128){{1}};
    }
}

KILN_WRAP_IMPORT(BOOL, GetVolumeInformationByHandleW, HANDLE file, wchar_t *label, DWORD label_room,
                 DWORD *serial, DWORD *longest, DWORD *flags, wchar_t *kind, DWORD kind_room)
{
    const BOOL ok = KILN_REAL(GetVolumeInformationByHandleW)(file, label, label_room, serial,
                                                             longest, flags, kind, kind_room);
    if (kind && pretended.numbering == KILN_ONE_NUMBER_ON_A_DISK)
        wcscpy_s(kind, kind_room, L"FUSE");
    return ok;
}

KILN_WRAP(NTSTATUS, NtQueryVolumeInformationFile, HANDLE file, IO_STATUS_BLOCK *result, void *out,
          ULONG room, FS_INFORMATION_CLASS kind)
{
    const NTSTATUS status = __real_NtQueryVolumeInformationFile(file, result, out, room, kind);
    if (kind == FileFsDeviceInformation && pretended.numbering == KILN_ONE_NUMBER_ON_A_SHARE)
        ((FILE_FS_DEVICE_INFORMATION *)out)->Characteristics |= KILN_REMOTE_DEVICE;
    return status;
}

/* No file system handles an alias's tag, so it can only be opened as it is. */
KILN_WRAP(kiln_descriptor, kiln_open_at, kiln_descriptor directory, const char *name,
          kiln_opening how)
{
    if (pretended.reparse_tag == KILN_ALIAS_TAG && strcmp(kiln_path_base(name), "reparsed") == 0 &&
        !(how.options & FILE_OPEN_REPARSE_POINT))
        return kiln_set_windows_cause(ERROR_CANT_ACCESS_FILE);
    return __real_kiln_open_at(directory, name, how);
}

KILN_WRAP_IMPORT(BOOL, GetFileInformationByHandleEx, HANDLE file, FILE_INFO_BY_HANDLE_CLASS kind,
                 void *out, DWORD room)
{
    const bool is_fat = pretended.numbering == KILN_NUMBERS_AS_ON_FAT;
    if ((kind == FileIdInfo && is_fat) ||
        !KILN_REAL(GetFileInformationByHandleEx)(file, kind, out, room))
        return FALSE;
    if (kind == FileIdInfo)
        renumber(&((FILE_ID_INFO *)out)->FileId);
    if (kind == FileBasicInfo && is_fat)
        ((FILE_BASIC_INFO *)out)->ChangeTime.QuadPart = 0;
    if (kind == FileBasicInfo && is_reparsed(file))
        ((FILE_BASIC_INFO *)out)->FileAttributes |= FILE_ATTRIBUTE_REPARSE_POINT;
    if (kind == FileAttributeTagInfo && is_reparsed(file))
        *(FILE_ATTRIBUTE_TAG_INFO *)out = (FILE_ATTRIBUTE_TAG_INFO){
            FILE_ATTRIBUTE_DIRECTORY | FILE_ATTRIBUTE_REPARSE_POINT, pretended.reparse_tag};
    return TRUE;
}

KILN_WRAP_IMPORT(wchar_t *, GetEnvironmentStringsW, void)
{
    return pretended.lacks_memory_for_variables ? NULL : KILN_REAL(GetEnvironmentStringsW)();
}

KILN_WRAP_IMPORT(void, Sleep, DWORD milliseconds)
{
    kiln_close(scanned);
    scanned = 0;
    KILN_REAL(Sleep)(milliseconds);
}

kiln_descriptor kiln_open_unshared(const char *path)
{
    kiln_wide_path wide;
    return kiln_widen_path(path, &wide)
               ? kiln_descriptor_of(
                     CreateFileW(wide.text, GENERIC_READ, 0, NULL, OPEN_EXISTING, 0, NULL))
               : 0;
}

void kiln_scan_until_sleep(const char *path)
{
    scanned = kiln_open_unshared(path);
    if (!scanned)
        abort();
}

static char *take_text(wchar_t *local)
{
    char *text = local ? kiln_narrow(local) : NULL;
    LocalFree(local);
    return text;
}

char *kiln_user_sid(void)
{
    kiln_private_security security;
    wchar_t *text = NULL;
    if (kiln_make_private_security(&security))
        ConvertSidToStringSidW(security.descriptor.Owner, &text);
    return take_text(text);
}

char *kiln_private_security_text(void)
{
    kiln_private_security security;
    wchar_t *text = NULL;
    if (kiln_make_private_security(&security))
        ConvertSecurityDescriptorToStringSecurityDescriptorW(
            &security.descriptor, SDDL_REVISION_1,
            OWNER_SECURITY_INFORMATION | DACL_SECURITY_INFORMATION, &text, NULL);
    return take_text(text);
}

char *kiln_path_for_win32(const char *path)
{
    kiln_wide_path wide;
    return kiln_widen_path(path, &wide) ? kiln_narrow(wide.text) : NULL;
}

char *kiln_path_from_win32(const char *path)
{
    wchar_t *wide = kiln_widen(path);
    char *narrow = wide ? kiln_narrow_path(wide) : NULL;
    free(wide);
    return narrow;
}
