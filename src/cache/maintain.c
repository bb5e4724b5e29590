#include "cache/maintain.h"

#include "base/files.h"
#include "cache/lock.h"
#include "os/scratch.h"
#include "task/artifact.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

/* The ledger is a file with one byte for each unit stored. Appending needs no lock, and its size
 * tells whether to trim without a look at the entries. It errs on the high side until then. */
static const char ledger_name[] = KILN_WORK_DIRECTORY "/ledger";
enum { LEDGER_UNIT = 1024 };

/* A file system gives out whole blocks, and may count those of a new file only later. */
static uint64_t space_for(uint64_t size, uint64_t allocated)
{
    enum { USUAL_BLOCK = 4096 };
    const uint64_t rounded = (size + USUAL_BLOCK - 1) / USUAL_BLOCK * USUAL_BLOCK;
    return KILN_MAX(allocated, rounded);
}

typedef struct member {
    kiln_record_id id;
    uint64_t size;
    struct timespec used;
} member;

typedef struct survey {
    kiln_arena arena;
    kiln_directory directory;
    KILN_LIST(member) members;
    clkiln_cache_stats stats;
    int removal_failure; /* an errno */
} survey;

static void add_member(void *user, const char *name)
{
    survey *all = user;
    kiln_record_id id;
    kiln_file_status status;
    if (kiln_is_remnant_name(name))
        kiln_remove_member(&all->directory, name);
    if (!kiln_record_parse_name(name, &id) || !kiln_stat_member(&all->directory, name, &status) ||
        status.kind == KILN_DIRECTORY)
        return;
    const uint64_t space = space_for(status.size, status.size_on_disk);
    (void)KILN_PUSH(&all->arena, &all->members, (member){id, space, status.modified});
    all->stats.programs += id.kind == KILN_RECORD_PROGRAM;
    all->stats.bytes += space;
}

static void remove_member(survey *all, const member *item)
{
    if (!kiln_remove_member(&all->directory, kiln_record_name_of(item->id).text) &&
        kiln_last_cause() != KILN_CAUSE_MISSING) {
        all->removal_failure = errno;
        return;
    }
    all->stats.programs -= item->id.kind == KILN_RECORD_PROGRAM;
    all->stats.removed_programs += item->id.kind == KILN_RECORD_PROGRAM;
    all->stats.bytes -= item->size;
    all->stats.removed_bytes += item->size;
}

static int compare_use(const void *a, const void *b)
{
    const struct timespec *first = &((const member *)a)->used;
    const struct timespec *second = &((const member *)b)->used;
    if (first->tv_sec != second->tv_sec)
        return first->tv_sec < second->tv_sec ? -1 : 1;
    return (first->tv_nsec > second->tv_nsec) - (first->tv_nsec < second->tv_nsec);
}

/* The least recently used comes first. */
static void sort_by_use(survey *all)
{
    if (all->members.count)
        qsort(all->members.items, all->members.count, sizeof(member), compare_use);
}

bool kiln_cache_could_hold(const kiln_cache *cache, kiln_bytes payload, clkiln_error *error)
{
    const size_t size = kiln_record_size(payload);
    return size <= cache->size_cap ||
           kiln_fail(error, CLKILN_ERROR_CACHE,
                     "an entry of %zu bytes is larger than the whole cache may be (raise "
                     "CLKILN_CACHE_SIZE)",
                     size);
}

bool kiln_cache_reserve(kiln_cache *cache, kiln_record_id id, kiln_bytes payload,
                        clkiln_error *error)
{
    const uint64_t space = space_for(kiln_record_size(payload), 0);
    const kiln_bytes key = kiln_hash_bytes(&id.key);
    kiln_mutex_lock(&cache->mutex);
    const bool is_new = !kiln_map_get(&cache->reserved, key);
    /* The first record always passes here; storing it checks its size. */
    const size_t others = cache->reserved.count;
    const bool fits = !is_new || !others || cache->reserved_bytes + space <= cache->size_cap;
    if (is_new && fits) {
        kiln_map_set_copy(&cache->arena, &cache->reserved, key, cache);
        cache->reserved_bytes += space <= cache->size_cap ? space : 0;
    }
    kiln_mutex_unlock(&cache->mutex);
    if (fits || !kiln_cache_could_hold(cache, payload, error))
        return fits;
    return kiln_fail(error, CLKILN_ERROR_CACHE,
                     "the cache's cap of %" PRIu64 " bytes is taken up by what was warmed "
                     "before it (raise CLKILN_CACHE_SIZE)",
                     cache->size_cap);
}

/* `newest` is the record just stored. Its date may tie with older ones, or even precede them when
 * clocks differ. */
static bool is_spared(kiln_cache *cache, kiln_record_id id, const kiln_record_id *newest)
{
    kiln_mutex_lock(&cache->mutex);
    const bool is_reserved =
        id.kind == KILN_RECORD_PROGRAM && kiln_map_get(&cache->reserved, kiln_hash_bytes(&id.key));
    kiln_mutex_unlock(&cache->mutex);
    return is_reserved || (id.kind == newest->kind && kiln_hash_equal(id.key, newest->key));
}

/* With a NULL `newest`, the user has asked for it, and nothing is spared. */
static void trim(kiln_cache *cache, survey *all, uint64_t target, const kiln_record_id *newest)
{
    sort_by_use(all);
    for (size_t i = 0; i < all->members.count && (!target || all->stats.bytes > target); i++) {
        const member *item = &all->members.items[i];
        if (!newest || !is_spared(cache, item->id, newest))
            remove_member(all, item);
    }
}

static void verify(survey *all)
{
    for (size_t i = 0; i < all->members.count; i++) {
        kiln_arena arena = {0};
        kiln_bytes payload;
        const member *item = &all->members.items[i];
        if (kiln_record_read(&all->directory, item->id, false, &arena, &payload) ==
            KILN_RECORD_DAMAGED) {
            all->stats.damaged++;
            remove_member(all, item);
        }
        all->arena.failed |= arena.failed;
        kiln_arena_free(&arena);
    }
}

static uint64_t units(uint64_t bytes)
{
    return (bytes + LEDGER_UNIT - 1) / LEDGER_UNIT;
}

static bool append_units(kiln_descriptor ledger, uint64_t count)
{
    static const char zeros[4096];
    for (uint64_t step = 0; count > 0; count -= step) {
        step = KILN_MIN(count, sizeof zeros);
        if (!kiln_write_all(ledger, (kiln_bytes){zeros, step}))
            return false;
    }
    return true;
}

/* The ledger is emptied first, so what others store meanwhile may count twice, but is not missed.
 */
static bool take_survey(survey *all, kiln_descriptor ledger)
{
    return (!ledger || kiln_empty_file(ledger)) &&
           kiln_directory_list(&all->directory, add_member, all) && !all->arena.failed;
}

void kiln_cache_account(kiln_cache *cache, const kiln_directory *directory, kiln_record_id id,
                        uint64_t size)
{
    const kiln_descriptor ledger = kiln_open_member_to_append(directory, ledger_name);
    kiln_file_status status;
    const bool is_there = kiln_stat_member(directory, kiln_record_name_of(id).text, &status);
    size = is_there ? space_for(status.size, status.size_on_disk) : space_for(size, 0);
    /* An empty ledger is new, and knows nothing of what is there already. */
    const bool is_known =
        ledger && kiln_appended_size(ledger) > 0 && append_units(ledger, units(size));
    if (!is_known || (uint64_t)kiln_appended_size(ledger) > cache->size_cap / LEDGER_UNIT) {
        /* Trimming to below the cap leaves room for many stores before the next survey. */
        const uint64_t low_mark = cache->size_cap - cache->size_cap / 10;
        survey all = {.directory = *directory};
        if (take_survey(&all, ledger)) {
            if (is_known || all.stats.bytes > cache->size_cap)
                trim(cache, &all, low_mark, &id);
            if (ledger)
                append_units(ledger, units(all.stats.bytes));
        }
        kiln_arena_free(&all.arena);
    }
    kiln_close(ledger);
}

static bool is_lock_or_remnant(const char *name)
{
    return kiln_is_lock_name(name) || kiln_is_remnant_name(name);
}

void kiln_cache_sweep(const kiln_cache *cache)
{
    kiln_arena arena = {0};
    const char *work = kiln_path_join(&arena, cache->directory, KILN_WORK_DIRECTORY);
    if (!arena.failed) {
        kiln_scratch_sweep(work, KILN_PARTIAL_PREFIX);
        kiln_lock_file_sweep(work, is_lock_or_remnant);
    }
    kiln_arena_free(&arena);
}

static bool act(kiln_cache *cache, clkiln_cache_action action, survey *all, clkiln_error *error)
{
    if (action == CLKILN_CACHE_STATS)
        return true;
    if (action == CLKILN_CACHE_VERIFY)
        verify(all);
    else
        trim(cache, all, action == CLKILN_CACHE_TRIM ? cache->size_cap : 0, NULL);
    kiln_cache_sweep(cache);
    /* The next store counts afresh. */
    kiln_remove_member(&all->directory, ledger_name);
    if (action == CLKILN_CACHE_CLEAR) {
        kiln_remove_subdirectory(&all->directory, KILN_WORK_DIRECTORY);
        kiln_mutex_lock(&cache->mutex);
        cache->reserved = (kiln_map){0};
        cache->reserved_bytes = 0;
        kiln_mutex_unlock(&cache->mutex);
    }
    errno = all->removal_failure;
    return kiln_arena_ok(&all->arena, error) &&
           (!errno || kiln_fail_errno(error, CLKILN_ERROR_CACHE, "cannot remove entries from %s",
                                      cache->directory));
}

/* A cache that does not exist is empty, and its directory is then left closed. */
static bool open_survey(kiln_cache *cache, survey *all, clkiln_error *error)
{
    *all = (survey){.directory = kiln_cache_open(cache, false, error),
                    .stats = {.directory = cache->directory, .size_cap = cache->size_cap}};
    if (!all->directory.descriptor)
        return kiln_last_cause() == KILN_CAUSE_MISSING && *cache->directory;
    return take_survey(all, 0) || (kiln_arena_ok(&all->arena, error) &&
                                   kiln_fail_errno(error, CLKILN_ERROR_CACHE,
                                                   "cannot list the cache %s", cache->directory));
}

static void close_survey(survey *all)
{
    kiln_directory_close(&all->directory);
    kiln_arena_free(&all->arena);
}

bool kiln_cache_maintain(kiln_cache *cache, clkiln_cache_action action, clkiln_cache_stats *stats,
                         clkiln_error *error)
{
    survey all;
    const bool ok = open_survey(cache, &all, error) &&
                    (!all.directory.descriptor || act(cache, action, &all, error));
    *stats = all.stats;
    close_survey(&all);
    return ok;
}

static clkiln_cache_entry describe_entry(const member *item, kiln_bytes payload, kiln_arena *arena)
{
    kiln_reader in = {.rest = payload};
    const kiln_artifact artifact = kiln_get_stored_artifact(&in, KILN_ARTIFACT_PROGRAM, arena);
    KILN_LIST(clkiln_kernel) kernels = {0};
    for (size_t i = 0; !in.failed && i < artifact.kernels.count; i += 2)
        (void)KILN_PUSH(arena, &kernels,
                        (clkiln_kernel){artifact.kernels.items[i], artifact.kernels.items[i + 1]});
    return (clkiln_cache_entry){.key = kiln_copy(arena, kiln_hash_hex(item->id.key).text),
                                .name = artifact.name ? artifact.name : "",
                                .device = artifact.device ? artifact.device : "",
                                .kernels = kernels.items,
                                .kernel_count = kernels.count,
                                .bytes = item->size,
                                .last_used = item->used.tv_sec,
                                .is_warmed = artifact.is_final && !in.failed,
                                .is_damaged = in.failed};
}

static bool list_member(const survey *all, const member *item, clkiln_cache_entry_fn *visit,
                        void *user, clkiln_error *error)
{
    kiln_arena arena = {0};
    kiln_bytes payload = {0};
    const kiln_record_state state =
        kiln_record_read(&all->directory, item->id, false, &arena, &payload);
    const bool is_gone = state == KILN_RECORD_ABSENT && kiln_last_cause() == KILN_CAUSE_MISSING;
    const clkiln_cache_entry entry =
        describe_entry(item, state == KILN_RECORD_WHOLE ? payload : (kiln_bytes){0}, &arena);
    const bool ok = kiln_arena_ok(&arena, error);
    if (ok && !is_gone)
        visit(user, &entry);
    kiln_arena_free(&arena);
    return ok;
}

bool kiln_cache_list(kiln_cache *cache, clkiln_cache_entry_fn *visit, void *user,
                     clkiln_error *error)
{
    survey all;
    bool ok = open_survey(cache, &all, error);
    sort_by_use(&all);
    for (size_t i = all.members.count; ok && i-- > 0;)
        if (all.members.items[i].id.kind == KILN_RECORD_PROGRAM)
            ok = list_member(&all, &all.members.items[i], visit, user, error);
    close_survey(&all);
    return ok;
}
