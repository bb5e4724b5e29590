/* Hashing, with XXH3-128. */
#ifndef KILN_HASH_H
#define KILN_HASH_H

#include "base/text.h"

/* The bytes are in xxHash's canonical order, so a stored hash is the same on every machine. */
typedef struct kiln_hash {
    unsigned char bytes[16];
} kiln_hash;

typedef struct kiln_hex {
    char text[33];
} kiln_hex;

kiln_hash kiln_hash_of(kiln_bytes bytes);
/* Hashes the concatenation of `parts`. */
kiln_hash kiln_hash_parts(const kiln_bytes *parts, size_t count);
/* Differs on each call, in each process and on each machine. */
kiln_hash kiln_unique_hash(void);
/* The result points into `hash`. It can be the key of a map. */
kiln_bytes kiln_hash_bytes(const kiln_hash *hash);
bool kiln_hash_equal(kiln_hash a, kiln_hash b);
kiln_hex kiln_hash_hex(kiln_hash hash);
/* Reads the 32 lower-case digits at the start of `text`. Returns what follows them, or NULL. */
const char *kiln_hash_parse(const char *text, kiln_hash *hash);

/* A shorter hash for tables in memory. It must not be stored. */
size_t kiln_hash_index(kiln_bytes bytes);

#endif
