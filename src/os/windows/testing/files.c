#include "os/testing.h"

#include "os/windows/wide.h"

#include <fcntl.h>
#include <io.h>
#include <stdlib.h>

const char kiln_unfit_for_names[] = "\"*:<>?\\|\n\t";

static bool succeeded(BOOL result)
{
    return result || kiln_set_last_windows_cause();
}

/* It keeps no other process from the file. */
static kiln_descriptor open_path(const char *path, DWORD access, DWORD disposition)
{
    kiln_wide_path wide;
    if (!kiln_widen_path(path, &wide))
        return 0;
    HANDLE file =
        CreateFileW(wide.text, access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                    disposition, FILE_FLAG_BACKUP_SEMANTICS, NULL);
    succeeded(file != INVALID_HANDLE_VALUE);
    return kiln_descriptor_of(file);
}

FILE *kiln_open_stream(const char *path, char mode)
{
    const kiln_descriptor file =
        mode == 'r' ? open_path(path, GENERIC_READ, OPEN_EXISTING)
                    : open_path(path, GENERIC_WRITE, mode == 'a' ? OPEN_ALWAYS : CREATE_ALWAYS);
    const int flags = _O_BINARY | _O_NOINHERIT | (mode == 'a' ? _O_APPEND : 0);
    return file ? _fdopen(_open_osfhandle(file, flags), (const char[]){mode, 'b', '\0'}) : NULL;
}

FILE *kiln_claim_file(const char *path)
{
    FILE *file = kiln_open_stream(path, 'a');
    if (!file || succeeded(LockFile(kiln_handle_of(_get_osfhandle(_fileno(file))), 0, 0, 1, 0)))
        return file;
    fclose(file);
    return NULL;
}

/* Wine finds the end and writes there in two steps. The lock is on a byte that no reader wants. */
bool kiln_append_to_file(const char *path, kiln_bytes bytes)
{
    const kiln_descriptor file = open_path(path, GENERIC_READ | FILE_APPEND_DATA, OPEN_ALWAYS);
    OVERLAPPED far_byte = {.OffsetHigh = MAXLONG / 2};
    const bool ok =
        file &&
        succeeded(LockFileEx(kiln_handle_of(file), LOCKFILE_EXCLUSIVE_LOCK, 0, 1, 0, &far_byte)) &&
        kiln_write_all(file, bytes);
    kiln_close(file);
    return ok;
}

bool kiln_remove_path(const char *path)
{
    kiln_wide_path wide;
    if (!kiln_widen_path(path, &wide))
        return false;
    const DWORD attributes = GetFileAttributesW(wide.text);
    return succeeded(attributes & FILE_ATTRIBUTE_DIRECTORY ? RemoveDirectoryW(wide.text)
                                                           : DeleteFileW(wide.text));
}

bool kiln_rename_path(const char *from, const char *to)
{
    kiln_wide_path names[2];
    return kiln_widen_path(from, &names[0]) && kiln_widen_path(to, &names[1]) &&
           succeeded(MoveFileExW(names[0].text, names[1].text, MOVEFILE_REPLACE_EXISTING));
}

bool kiln_resize_file(const char *path, uint64_t size)
{
    const kiln_descriptor file = open_path(path, GENERIC_WRITE, OPEN_EXISTING);
    FILE_END_OF_FILE_INFO end = {.EndOfFile.QuadPart = (LONGLONG)size};
    const bool ok = file && succeeded(SetFileInformationByHandle(
                                kiln_handle_of(file), FileEndOfFileInfo, &end, sizeof end));
    kiln_close(file);
    return ok;
}

bool kiln_set_modified(const char *path, struct timespec time)
{
    const int64_t seconds_from_1601_to_1970 = 11644473600;
    const int64_t ticks = (time.tv_sec + seconds_from_1601_to_1970) * 10000000 + time.tv_nsec / 100;
    const FILETIME date = {(DWORD)ticks, (DWORD)(ticks >> 32)};
    const kiln_descriptor file = open_path(path, FILE_WRITE_ATTRIBUTES, OPEN_EXISTING);
    const bool ok = file && succeeded(SetFileTime(kiln_handle_of(file), NULL, &date, &date));
    kiln_close(file);
    return ok;
}

static bool leads_to_directory(const char *path, const char *target)
{
    char whole[KILN_LONGEST_PATH + 1];
    const int folder_size = kiln_path_is_absolute(target) ? 0 : (int)(kiln_path_base(path) - path);
    snprintf(whole, sizeof whole, "%.*s%s", folder_size, path, target);
    return kiln_is_directory(whole);
}

/* Wine 8 reports success and makes nothing. */
bool kiln_make_symbolic_link(const char *path, const char *target)
{
    enum { WITHOUT_PRIVILEGE = 2 };
    const DWORD flags =
        WITHOUT_PRIVILEGE | (leads_to_directory(path, target) ? SYMBOLIC_LINK_FLAG_DIRECTORY : 0U);
    kiln_wide_path link;
    wchar_t *text = kiln_widen(target);
    for (wchar_t *slash = text; slash && (slash = wcschr(slash, L'/'));)
        *slash = L'\\';
    const bool ok = text && kiln_widen_path(path, &link) &&
                    succeeded(CreateSymbolicLinkW(link.text, text, flags)) &&
                    succeeded(GetFileAttributesW(link.text) != INVALID_FILE_ATTRIBUTES);
    free(text);
    return ok;
}

bool kiln_make_hard_link(const char *path, const char *existing)
{
    kiln_wide_path names[2];
    return kiln_widen_path(path, &names[0]) && kiln_widen_path(existing, &names[1]) &&
           succeeded(CreateHardLinkW(names[0].text, names[1].text, NULL));
}

bool kiln_make_named_pipe(const char *path)
{
    (void)path;
    return kiln_set_cause(KILN_CAUSE_REFUSED);
}
