/* Keeps the cache within its cap, and carries out `clkiln cache`. */
#include "cache/cache.h"

#include "base/files.h"
#include "base/scratch.h"
#include "cache/lock_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* The ledger is a file with one byte for each unit stored. Appending needs no lock, and its size
 * tells whether to trim without a look at the entries. It errs on the high side until then. */
static const char ledger_name[] = KILN_WORK_DIRECTORY "/ledger";
enum { LEDGER_UNIT = 1024 };

typedef struct member {
    kiln_record_id id;
    uint64_t size;
    struct timespec used;
} member;

typedef struct survey {
    kiln_arena arena;
    int directory;
    KILN_LIST(member) members;
    clkiln_cache_stats stats;
    int removal_failure; /* an errno */
} survey;

static void add_member(void *user, int directory, const char *name)
{
    survey *all = user;
    kiln_record_id id;
    struct stat status;
    if (!kiln_record_parse_name(name, &id) ||
        fstatat(directory, name, &status, AT_SYMLINK_NOFOLLOW) != 0 || S_ISDIR(status.st_mode))
        return;
    (void)KILN_PUSH(&all->arena, &all->members,
                    (member){id, (uint64_t)status.st_size, status.st_mtim});
    all->stats.programs += id.kind == KILN_RECORD_PROGRAM;
    all->stats.bytes += (uint64_t)status.st_size;
}

static void remove_member(survey *all, const member *item)
{
    if (unlinkat(all->directory, kiln_record_name_of(item->id).text, 0) != 0 && errno != ENOENT) {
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

/* `spared` is the record just stored, or NULL. Its date may tie with older ones, or even precede
 * them when clocks differ. */
static void trim(survey *all, uint64_t target, const kiln_record_id *spared)
{
    if (all->members.count)
        qsort(all->members.items, all->members.count, sizeof(member), compare_use);
    for (size_t i = 0; i < all->members.count && (!target || all->stats.bytes > target); i++) {
        const member *item = &all->members.items[i];
        if (!spared || item->id.kind != spared->kind || !kiln_hash_equal(item->id.key, spared->key))
            remove_member(all, item);
    }
}

static void verify(survey *all)
{
    for (size_t i = 0; i < all->members.count; i++) {
        kiln_arena arena = {0};
        kiln_bytes payload;
        const member *item = &all->members.items[i];
        if (kiln_record_read(all->directory, item->id, false, &arena, &payload) ==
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

static bool append_units(int ledger, uint64_t count)
{
    static const char zeros[4096];
    for (uint64_t step = 0; count > 0; count -= step) {
        step = count < sizeof zeros ? count : sizeof zeros;
        if (!kiln_write_all(ledger, (kiln_bytes){zeros, step}))
            return false;
    }
    return true;
}

/* Emptied before the survey, so that what others store meanwhile is counted twice, not never. */
static bool take_survey(survey *all, int ledger)
{
    return (ledger < 0 || ftruncate(ledger, 0) == 0) &&
           kiln_visit_directory(all->directory, ".", add_member, all) && !all->arena.failed;
}

void kiln_cache_account(kiln_cache *cache, int directory, kiln_record_id id, uint64_t size)
{
    const int ledger =
        kiln_open(directory, ledger_name, O_WRONLY | O_APPEND | O_CREAT | O_NOFOLLOW, 0600);
    /* An empty ledger is new, and knows nothing of what is there already. */
    const bool is_known =
        ledger >= 0 && lseek(ledger, 0, SEEK_END) > 0 && append_units(ledger, units(size));
    if (!is_known || (uint64_t)lseek(ledger, 0, SEEK_END) > cache->size_cap / LEDGER_UNIT) {
        /* Trimming to below the cap leaves room for many stores before the next survey. */
        const uint64_t low_mark = cache->size_cap - cache->size_cap / 10;
        survey all = {.directory = directory};
        if (take_survey(&all, ledger)) {
            if (is_known || all.stats.bytes > cache->size_cap)
                trim(&all, low_mark, &id);
            append_units(ledger, units(all.stats.bytes));
        }
        kiln_arena_free(&all.arena);
    }
    kiln_close(ledger);
}

void kiln_cache_sweep(const kiln_cache *cache)
{
    kiln_arena arena = {0};
    const char *work = kiln_path_join(&arena, cache->directory, KILN_WORK_DIRECTORY);
    if (!arena.failed) {
        kiln_scratch_sweep(work, KILN_PARTIAL_PREFIX);
        kiln_lock_file_sweep(work);
    }
    kiln_arena_free(&arena);
}

static bool act(kiln_cache *cache, clkiln_cache_action action, survey *all, clkiln_error *error)
{
    if (!take_survey(all, -1))
        return kiln_arena_ok(&all->arena, error) &&
               kiln_fail_errno(error, CLKILN_ERROR_CACHE, "cannot list the cache %s",
                               cache->directory);
    if (action == CLKILN_CACHE_STATS)
        return true;
    if (action == CLKILN_CACHE_VERIFY)
        verify(all);
    else
        trim(all, action == CLKILN_CACHE_TRIM ? cache->size_cap : 0, NULL);
    kiln_cache_sweep(cache);
    /* The next store counts afresh. */
    unlinkat(all->directory, ledger_name, 0);
    if (action == CLKILN_CACHE_CLEAR)
        unlinkat(all->directory, KILN_WORK_DIRECTORY, AT_REMOVEDIR);
    errno = all->removal_failure;
    return kiln_arena_ok(&all->arena, error) &&
           (!errno || kiln_fail_errno(error, CLKILN_ERROR_CACHE, "cannot remove entries from %s",
                                      cache->directory));
}

bool kiln_cache_maintain(kiln_cache *cache, clkiln_cache_action action, clkiln_cache_stats *stats,
                         clkiln_error *error)
{
    survey all = {.directory = kiln_cache_open(cache, false, error),
                  .stats = {.directory = cache->directory, .size_cap = cache->size_cap}};
    const bool ok =
        all.directory >= 0 ? act(cache, action, &all, error) : errno == ENOENT && *cache->directory;
    *stats = all.stats;
    kiln_close(all.directory);
    kiln_arena_free(&all.arena);
    return ok;
}
