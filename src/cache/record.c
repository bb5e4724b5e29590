#include "cache/record.h"

#include "base/files.h"
#include "task/key.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

static const size_t largest_record = (size_t)1 << 31;

static const struct {
    char letter;
    const char *suffix;
} kinds[KILN_RECORD_KIND_COUNT] = {
    [KILN_RECORD_PROGRAM] = {'P', ".clkiln"},
    [KILN_RECORD_DRIVER_CACHE_MARKER] = {'R', ".clkiln-receipt"},
    [KILN_RECORD_HISTORY] = {'H', ".clkiln-history"},
    [KILN_RECORD_WARP] = {'W', ".clkiln-warp"},
};

typedef struct header {
    char magic[8];
    kiln_hash checksum;
} header;

kiln_record_name kiln_record_name_of(kiln_record_id id)
{
    kiln_record_name name;
    snprintf(name.text, sizeof name.text, "%s%s", kiln_hash_hex(id.key).text,
             kinds[id.kind].suffix);
    return name;
}

bool kiln_record_parse_name(const char *name, kiln_record_id *id)
{
    if (!kiln_hash_parse(name, &id->key))
        return false;
    for (id->kind = 0; id->kind < KILN_RECORD_KIND_COUNT; id->kind++)
        if (strcmp(name + 2 * sizeof id->key, kinds[id->kind].suffix) == 0)
            return true;
    return false;
}

static header header_for(kiln_record_id id, kiln_bytes payload)
{
    header made = {
        .magic = {'c', 'l', 'k', 'i', 'l', 'n', kinds[id.kind].letter, KILN_FORMAT_VERSION}};
    const kiln_bytes parts[] = {
        {made.magic, sizeof made.magic}, {(const char *)id.key.bytes, sizeof id.key}, payload};
    made.checksum = kiln_hash_parts(parts, KILN_COUNT(parts));
    return made;
}

static bool is_whole(kiln_record_id id, kiln_bytes file, kiln_bytes *payload)
{
    if (file.size < sizeof(header))
        return false;
    *payload = (kiln_bytes){file.data + sizeof(header), file.size - sizeof(header)};
    const header expected = header_for(id, *payload);
    return memcmp(file.data, &expected, sizeof expected) == 0;
}

kiln_record_state kiln_record_read(int directory, kiln_record_id id, bool mark_used,
                                   kiln_arena *arena, kiln_bytes *payload)
{
    const int file =
        kiln_open(directory, kiln_record_name_of(id).text, O_RDONLY | O_NONBLOCK | O_NOCTTY, 0);
    if (file < 0)
        return KILN_RECORD_ABSENT;
    struct stat status;
    kiln_text text = {.arena = arena};
    /* It is executable code, so one that others could have written does not count. */
    const bool ok = fstat(file, &status) == 0 && S_ISREG(status.st_mode) &&
                    !(status.st_mode & (S_IWGRP | S_IWOTH)) &&
                    kiln_read_all(file, (size_t)status.st_size, largest_record, &text) &&
                    is_whole(id, kiln_text_bytes(&text), payload);
    if (ok && mark_used)
        futimens(file, NULL);
    kiln_close(file);
    return ok ? KILN_RECORD_WHOLE : arena->failed ? KILN_RECORD_ABSENT : KILN_RECORD_DAMAGED;
}

size_t kiln_record_size(kiln_bytes payload)
{
    return sizeof(header) + payload.size;
}

bool kiln_record_write(int file, kiln_record_id id, kiln_bytes payload)
{
    errno = EFBIG;
    if (kiln_record_size(payload) > largest_record)
        return false;
    const header made = header_for(id, payload);
    return kiln_write_all(file, (kiln_bytes){(const char *)&made, sizeof made}) &&
           kiln_write_all(file, payload);
}
