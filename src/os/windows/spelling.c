#include "os/spelling.h"

#include "os/windows/module.h"

#include <stdlib.h>
#include <string.h>

const bool kiln_file_names_ignore_case = true;
const bool kiln_variable_names_ignore_case = true;
const bool kiln_can_link_folders = false;
const char kiln_plain_path_punctuation[] = KILN_PLAIN_PUNCTUATION "\\:";

/* A device's name counts with any extension, as in "aux.h". */
static bool is_device(const char *part)
{
    static const char *const names[] = {"AUX", "CON", "CONIN$", "CONOUT$", "NUL", "PRN"};
    size_t size = strcspn(part, "./\\");
    while (size && part[size - 1] == ' ')
        size--;
    for (size_t i = 0; i < ARRAYSIZE(names); i++)
        if (size == strlen(names[i]) && _strnicmp(part, names[i], size) == 0)
            return true;
    /* The number may be a superscript digit. */
    const bool is_port = _strnicmp(part, "COM", 3) == 0 || _strnicmp(part, "LPT", 3) == 0;
    return is_port && ((size == 4 && strchr("0123456789", part[3])) ||
                       (size == 5 && part[3] == '\xc2' && strchr("\xb9\xb2\xb3", part[4])));
}

/* Win32 drops the dots and spaces that a name ends with. */
static bool can_name_part(const char *part, size_t size)
{
    if (size <= 2 && strspn(part, ".") == size)
        return true;
    for (size_t i = 0; i < size; i++)
        if ((unsigned char)part[i] < ' ' || strchr("<>:\"|?*", part[i]))
            return false;
    return !strchr(". ", part[size - 1]) && !is_device(part);
}

bool kiln_can_name_file(const char *path)
{
    for (size_t size = 0; *path; path += size + (path[size] != '\0')) {
        size = strcspn(path, kiln_path_separators);
        if (!can_name_part(path, size))
            return false;
    }
    return true;
}

bool kiln_path_is_partial(const char *path)
{
    const size_t size = kiln_path_root_size(path);
    return size > 0 && size < strlen("C:/");
}

char *kiln_complete_path(const char *path)
{
    kiln_wide_path wide;
    return kiln_widen_path(path, &wide) ? kiln_narrow_path(wide.text) : NULL;
}

/* Wine marks its libraries after their first header. */
static bool is_wines_with(HMODULE module, const void *function)
{
    static const char mark[] = "Wine builtin DLL";
    return GetProcAddress(module, function) &&
           memcmp((const IMAGE_DOS_HEADER *)module + 1, mark, sizeof mark) == 0;
}

/* Wine's own opencl.dll hands each call to a Unix driver, which knows no drives. Another library of
 * that name may stand before it. */
bool kiln_driver_is_foreign(void)
{
    return GetProcAddress(GetModuleHandleW(L"ntdll.dll"), "wine_get_version") &&
           kiln_find_module(is_wines_with, "clBuildProgram");
}

static char *unix_name(const wchar_t *path)
{
    typedef char *CDECL convert_fn(const wchar_t *);
    convert_fn *convert = (convert_fn *)(void (*)(void))GetProcAddress(
        GetModuleHandleW(L"kernel32.dll"), "wine_get_unix_file_name");
    char *name = convert ? convert(path) : NULL;
    char *copy = name ? _strdup(name) : NULL;
    HeapFree(GetProcessHeap(), 0, name);
    return copy;
}

static bool is_plain(const char *text, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        const int lower = text[i] | ('a' - 'A');
        if (!(lower >= 'a' && lower <= 'z') && !(text[i] >= '0' && text[i] <= '9') &&
            !strchr(kiln_plain_path_punctuation, text[i]))
            return false;
    }
    return true;
}

/* Takes each part from `full` if it is plain there, and otherwise from `brief`. */
static char *plainest_parts(const char *full, const char *brief)
{
    char *name = calloc(strlen(full) + strlen(brief) + 1, 1);
    for (char *end = name; name && *full;) {
        const size_t full_size = strcspn(full, "/"), brief_size = strcspn(brief, "/");
        const bool is_kept = is_plain(full, full_size);
        memcpy(end, is_kept ? full : brief, is_kept ? full_size : brief_size);
        end += is_kept ? full_size : brief_size;
        full += full_size;
        brief += brief_size + (brief[brief_size] != '\0');
        if (*full)
            *end++ = *full++;
    }
    return name;
}

/* Compilers disagree on how to quote a blank and on the encoding of a name, and a short name has
 * neither. A volume need not have short names. */
static char *short_name(kiln_wide_path *path)
{
    char *full = kiln_narrow_path(path->text);
    const DWORD size = GetShortPathNameW(path->text, path->text, ARRAYSIZE(path->text));
    char *brief = size && size < ARRAYSIZE(path->text) ? kiln_narrow_path(path->text) : NULL;
    char *name = full && brief ? plainest_parts(full, brief) : NULL;
    free(brief);
    free(full);
    return name;
}

/* Clang warns of an #include whose case is not that on disk, and %TMP% may be C:\WINDOWS\TEMP. */
static char *in_case_on_disk(const char *path)
{
    char *real = kiln_resolve_links(path);
    if (real && _stricmp(real, path) == 0)
        return real;
    free(real);
    return NULL;
}

/* The drive has to stay: without one, Clang takes a path for a relative one. */
char *kiln_path_for_compiler(const char *path)
{
    kiln_wide_path wide;
    const bool is_on_unix = kiln_driver_is_foreign();
    char *name = NULL;
    if (!is_on_unix && is_plain(path, strlen(path)))
        name = in_case_on_disk(path);
    else if (kiln_widen_path(path, &wide))
        name = is_on_unix ? unix_name(wide.text) : short_name(&wide);
    return name ? name : _strdup(path);
}

char *kiln_ascii_path(const char *path)
{
    const char *other = path;
    while (*other && !(*other & 0x80))
        other++;
    kiln_wide_path wide;
    char *name = *other && kiln_widen_path(path, &wide) ? short_name(&wide) : NULL;
    return name ? name : _strdup(path);
}
