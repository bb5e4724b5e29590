#include "base/wire.h"

#include <string.h>

/* Converts either way. Compilers see that it does nothing on a little-endian machine. */
static uint64_t little_endian(uint64_t number)
{
    const unsigned char *at = (const unsigned char *)&number;
    return at[0] | (uint64_t)at[1] << 8 | (uint64_t)at[2] << 16 | (uint64_t)at[3] << 24 |
           (uint64_t)at[4] << 32 | (uint64_t)at[5] << 40 | (uint64_t)at[6] << 48 |
           (uint64_t)at[7] << 56;
}

void kiln_put_number(kiln_text *out, uint64_t number)
{
    const uint64_t ordered = little_endian(number);
    kiln_text_append(out, &ordered, sizeof ordered);
}

void kiln_put_real(kiln_text *out, double real)
{
    uint64_t bits = 0;
    memcpy(&bits, &real, sizeof bits);
    kiln_put_number(out, bits);
}

void kiln_put_bytes(kiln_text *out, kiln_bytes bytes)
{
    kiln_text_reserve(out, sizeof(uint64_t) + bytes.size + 1);
    kiln_put_number(out, bytes.size);
    kiln_text_append(out, bytes.data, bytes.size);
    kiln_text_append(out, "", 1);
}

void kiln_put_string(kiln_text *out, const char *string)
{
    kiln_put_bytes(out, kiln_bytes_of(string));
}

void kiln_put_optional(kiln_text *out, const char *string)
{
    kiln_put_number(out, string != NULL);
    if (string)
        kiln_put_string(out, string);
}

void kiln_put_strings(kiln_text *out, const kiln_strings *strings)
{
    kiln_put_number(out, strings->count);
    for (size_t i = 0; i < strings->count; i++)
        kiln_put_string(out, strings->items[i]);
}

void kiln_put_hash(kiln_text *out, kiln_hash hash)
{
    kiln_text_append(out, hash.bytes, sizeof hash.bytes);
}

void kiln_put_error(kiln_text *out, const clkiln_error *error)
{
    kiln_put_number(out, error->status);
    kiln_put_number(out, (uint32_t)error->driver_code);
    kiln_put_string(out, error->driver_error);
    kiln_put_string(out, error->message);
}

kiln_bytes kiln_get_raw(kiln_reader *in, uint64_t size)
{
    in->failed |= size > in->rest.size;
    if (in->failed)
        return kiln_bytes_of("");
    const kiln_bytes taken = {in->rest.data, size};
    in->rest = (kiln_bytes){taken.data + size, in->rest.size - size};
    return taken;
}

uint64_t kiln_get_number(kiln_reader *in)
{
    uint64_t ordered = 0;
    const kiln_bytes raw = kiln_get_raw(in, sizeof ordered);
    memcpy(&ordered, raw.data, raw.size);
    return little_endian(ordered);
}

int kiln_get_below(kiln_reader *in, int limit)
{
    const uint64_t number = kiln_get_number(in);
    in->failed |= number >= (uint64_t)limit;
    return in->failed ? 0 : (int)number;
}

size_t kiln_get_count(kiln_reader *in)
{
    const uint64_t count = kiln_get_number(in);
    in->failed |= count > in->rest.size / sizeof(uint64_t);
    return in->failed ? 0 : count;
}

double kiln_get_real(kiln_reader *in)
{
    const uint64_t bits = kiln_get_number(in);
    double real = 0;
    memcpy(&real, &bits, sizeof real);
    return real;
}

kiln_bytes kiln_get_bytes(kiln_reader *in)
{
    const kiln_bytes bytes = kiln_get_raw(in, kiln_get_number(in));
    const char *end = kiln_get_raw(in, 1).data;
    in->failed |= *end != '\0';
    return in->failed ? kiln_bytes_of("") : bytes;
}

const char *kiln_get_string(kiln_reader *in)
{
    return kiln_get_bytes(in).data;
}

const char *kiln_get_optional(kiln_reader *in)
{
    return kiln_get_below(in, 2) ? kiln_get_string(in) : NULL;
}

kiln_strings kiln_get_strings(kiln_reader *in, kiln_arena *arena)
{
    kiln_strings strings = {0};
    for (size_t left = kiln_get_count(in); left > 0; left--)
        kiln_strings_add(arena, &strings, kiln_get_string(in));
    return strings;
}

kiln_hash kiln_get_hash(kiln_reader *in)
{
    kiln_hash hash = {{0}};
    const kiln_bytes raw = kiln_get_raw(in, sizeof hash.bytes);
    memcpy(hash.bytes, raw.data, raw.size);
    return hash;
}

void kiln_get_error(kiln_reader *in, clkiln_error *error)
{
    error->status = (clkiln_status)kiln_get_below(in, CLKILN_ERROR_RESOURCES + 1);
    error->driver_code = (int)(uint32_t)kiln_get_number(in);
    (void)snprintf(error->driver_error, sizeof error->driver_error, "%s", kiln_get_string(in));
    (void)snprintf(error->message, sizeof error->message, "%s", kiln_get_string(in));
}
