#include "base/hash.h"

#include "os/machine.h"

#include <string.h>

/* xxHash is inlined, so its state can live on the stack, and users link one library fewer. */
#define XXH_INLINE_ALL
#include <xxhash.h>

static const char digits[] = "0123456789abcdef";

static kiln_hash canonical(XXH128_hash_t value)
{
    kiln_hash hash;
    XXH128_canonicalFromHash((XXH128_canonical_t *)hash.bytes, value);
    return hash;
}

kiln_hash kiln_hash_of(kiln_bytes bytes)
{
    return canonical(XXH3_128bits(bytes.data, bytes.size));
}

kiln_hash kiln_hash_parts(const kiln_bytes *parts, size_t count)
{
    XXH3_state_t state;
    XXH3_INITSTATE(&state);
    XXH3_128bits_reset(&state);
    for (size_t i = 0; i < count; i++)
        XXH3_128bits_update(&state, parts[i].data, parts[i].size);
    return canonical(XXH3_128bits_digest(&state));
}

kiln_hash kiln_unique_hash(void)
{
    const kiln_seed seed = kiln_unique_seed();
    return kiln_hash_of((kiln_bytes){(const char *)&seed, sizeof seed});
}

kiln_bytes kiln_hash_bytes(const kiln_hash *hash)
{
    return (kiln_bytes){(const char *)hash->bytes, sizeof hash->bytes};
}

bool kiln_hash_equal(kiln_hash a, kiln_hash b)
{
    return memcmp(a.bytes, b.bytes, sizeof a.bytes) == 0;
}

kiln_hex kiln_hash_hex(kiln_hash hash)
{
    kiln_hex hex = {""};
    for (size_t i = 0; i < sizeof hash.bytes; i++) {
        hex.text[2 * i] = digits[hash.bytes[i] >> 4];
        hex.text[2 * i + 1] = digits[hash.bytes[i] & 15];
    }
    return hex;
}

const char *kiln_hash_parse(const char *text, kiln_hash *hash)
{
    if (strspn(text, digits) < 2 * sizeof hash->bytes)
        return NULL;
    for (size_t i = 0; i < sizeof hash->bytes; i++)
        hash->bytes[i] = (unsigned char)((strchr(digits, text[2 * i]) - digits) * 16 +
                                         (strchr(digits, text[2 * i + 1]) - digits));
    return text + 2 * sizeof hash->bytes;
}

size_t kiln_hash_index(kiln_bytes bytes)
{
    return (size_t)XXH3_64bits(bytes.data, bytes.size);
}
