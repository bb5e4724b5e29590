#include "os/path.h"

#include "os/windows/handle.h"

#include <stdlib.h>
#include <string.h>

const char kiln_path_separators[] = "/\\";
const char kiln_path_list_separators[] = ";";

static bool is_separator(char c)
{
    return c == '/' || c == '\\';
}

static bool has_drive(const char *path)
{
    const int letter = *path | 0x20;
    return letter >= 'a' && letter <= 'z' && path[1] == ':';
}

static size_t part_size(const char *part)
{
    return strcspn(part, kiln_path_separators);
}

static const char *after_part(const char *part)
{
    part += part_size(part);
    return *part ? part + 1 : part;
}

/* "//server/share/" is a root, and in the same way "//?/C:/" and "//?/UNC/server/share/". */
size_t kiln_path_root_size(const char *path)
{
    if (has_drive(path))
        return is_separator(path[2]) ? 3 : 2;
    if (!is_separator(path[0]) || !is_separator(path[1]))
        return is_separator(path[0]);
    const char *server = path + 2;
    if ((*server == '?' || *server == '.') && is_separator(server[1]) &&
        _strnicmp(server + 2, "UNC", 3) == 0 && is_separator(server[5]))
        server += strlen("?/UNC/");
    return (size_t)(after_part(after_part(server)) - path);
}

bool kiln_path_is_absolute(const char *path)
{
    return has_drive(path) || is_separator(*path);
}

const char *kiln_path_base(const char *path)
{
    const char *base = path + kiln_path_root_size(path);
    while (base[part_size(base)])
        base = after_part(base);
    return base;
}

static int widen_part(const char *part, wchar_t wide[KILN_LONGEST_FILE_NAME])
{
    return MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, part, (int)part_size(part), wide,
                               KILN_LONGEST_FILE_NAME);
}

/* File systems fold case unit by unit, whatever the locale. */
static bool is_same_part(const char *part, const char *other)
{
    if (part_size(part) == part_size(other) && memcmp(part, other, part_size(part)) == 0)
        return true;
    wchar_t first[KILN_LONGEST_FILE_NAME];
    wchar_t second[KILN_LONGEST_FILE_NAME];
    const int count = widen_part(part, first);
    return count && count == widen_part(other, second) &&
           CompareStringOrdinal(first, count, second, count, TRUE) == CSTR_EQUAL;
}

const char *kiln_path_under(const char *path, const char *directory)
{
    /* "C:" is not "C:/", and no share is under "/". */
    const size_t root = kiln_path_root_size(path);
    const size_t other_root = kiln_path_root_size(directory);
    if (!*directory || (root != other_root && (root <= 3 || other_root <= 3)))
        return NULL;
    for (; *directory; path = after_part(path), directory = after_part(directory))
        if (!is_same_part(path, directory) ||
            (directory[part_size(directory)] && !path[part_size(path)]))
            return NULL;
    return path;
}

static char *full_path(const char *path)
{
    kiln_wide_path wide;
    return kiln_widen_path(path, &wide) ? kiln_narrow_path(wide.text) : NULL;
}

char *kiln_working_directory(void)
{
    return full_path(".");
}

char *kiln_final_path(kiln_descriptor file)
{
    kiln_wide_path wide;
    const DWORD size = GetFinalPathNameByHandleW(kiln_handle_of(file), wide.text,
                                                 ARRAYSIZE(wide.text), VOLUME_NAME_DOS);
    if (size && size < ARRAYSIZE(wide.text))
        return kiln_narrow_path(wide.text);
    kiln_set_windows_cause(size ? ERROR_FILENAME_EXCED_RANGE : GetLastError());
    return NULL;
}

/* Devices and some RAM disks cannot tell a file's final path, and Wine drops a dot at its end. */
char *kiln_resolve_links(const char *path)
{
    kiln_file_status status;
    if (!kiln_stat_path(path, &status))
        return NULL;
    const kiln_descriptor file =
        status.kind == KILN_OTHER_FILE ? 0 : kiln_open_at(0, path, (kiln_opening){0});
    char *real = file ? kiln_final_path(file) : NULL;
    const bool lacks_memory = file && !real && kiln_last_cause() == KILN_CAUSE_NO_MEMORY;
    kiln_close(file);
    if (lacks_memory || (real && kiln_is_same_file(real, path)))
        return real;
    free(real);
    return full_path(path);
}

bool kiln_enter_directory(const char *path)
{
    kiln_wide_path wide;
    return kiln_widen_path(path, &wide) &&
           (SetCurrentDirectoryW(wide.text) || kiln_set_last_windows_cause());
}

void kiln_release_directory(void)
{
    SetCurrentDirectoryW(L"\\");
}
