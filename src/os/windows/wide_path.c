/* Paths as Win32 reads them. */
#include "os/windows/wide.h"

#include <stdlib.h>
#include <string.h>
#include <wchar.h>

/* This prefix lifts the limit on a path's length, and makes Win32 take its names literally. */
static const wchar_t literal[] = L"\\\\?\\";
static const wchar_t literal_share[] = L"\\\\?\\UNC\\";
enum { LITERAL_SIZE = 4, LITERAL_SHARE_SIZE = 8 };

static bool is_literal(const wchar_t *path)
{
    return wcsncmp(path, literal, LITERAL_SIZE) == 0;
}

bool kiln_widen_name(const char *name, kiln_wide_path *wide)
{
    if (strlen(name) > KILN_LONGEST_PATH)
        return kiln_set_cause(KILN_CAUSE_BAD_PATH);
    if (!MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, name, -1, wide->text,
                             KILN_LONGEST_PATH + 1))
        return kiln_set_last_windows_cause();
    size_t part_size = 0;
    for (wchar_t *at = wide->text; *at; at++) {
        *at = *at == L'/' ? L'\\' : *at;
        part_size = *at == L'\\' ? 0 : part_size + 1;
        if (part_size > KILN_LONGEST_FILE_NAME)
            return kiln_set_cause(KILN_CAUSE_BAD_PATH);
    }
    return true;
}

static wchar_t *after_part(wchar_t *part)
{
    part += wcscspn(part, L"\\");
    return *part ? part + 1 : part;
}

/* Other folders append "../name" to a literal path as to any other. */
static void resolve_dots(wchar_t *path)
{
    wchar_t *root_end = after_part(path + LITERAL_SIZE);
    if (_wcsnicmp(path, literal_share, LITERAL_SHARE_SIZE) == 0)
        root_end = after_part(after_part(root_end));
    wchar_t *out = root_end;
    for (wchar_t *part = root_end, *next = NULL; *part; part = next) {
        next = after_part(part);
        const size_t size = wcscspn(part, L"\\");
        if (size > 2 || wcsspn(part, L".") < size)
            out = wmemmove(out, part, (size_t)(next - part)) + (next - part);
        else if (size == 2 && out > root_end)
            for (out--; out[-1] != L'\\';)
                out--;
    }
    *out = L'\0';
}

/* `full` is "C:\...", "\\server\..." or "\\.\device...", and has room for the prefix. */
static void make_literal(wchar_t *full)
{
    const bool is_device = wcsncmp(full, L"\\\\.\\", LITERAL_SIZE) == 0;
    const bool is_share = !is_device && *full == L'\\';
    const wchar_t *prefix = is_share ? literal_share : literal;
    const wchar_t *rest = full + (is_device ? LITERAL_SIZE : is_share ? 2 : 0);
    wmemmove(full + wcslen(prefix), rest, wcslen(rest) + 1);
    wmemcpy(full, prefix, wcslen(prefix));
}

static bool widen_path(const char *path, kiln_wide_path *wide, DWORD longest_plain)
{
    kiln_wide_path given;
    if (!*path)
        return kiln_set_cause(KILN_CAUSE_MISSING);
    if (!kiln_widen_name(path, &given))
        return false;
    if (is_literal(given.text)) {
        resolve_dots(wmemcpy(wide->text, given.text, wcslen(given.text) + 1));
        return true;
    }
    const DWORD size = GetFullPathNameW(given.text, KILN_LONGEST_PATH + 1, wide->text, NULL);
    if (!size)
        return kiln_set_windows_cause(ERROR_INVALID_NAME);
    if (size > KILN_LONGEST_PATH)
        return kiln_set_cause(KILN_CAUSE_BAD_PATH);
    if (size > longest_plain && !is_literal(wide->text))
        make_literal(wide->text);
    return true;
}

bool kiln_widen_path(const char *path, kiln_wide_path *wide)
{
    /* A directory's path must leave room for a short name within MAX_PATH. */
    return widen_path(path, wide, MAX_PATH - sizeof "12345678.123");
}

bool kiln_widen_literal_path(const char *path, kiln_wide_path *wide)
{
    return widen_path(path, wide, 0);
}

static bool stands_for(const char *plain, const wchar_t *path)
{
    kiln_wide_path again;
    return kiln_widen_literal_path(plain, &again) && wcscmp(again.text, path) == 0;
}

static void drop_prefix(char *narrow, const wchar_t *path)
{
    const bool is_share = wcsncmp(path, literal_share, LITERAL_SHARE_SIZE) == 0;
    char *plain = narrow + (is_share ? LITERAL_SHARE_SIZE - 2 : LITERAL_SIZE);
    const char first = *plain;
    if (is_share)
        *plain = '/';
    if (stands_for(plain, path))
        memmove(narrow, plain, strlen(plain) + 1);
    else
        *plain = first;
}

char *kiln_narrow_path(const wchar_t *path)
{
    char *narrow = kiln_narrow(path);
    for (char *at = narrow; at && (at = strchr(at, '\\'));)
        *at = '/';
    if (narrow && is_literal(path))
        drop_prefix(narrow, path);
    return narrow;
}
