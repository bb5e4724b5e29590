#include "os/file.h"

#include "os/directory.h"
#include "os/windows/handle.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static DWORD at_most_one_call(size_t size)
{
    enum { MOST = 1 << 24 }; /* File servers refuse larger transfers. */
    return size < MOST ? (DWORD)size : MOST;
}

kiln_descriptor kiln_open_to_read(const char *path)
{
    return kiln_open_at(0, path, (kiln_opening){.access = FILE_GENERIC_READ});
}

bool kiln_is_readable(const char *path)
{
    const kiln_descriptor file = kiln_open_to_read(path);
    kiln_close(file);
    return file;
}

ptrdiff_t kiln_read_some(kiln_descriptor file, char *data, size_t size)
{
    DWORD got = 0;
    if (ReadFile(kiln_handle_of(file), data, at_most_one_call(size), &got, NULL))
        return got;
    const DWORD code = GetLastError();
    if (code == ERROR_BROKEN_PIPE || code == ERROR_HANDLE_EOF)
        return 0;
    /* That is how a directory refuses. */
    kiln_set_windows_cause(code == ERROR_INVALID_FUNCTION ? ERROR_DIRECTORY_NOT_SUPPORTED : code);
    return -1;
}

bool kiln_read_at(kiln_descriptor file, uint64_t offset, void *data, size_t size)
{
    DWORD got = 0;
    for (size_t done = 0; done < size; done += got, offset += got) {
        OVERLAPPED place = {.Offset = (DWORD)offset, .OffsetHigh = (DWORD)(offset >> 32)};
        if (!ReadFile(kiln_handle_of(file), (char *)data + done, at_most_one_call(size - done),
                      &got, &place))
            return kiln_set_last_windows_cause();
        if (!got)
            return kiln_set_cause(KILN_CAUSE_OTHER);
    }
    return true;
}

bool kiln_write_all(kiln_descriptor file, kiln_bytes bytes)
{
    DWORD put = 0;
    for (size_t done = 0; done < bytes.size; done += put)
        if (!WriteFile(kiln_handle_of(file), bytes.data + done, at_most_one_call(bytes.size - done),
                       &put, NULL))
            return kiln_set_last_windows_cause();
    return true;
}

void kiln_touch(kiln_descriptor file)
{
    const kiln_descriptor writable = kiln_reopen(file, FILE_WRITE_ATTRIBUTES);
    FILETIME now;
    GetSystemTimePreciseAsFileTime(&now);
    if (writable)
        SetFileTime(kiln_handle_of(writable), NULL, NULL, &now);
    kiln_close(writable);
}

const bool kiln_reopens_removed_files = false;

kiln_descriptor_path kiln_path_of_descriptor(kiln_descriptor file)
{
    kiln_descriptor_path path = {""};
    char *name = kiln_final_path(file);
    if (name && strlen(name) < sizeof path.text)
        memcpy(path.text, name, strlen(name));
    free(name);
    return path;
}

uint64_t kiln_room_in(const char *directory)
{
    /* The path of a share must end with a backslash. */
    kiln_wide_path wide;
    ULARGE_INTEGER room;
    if (!kiln_widen_path(directory, &wide))
        return 0;
    if (wide.text[wcslen(wide.text) - 1] != L'\\')
        wcscat_s(wide.text, ARRAYSIZE(wide.text), L"\\");
    return GetDiskFreeSpaceExW(wide.text, &room, NULL, NULL) ? room.QuadPart : 0;
}

static bool set_size(kiln_descriptor file, uint64_t size)
{
    FILE_END_OF_FILE_INFO end = {.EndOfFile.QuadPart = (LONGLONG)size};
    return SetFileInformationByHandle(kiln_handle_of(file), FileEndOfFileInfo, &end, sizeof end) ||
           kiln_set_last_windows_cause();
}

/* A file that is not marked as sparse takes its space as it grows. */
bool kiln_can_reserve(const char *path, uint64_t size)
{
    const kiln_opening how = {.access = FILE_WRITE_DATA | DELETE,
                              .disposition = FILE_CREATE,
                              .options = FILE_NON_DIRECTORY_FILE | FILE_DELETE_ON_CLOSE};
    const kiln_descriptor file = kiln_open_at(0, path, how);
    const bool ok = file && set_size(file, size);
    kiln_close(file);
    return ok;
}

/* Writes are appends only through a handle that may do nothing else. */
bool kiln_empty_file(kiln_descriptor file)
{
    const kiln_descriptor writable = kiln_reopen(file, FILE_WRITE_DATA);
    const bool ok = writable && set_size(writable, 0);
    kiln_close(writable);
    return ok;
}

/* Creating a drive's root, or a directory on a read-only disk, is denied even if it exists. */
static bool ensure_directory(const char *path, bool is_private)
{
    return kiln_is_directory(path) ||
           (errno != ENOTDIR && (kiln_create_directory(0, path, is_private) || errno == EEXIST));
}

/* Makes each directory that a separator in `path` follows. */
static bool make_parents(const char *path, bool is_private)
{
    char parent[KILN_LONGEST_PATH + 1];
    if (strlen(path) >= sizeof parent)
        return kiln_set_cause(KILN_CAUSE_BAD_PATH);
    memcpy(parent, path, strlen(path) + 1);
    for (char *at = parent + kiln_path_root_size(path); (at = strpbrk(at, kiln_path_separators));
         *at++ = '/') {
        *at = '\0';
        if (!ensure_directory(parent, is_private))
            return false;
    }
    return true;
}

bool kiln_make_private_directory(const char *path)
{
    return kiln_exists(path) || (make_parents(path, true) && ensure_directory(path, true));
}

bool kiln_write_file(const char *path, kiln_bytes bytes)
{
    const kiln_opening how = {.access = FILE_GENERIC_WRITE};
    kiln_descriptor file = kiln_create_at(0, path, how);
    if (!file && errno == ENOENT && make_parents(path, false))
        file = kiln_create_at(0, path, how);
    const bool ok = file &&
                    (GetFileType(kiln_handle_of(file)) != FILE_TYPE_DISK || set_size(file, 0)) &&
                    kiln_write_all(file, bytes);
    kiln_close(file);
    return ok;
}

/* A relative target starts at the link's directory. */
static bool widen_target(const char *path, const char *target, kiln_wide_path *wide)
{
    char whole[KILN_LONGEST_PATH + 1];
    const int size = kiln_path_is_absolute(target) ? 0 : (int)(kiln_path_base(path) - path);
    return (size_t)snprintf(whole, sizeof whole, "%.*s%s", size, path, target) < sizeof whole
               ? kiln_widen_path(whole, wide)
               : kiln_set_cause(KILN_CAUSE_BAD_PATH);
}

bool kiln_make_link(const char *path, const char *target)
{
    kiln_wide_path from;
    kiln_wide_path to;
    return kiln_widen_path(path, &from) && widen_target(path, target, &to) &&
           make_parents(path, false) &&
           (CreateHardLinkW(from.text, to.text, NULL) || kiln_set_last_windows_cause());
}
