#include "os/windows/wide.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

/* A UTF-16 unit takes at most this many bytes in UTF-8. */
enum { MOST_BYTES = 3 };

static int count_paired(const wchar_t *text)
{
    int count = 0;
    while (text[count]) {
        if (IS_SURROGATE_PAIR(text[count], text[count + 1]))
            count += 2;
        else if (IS_HIGH_SURROGATE(text[count]) || IS_LOW_SURROGATE(text[count]))
            break;
        else
            count++;
    }
    return count;
}

static char *put_surrogate(char *out, wchar_t unit)
{
    *out++ = (char)(0xe0 | unit >> 12);
    *out++ = (char)(0x80 | (unit >> 6 & 0x3f));
    *out++ = (char)(0x80 | (unit & 0x3f));
    return out;
}

char *kiln_narrow(const wchar_t *text)
{
    char *narrow = malloc(MOST_BYTES * wcslen(text) + 1);
    if (!narrow)
        return NULL;
    char *out = narrow;
    while (*text) {
        const int count = count_paired(text);
        if (count)
            out +=
                WideCharToMultiByte(CP_UTF8, 0, text, count, out, MOST_BYTES * count, NULL, NULL);
        else
            out = put_surrogate(out, *text);
        text += count ? count : 1;
    }
    *out = '\0';
    return narrow;
}

/* Returns the surrogate that put_surrogate() would write so, or 0. */
static wchar_t surrogate_at(const char *text)
{
    const unsigned char *bytes = (const unsigned char *)text;
    if (bytes[0] != 0xed || (bytes[1] & 0xe0) != 0xa0 || (bytes[2] & 0xc0) != 0x80)
        return 0;
    return (wchar_t)(0xd000 | (bytes[1] & 0x3f) << 6 | (bytes[2] & 0x3f));
}

static bool decode(const char *text, wchar_t *out)
{
    while (*text) {
        int size = 0;
        while (text[size] && !surrogate_at(text + size))
            size++;
        const int count =
            size ? MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, size, out, size) : 1;
        if (!count)
            return kiln_set_last_windows_cause();
        if (!size)
            *out = surrogate_at(text);
        out += count;
        text += size ? size : MOST_BYTES;
    }
    *out = L'\0';
    return true;
}

wchar_t *kiln_widen(const char *text)
{
    wchar_t *wide = calloc(strlen(text) + 1, sizeof *wide);
    if (!wide || decode(text, wide))
        return wide;
    free(wide);
    errno = EILSEQ;
    return NULL;
}
