/* What is at a path, and which file it is. */
#include "os/windows/handle.h"
#include "os/windows/security.h"

#include <errno.h>
#include <string.h>
#include <wchar.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t kiln_fold(const void *data, size_t size)
{
    return XXH3_64bits(data, size);
}

static uint64_t fold_name(wchar_t *name)
{
    const size_t count = wcslen(name);
    LCMapStringEx(LOCALE_NAME_INVARIANT, LCMAP_UPPERCASE, name, (int)count, name, (int)count, NULL,
                  NULL, 0);
    return kiln_fold(name, count * sizeof *name);
}

/* Windows counts tenths of a microsecond since 1601. */
static struct timespec to_timespec(LARGE_INTEGER time)
{
    const int64_t per_second = 10000000;
    const int64_t seconds_to_1970 = 11644473600;
    return (struct timespec){time.QuadPart / per_second - seconds_to_1970,
                             (long)(time.QuadPart % per_second * 100)};
}

/* ReFS needs 128 bits. FAT answers only the older call. */
static bool read_numbers(HANDLE file, uint64_t identity[2])
{
    FILE_ID_INFO whole;
    BY_HANDLE_FILE_INFORMATION older;
    uint64_t halves[2] = {0};
    if (GetFileInformationByHandleEx(file, FileIdInfo, &whole, sizeof whole)) {
        memcpy(halves, &whole.FileId, sizeof halves);
        identity[0] = whole.VolumeSerialNumber;
    } else if (GetFileInformationByHandle(file, &older)) {
        halves[0] = (uint64_t)older.nFileIndexHigh << 32 | older.nFileIndexLow;
        identity[0] = older.dwVolumeSerialNumber;
    }
    identity[1] = halves[1] ? kiln_fold(halves, sizeof halves) : halves[0];
    /* A file system that has no numbers gives all zeros or all ones. */
    return (halves[0] | halves[1]) && halves[0] != UINT64_MAX;
}

/* Elsewhere, as in a folder of Remote Desktop or VirtualBox, a closed file's number may go to the
 * next one that is opened. A share can claim any file system. */
static bool has_lasting_numbers(HANDLE file)
{
    IO_STATUS_BLOCK result;
    FILE_FS_DEVICE_INFORMATION device;
    wchar_t kind[MAX_PATH + 1];
    return NT_SUCCESS(NtQueryVolumeInformationFile(file, &result, &device, sizeof device,
                                                   FileFsDeviceInformation)) &&
           !(device.Characteristics & KILN_REMOTE_DEVICE) &&
           GetVolumeInformationByHandleW(file, NULL, 0, NULL, NULL, NULL, kind, ARRAYSIZE(kind)) &&
           (wcscmp(kind, L"NTFS") == 0 || wcscmp(kind, L"ReFS") == 0);
}

/* Not every file system can tell how it spells a name. */
static bool identify_by_name(HANDLE file, uint64_t identity[2])
{
    kiln_wide_path name;
    DWORD size = GetFinalPathNameByHandleW(file, name.text, ARRAYSIZE(name.text),
                                           FILE_NAME_NORMALIZED | VOLUME_NAME_NT);
    if (!size)
        size = GetFinalPathNameByHandleW(file, name.text, ARRAYSIZE(name.text),
                                         FILE_NAME_OPENED | VOLUME_NAME_NT);
    if (!size || size >= ARRAYSIZE(name.text))
        return kiln_set_windows_cause(size ? ERROR_FILENAME_EXCED_RANGE : GetLastError());
    /* Case counts, since two files that seem one are worse than one that seems two. */
    identity[1] = kiln_fold(name.text, size * sizeof *name.text);
    return true;
}

bool kiln_stat_file(kiln_descriptor file, kiln_file_status *status)
{
    HANDLE handle = kiln_handle_of(file);
    const DWORD type = GetFileType(handle);
    *status = (kiln_file_status){.kind = KILN_OTHER_FILE, .others_may_write = true};
    if (type == FILE_TYPE_CHAR || type == FILE_TYPE_PIPE)
        return true;
    FILE_BASIC_INFO basic;
    FILE_STANDARD_INFO sizes;
    if (!GetFileInformationByHandleEx(handle, FileBasicInfo, &basic, sizeof basic) ||
        !GetFileInformationByHandleEx(handle, FileStandardInfo, &sizes, sizeof sizes))
        return kiln_set_last_windows_cause();
    kiln_permissions permissions;
    if (!kiln_read_permissions(file, &permissions) && errno == ENOMEM)
        return false;
    const bool is_link = basic.FileAttributes & FILE_ATTRIBUTE_REPARSE_POINT && kiln_is_link(file);
    *status = (kiln_file_status){
        .kind = is_link           ? KILN_OTHER_FILE
                : sizes.Directory ? KILN_DIRECTORY
                                  : KILN_REGULAR_FILE,
        .others_may_write = permissions.others_may_write,
        .size = (uint64_t)sizes.EndOfFile.QuadPart,
        .size_on_disk = (uint64_t)sizes.AllocationSize.QuadPart,
        .modified = to_timespec(basic.LastWriteTime),
        /* FAT keeps no time of change. */
        .changed = to_timespec(basic.ChangeTime.QuadPart ? basic.ChangeTime : basic.LastWriteTime)};
    return read_numbers(handle, status->identity) || identify_by_name(handle, status->identity);
}

static kiln_descriptor open_to_stat(kiln_descriptor directory, const char *name, ULONG options)
{
    const kiln_descriptor file =
        kiln_open_at(directory, name, (kiln_opening){.access = READ_CONTROL, .options = options});
    return file || errno != EACCES
               ? file
               : kiln_open_at(directory, name, (kiln_opening){.options = options});
}

bool kiln_stat_at(kiln_descriptor directory, const char *name, ULONG options,
                  kiln_file_status *status)
{
    const kiln_descriptor file = open_to_stat(directory, name, options);
    const bool ok = file && kiln_stat_file(file, status);
    kiln_close(file);
    return ok;
}

/* The identity holds after the file is closed. */
static bool stat_on_disk(const char *path, kiln_file_status *status)
{
    kiln_descriptor file = open_to_stat(0, path, 0);
    /* Only CreateProcess() can follow the alias of a packaged program, such as the Store's Python.
     */
    if (!file && kiln_is_windows_cause(ERROR_CANT_ACCESS_FILE))
        file = open_to_stat(0, path, FILE_OPEN_REPARSE_POINT);
    HANDLE handle = kiln_handle_of(file);
    const bool ok = file && kiln_stat_file(file, status) &&
                    (status->kind == KILN_OTHER_FILE || has_lasting_numbers(handle) ||
                     identify_by_name(handle, status->identity));
    kiln_close(file);
    return ok;
}

/* Such as \\?\NUL or \\?\pipe\name, which opening would connect to. */
static bool is_device(const wchar_t *path)
{
    const wchar_t *name = path + wcslen(L"\\\\?\\");
    return !wcschr(name, L'\\') || _wcsnicmp(name, L"pipe\\", wcslen(L"pipe\\")) == 0;
}

bool kiln_stat_path(const char *path, kiln_file_status *status)
{
    kiln_wide_path wide;
    if (!kiln_widen_literal_path(path, &wide))
        return false;
    if (is_device(wide.text)) {
        *status = (kiln_file_status){.kind = KILN_OTHER_FILE,
                                     .others_may_write = true,
                                     .identity = {0, fold_name(wide.text)}};
        return true;
    }
    if (!stat_on_disk(path, status))
        return false;
    /* A file's named streams have its number, but contents of their own. */
    wchar_t *stream = wcschr(wcsrchr(wide.text, L'\\'), L':');
    status->identity[1] ^= stream ? fold_name(stream) : 0;
    return true;
}

DWORD kiln_attributes_of(const char *path)
{
    kiln_wide_path wide;
    if (!kiln_widen_path(path, &wide))
        return 0;
    const DWORD attributes = GetFileAttributesW(wide.text);
    if (attributes == INVALID_FILE_ATTRIBUTES)
        return kiln_set_last_windows_cause();
    return attributes ? attributes : FILE_ATTRIBUTE_NORMAL;
}

/* Follows links, but opens nothing else. */
static bool find_kind(const char *path, kiln_file_kind *kind)
{
    const DWORD attributes = kiln_attributes_of(path);
    kiln_file_status status = {.kind = attributes & FILE_ATTRIBUTE_DIRECTORY ? KILN_DIRECTORY
                                                                             : KILN_REGULAR_FILE};
    const bool is_sure = attributes && !(attributes & FILE_ATTRIBUTE_REPARSE_POINT);
    const bool is_there =
        is_sure || ((attributes || !kiln_cause_is_absence()) && kiln_stat_path(path, &status));
    *kind = status.kind;
    return is_there;
}

bool kiln_exists(const char *path)
{
    kiln_file_kind kind;
    return find_kind(path, &kind);
}

bool kiln_is_file(const char *path)
{
    kiln_file_kind kind;
    return find_kind(path, &kind) && kind != KILN_DIRECTORY;
}

bool kiln_is_directory(const char *path)
{
    kiln_file_kind kind;
    return find_kind(path, &kind) &&
           (kind == KILN_DIRECTORY || kiln_set_cause(KILN_CAUSE_NOT_A_DIRECTORY));
}

bool kiln_is_true_directory(const char *path)
{
    kiln_file_status status;
    return kiln_is_directory(path) && kiln_stat_at(0, path, FILE_OPEN_REPARSE_POINT, &status) &&
           (status.kind == KILN_DIRECTORY || kiln_set_cause(KILN_CAUSE_NOT_A_DIRECTORY));
}

bool kiln_is_same_file(const char *path, const char *other)
{
    kiln_file_status first;
    kiln_file_status second;
    return kiln_stat_path(path, &first) && kiln_stat_path(other, &second) &&
           memcmp(first.identity, second.identity, sizeof first.identity) == 0;
}
