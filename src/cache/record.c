#include "cache/record.h"

#include "base/files.h"
#include "task/key.h"

#include <string.h>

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
    const char *suffix = kiln_hash_parse(name, &id->key);
    for (id->kind = 0; suffix && id->kind < KILN_RECORD_KIND_COUNT; id->kind++)
        if (strcmp(suffix, kinds[id->kind].suffix) == 0)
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

kiln_record_state kiln_record_read(const kiln_directory *directory, kiln_record_id id,
                                   bool mark_used, kiln_arena *arena, kiln_bytes *payload)
{
    const kiln_descriptor file = kiln_open_member(directory, kiln_record_name_of(id).text);
    if (!file)
        return KILN_RECORD_ABSENT;
    kiln_file_status status;
    kiln_text text = {.arena = arena};
    /* It is executable code, so one that others could have written does not count. */
    const bool ok = kiln_stat_file(file, &status) && status.kind == KILN_REGULAR_FILE &&
                    !status.others_may_write &&
                    kiln_read_all(file, status.size, largest_record, &text) &&
                    is_whole(id, kiln_text_bytes(&text), payload);
    if (ok && mark_used)
        kiln_touch(file);
    kiln_close(file);
    return ok ? KILN_RECORD_WHOLE : arena->failed ? KILN_RECORD_ABSENT : KILN_RECORD_DAMAGED;
}

size_t kiln_record_size(kiln_bytes payload)
{
    return sizeof(header) + payload.size;
}

bool kiln_record_write(const kiln_directory *directory, kiln_record_id id, kiln_bytes payload)
{
    if (kiln_record_size(payload) > largest_record)
        return kiln_set_cause(KILN_CAUSE_TOO_LARGE);
    const header made = header_for(id, payload);
    const kiln_bytes parts[] = {{(const char *)&made, sizeof made}, payload};
    return kiln_replace_member(directory, kiln_record_name_of(id).text,
                               KILN_WORK_DIRECTORY "/" KILN_PARTIAL_PREFIX, parts,
                               KILN_COUNT(parts));
}
