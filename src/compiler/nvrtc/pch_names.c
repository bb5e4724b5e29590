#include "compiler/nvrtc/pch_names.h"

#include "base/hash.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* In the file a name is aligned, and ends with a NUL. A long one is known by its start. */
enum { ALIGNMENT = 8, LONGEST_NAME = 32, CHUNK_SIZE = 1 << 18, INDEX_BITS = 24 };

/* A Bloom filter with two bits for each name. */
struct kiln_pch_names {
    unsigned char bits[(1 << INDEX_BITS) / CHAR_BIT];
};

static size_t bit_of(size_t hash, int which)
{
    return (size_t)((uint64_t)hash >> (which * INDEX_BITS)) % (1 << INDEX_BITS);
}

static bool is_letter(char c)
{
    return (unsigned)((c | 0x20) - 'a') < 26 || c == '_';
}

/* It is empty unless the name is of plain letters and digits, as others have several spellings. */
static kiln_bytes name_at(const char *text)
{
    size_t size = 0;
    while (size < LONGEST_NAME &&
           (is_letter(text[size]) || (size > 0 && text[size] >= '0' && text[size] <= '9')))
        size++;
    return (kiln_bytes){text, size == LONGEST_NAME || !text[size] ? size : 0};
}

static void add_names(kiln_pch_names *names, const char *chunk, size_t size)
{
    for (size_t at = 0; at < size; at += ALIGNMENT) {
        const kiln_bytes name = is_letter(chunk[at]) ? name_at(chunk + at) : (kiln_bytes){0};
        if (!name.size)
            continue;
        const size_t hash = kiln_hash_index(name);
        for (int which = 0; which < 2; which++)
            names->bits[bit_of(hash, which) / CHAR_BIT] |=
                (unsigned char)(1U << bit_of(hash, which) % CHAR_BIT);
    }
}

bool kiln_pch_may_have_met(const kiln_pch_names *names, const char *name)
{
    const kiln_bytes known_as = name_at(name);
    const size_t hash = kiln_hash_index(known_as);
    for (int which = 0; known_as.size && which < 2; which++)
        if (!(names->bits[bit_of(hash, which) / CHAR_BIT] >> bit_of(hash, which) % CHAR_BIT & 1))
            return false;
    return true;
}

static bool add_file(kiln_pch_names *names, kiln_descriptor file)
{
    enum { ROOM = CHUNK_SIZE + LONGEST_NAME };
    kiln_file_status status;
    char *chunk = malloc(ROOM + 1);
    bool ok = chunk && kiln_stat_file(file, &status);
    for (uint64_t offset = 0; ok && offset < status.size; offset += CHUNK_SIZE) {
        const size_t size = (size_t)KILN_MIN(status.size - offset, (uint64_t)ROOM);
        ok = kiln_read_at(file, offset, chunk, size);
        chunk[size] = '\0';
        add_names(names, chunk, ok ? KILN_MIN(size, (size_t)CHUNK_SIZE) : 0);
    }
    free(chunk);
    return ok;
}

kiln_pch_names *kiln_pch_names_read(kiln_descriptor file)
{
    kiln_pch_names *names = calloc(1, sizeof *names);
    if (names && add_file(names, file) && kiln_pch_may_have_met(names, "__kiln_witness_first") &&
        kiln_pch_may_have_met(names, "__kiln_witness_tested") &&
        kiln_pch_may_have_met(names, "__kiln_witness_last"))
        return names;
    free(names);
    return NULL;
}
