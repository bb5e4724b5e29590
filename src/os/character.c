/* C11 decodes text only in the program's locale, which a library must not change. */
#include "os/character.h"

#include <stdbool.h>
#include <stdio.h>

static kiln_character decode(const unsigned char *bytes, size_t available)
{
    static const long lowest_of_size[] = {0, 0, 0x80, 0x800, 0x10000};
    const kiln_character stray = {.code = KILN_NOT_UTF8, .size = 1};
    if (*bytes < 0x80)
        return (kiln_character){.code = *bytes, .size = 1};
    const size_t size = *bytes < 0xe0 ? 2 : *bytes < 0xf0 ? 3 : 4;
    if (*bytes < 0xc0 || *bytes > 0xf4 || size > available)
        return stray;
    long code = *bytes & 0x7f >> size;
    for (size_t i = 1; i < size; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return stray;
        code = code << 6 | (bytes[i] & 0x3f);
    }
    const bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
    return code < lowest_of_size[size] || code > 0x10ffff || is_surrogate
               ? stray
               : (kiln_character){.code = code, .size = size};
}

/* Control codes, line separators, marks that reorder text, and the two codes that XML forbids. */
static bool is_unsafe(long code)
{
    return code < ' ' || (code >= 0x7f && code <= 0x9f) || (code >= 0x2028 && code <= 0x202e) ||
           (code >= 0x2066 && code <= 0x2069) || code == 0xfffe || code == 0xffff;
}

kiln_character kiln_character_read(const char *text, size_t size)
{
    kiln_character read = decode((const unsigned char *)text, size);
    if (is_unsafe(read.code) && read.size == 1)
        snprintf(read.escape, sizeof read.escape, "\\x%02x", (unsigned char)*text);
    else if (is_unsafe(read.code))
        snprintf(read.escape, sizeof read.escape, "\\u%04x", (unsigned short)read.code);
    return read;
}
