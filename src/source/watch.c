#include "source/watch.h"

#include "base/files.h"

static kiln_hash state_of(kiln_arena *arena, const kiln_sighting *seen)
{
    const kiln_file_status *status = &seen->status;
    kiln_text facts = {.arena = arena};
    kiln_put_number(&facts, status->identity[1]);
    kiln_put_number(&facts, (uint64_t)status->changed.tv_sec);
    kiln_put_number(&facts, (uint64_t)status->changed.tv_nsec);
    const kiln_bytes parts[] = {kiln_text_bytes(&facts), seen->bytes};
    return kiln_hash_parts(parts, KILN_COUNT(parts));
}

kiln_sighting kiln_sight(kiln_arena *arena, const char *path, size_t size_limit)
{
    kiln_sighting seen = {0};
    if (!kiln_stat_path(path, &seen.status)) {
        if (!kiln_cause_is_absence() && kiln_last_cause() != KILN_CAUSE_BAD_PATH)
            seen.problem = kiln_copy(arena, kiln_describe_cause().text);
    } else if (seen.status.kind == KILN_OTHER_FILE) {
        seen.problem = "it is not a regular file";
    } else if (seen.status.kind == KILN_REGULAR_FILE) {
        seen.is_there = kiln_read_file(arena, path, size_limit, &seen.bytes);
        seen.problem = seen.is_there ? NULL : kiln_copy(arena, kiln_describe_cause().text);
    }
    if (seen.is_there || seen.problem)
        seen.state = state_of(arena, &seen);
    return seen;
}

void kiln_watch(kiln_text *list, const char *path, const kiln_sighting *sighting)
{
    kiln_put_string(list, path);
    kiln_put_number(list, sighting->bytes.size);
    kiln_put_hash(list, sighting->state);
}

const char *kiln_find_change(kiln_bytes list)
{
    for (kiln_reader in = {.rest = list}; in.rest.size;) {
        kiln_arena arena = {0};
        const char *path = kiln_get_string(&in);
        const kiln_sighting now = kiln_sight(&arena, path, kiln_get_number(&in));
        const bool is_same = kiln_hash_equal(now.state, kiln_get_hash(&in)) && !arena.failed;
        kiln_arena_free(&arena);
        if (!is_same || in.failed)
            return path;
    }
    return NULL;
}
