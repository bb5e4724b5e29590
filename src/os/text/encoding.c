/* iconv() is missing on Windows, a library apart on macOS, and needs glibc's modules on Linux. */
#include "os/text.h"

#include <stdint.h>

enum { HIGH_SURROGATE = 0xd800, LOW_SURROGATE = 0xdc00, SURROGATE_COUNT = 0x400 };
enum { LAST_CODE = 0x10ffff, NO_CODE };

typedef struct reader {
    kiln_bytes rest;
    size_t unit_size;
    bool is_big_endian;
} reader;

static uint32_t take_unit(reader *in)
{
    if (in->rest.size < in->unit_size)
        return NO_CODE;
    uint32_t unit = 0;
    for (size_t i = 0; i < in->unit_size; i++)
        unit = unit << 8 | (uint8_t)in->rest.data[in->is_big_endian ? i : in->unit_size - 1 - i];
    in->rest.data += in->unit_size;
    in->rest.size -= in->unit_size;
    return unit;
}

static uint32_t take_code(reader *in)
{
    const uint32_t unit = take_unit(in);
    const uint32_t high = unit - HIGH_SURROGATE;
    if (high >= 2 * SURROGATE_COUNT)
        return unit;
    if (high >= SURROGATE_COUNT || in->unit_size != 2)
        return NO_CODE;
    const uint32_t low = take_unit(in) - LOW_SURROGATE;
    return low < SURROGATE_COUNT ? 0x10000 + high * SURROGATE_COUNT + low : NO_CODE;
}

static size_t utf8_size(uint32_t code)
{
    return code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
}

static void put_utf8(uint32_t code, char *out)
{
    static const uint8_t lead_of_size[] = {0, 0, 0xc0, 0xe0, 0xf0};
    const size_t size = utf8_size(code);
    for (size_t i = size - 1; i > 0; i--, code >>= 6)
        out[i] = (char)(0x80 | (code & 0x3f));
    *out = (char)(lead_of_size[size] | code);
}

bool kiln_convert_to_utf8(kiln_encoding encoding, kiln_bytes wide, char *utf8, size_t *size)
{
    const size_t room = *size;
    reader in = {wide, encoding == KILN_UTF16 ? 2 : 4, (uint8_t)*wide.data != 0xff};
    take_unit(&in);
    for (*size = 0; in.rest.size;) {
        const uint32_t code = take_code(&in);
        if (code > LAST_CODE || utf8_size(code) > room - *size)
            return false;
        put_utf8(code, utf8 + *size);
        *size += utf8_size(code);
    }
    return true;
}
