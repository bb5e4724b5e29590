#include "os/command.h"

#include "os/windows/wide.h"

#include <string.h>
#include <wchar.h>

static bool is_ascii(const char *text)
{
    while (*text && !(*text & 0x80))
        text++;
    return !*text;
}

/* Khronos's loader reads its variables in the command's code page, which may lack the letters of a
 * directory. A short name is ASCII, where the volume has one. */
char *kiln_path_for_loader(const char *path)
{
    kiln_wide_path whole;
    kiln_wide_path brief;
    if (!kiln_widen_path(path, &whole))
        return _strdup(path);
    wchar_t *slash = wcsrchr(whole.text, L'\\');
    if (is_ascii(path) || !slash)
        return kiln_narrow(whole.text);
    *slash = L'\0';
    const DWORD size = GetShortPathNameW(whole.text, brief.text, ARRAYSIZE(brief.text));
    *slash = L'\\';
    const bool is_shortened = size && size + wcslen(slash) < ARRAYSIZE(brief.text);
    if (is_shortened)
        wmemcpy(brief.text + size, slash, wcslen(slash) + 1);
    return kiln_narrow(is_shortened ? brief.text : whole.text);
}
