/* The encoding of keys, cache files and messages. A number is 64 bits, little-endian. A string is
 * its length, then its bytes, then a NUL. */
#ifndef KILN_WIRE_H
#define KILN_WIRE_H

#include "base/hash.h"

void kiln_put_number(kiln_text *out, uint64_t number);
void kiln_put_real(kiln_text *out, double real);
void kiln_put_bytes(kiln_text *out, kiln_bytes bytes);
void kiln_put_string(kiln_text *out, const char *string);
/* `string` may be NULL. */
void kiln_put_optional(kiln_text *out, const char *string);
void kiln_put_strings(kiln_text *out, const kiln_strings *strings);
void kiln_put_hash(kiln_text *out, kiln_hash hash);
void kiln_put_error(kiln_text *out, const clkiln_error *error);

/* Every length is checked. After the first error, `failed` stays set and values are 0 or "".
 * Strings that are read point into the input. */
typedef struct kiln_reader {
    kiln_bytes rest;
    bool failed;
} kiln_reader;

/* Reads bytes that have no length before them, and no NUL after. */
kiln_bytes kiln_get_raw(kiln_reader *in, uint64_t size);
uint64_t kiln_get_number(kiln_reader *in);
/* Reads a number that must be below `limit`, such as an enum. */
int kiln_get_below(kiln_reader *in, int limit);
/* Reads how many items follow. It fails if the rest of the input could not hold that many. */
size_t kiln_get_count(kiln_reader *in);
double kiln_get_real(kiln_reader *in);
kiln_bytes kiln_get_bytes(kiln_reader *in);
const char *kiln_get_string(kiln_reader *in);
const char *kiln_get_optional(kiln_reader *in);
kiln_strings kiln_get_strings(kiln_reader *in, kiln_arena *arena);
kiln_hash kiln_get_hash(kiln_reader *in);
void kiln_get_error(kiln_reader *in, clkiln_error *error);

#endif
