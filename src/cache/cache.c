#include "cache/cache.h"

#include "base/files.h"
#include "os/environment.h"

static const uint64_t default_size_cap = UINT64_C(1) << 30;

static const char *own_directory(kiln_arena *arena, const clkiln_options *options,
                                 const kiln_environment *environment)
{
    const char *named =
        environment->cache_dir.value ? environment->cache_dir.value : options->cache_dir;
    if (named && *named)
        return kiln_path_absolute(arena, named);
    return environment->cache_home ? kiln_path_join(arena, environment->cache_home, "clkiln") : "";
}

void kiln_cache_init(kiln_cache *cache, kiln_logger *logger)
{
    cache->logger = logger;
    kiln_mutex_init(&cache->history_mutex);
    kiln_mutex_init(&cache->mutex);
}

void kiln_cache_close(kiln_cache *cache)
{
    kiln_arena_free(&cache->arena);
    kiln_mutex_destroy(&cache->mutex);
    kiln_mutex_destroy(&cache->history_mutex);
}

void kiln_cache_configure(kiln_cache *cache, kiln_arena *arena, const clkiln_options *options,
                          const kiln_environment *environment)
{
    cache->directory = own_directory(arena, options, environment);
    cache->size_cap = environment->cache_size ? environment->cache_size
                      : options->cache_size   ? options->cache_size
                                              : default_size_cap;
    cache->is_off = environment->no_cache || options->no_cache;
    kiln_add_path_list(arena, &cache->sites,
                       environment->cache_path.value ? environment->cache_path.value
                                                     : options->cache_path);
}

size_t kiln_cache_own_place(const kiln_cache *cache)
{
    return KILN_FIRST_SITE + cache->sites.count;
}

/* A cache is made private, and a site may forget to open it to its users. Windows then refuses the
 * directory, and POSIX its members. */
static void fail_to_read(const char *path, clkiln_error *error)
{
    kiln_fail_errno(error, CLKILN_ERROR_CACHE, "cannot read the cache %s (its owner should %s)",
                    path, kiln_how_to_let_readers_in);
}

/* A site's cache may belong to whoever the site chose; our own must be ours. */
static kiln_directory open_safely(const char *path, bool must_be_ours, clkiln_error *error)
{
    kiln_directory directory;
    const kiln_directory_access access = kiln_directory_open(&directory, path, must_be_ours);
    if (access == KILN_DIRECTORY_UNREACHABLE && !must_be_ours &&
        kiln_last_cause() == KILN_CAUSE_DENIED)
        fail_to_read(path, error);
    else if (access == KILN_DIRECTORY_UNREACHABLE)
        kiln_fail_errno(error, CLKILN_ERROR_CACHE, "cannot open the cache %s", path);
    else if (access == KILN_DIRECTORY_NOT_OURS)
        kiln_fail(error, CLKILN_ERROR_CACHE,
                  "the cache %s belongs to another user (set CLKILN_CACHE_DIR to one of your own)",
                  path);
    else if (access == KILN_DIRECTORY_OTHERS_MAY_WRITE)
        kiln_fail(error, CLKILN_ERROR_CACHE, "other users can write to the cache %s (%s)", path,
                  kiln_how_to_keep_writers_out);
    return directory;
}

kiln_directory kiln_cache_open(const kiln_cache *cache, bool create, clkiln_error *error)
{
    kiln_directory directory = {0};
    kiln_set_cause(KILN_CAUSE_MISSING);
    if (!*cache->directory)
        kiln_fail(error, CLKILN_ERROR_CACHE,
                  "there is no place for the cache (set %s or CLKILN_CACHE_DIR)",
                  kiln_variable_for_caches);
    else if (create && !kiln_make_private_directory(cache->directory))
        kiln_fail_errno(error, CLKILN_ERROR_CACHE,
                        "cannot make the cache %s (set CLKILN_CACHE_DIR to a writable place)",
                        cache->directory);
    else
        directory = open_safely(cache->directory, true, error);
    /* A failure here is reported later, by whatever needs the work directory. */
    if (create && directory.descriptor)
        kiln_make_subdirectory(&directory, KILN_WORK_DIRECTORY);
    return directory;
}

bool kiln_cache_fail_to_write(const kiln_cache *cache, clkiln_error *error)
{
    return kiln_fail_errno(
        error, CLKILN_ERROR_CACHE,
        "cannot write to the cache %s (set CLKILN_CACHE_DIR to a writable place)",
        cache->directory);
}

bool kiln_cache_is_usable(kiln_cache *cache, clkiln_error *error)
{
    kiln_directory directory = kiln_cache_open(cache, true, error);
    const bool ok = directory.descriptor && (kiln_directory_is_writable(&directory) ||
                                             kiln_cache_fail_to_write(cache, error));
    kiln_directory_close(&directory);
    return ok;
}

static void warn_of_place(kiln_cache *cache, bool is_own, const clkiln_error *error)
{
    kiln_warn_once(cache->logger, is_own ? cache->directory : error->message,
                   "%s; going on without it", error->message);
}

void kiln_cache_warn(kiln_cache *cache, const clkiln_error *error)
{
    warn_of_place(cache, true, error);
}

static kiln_record_state read_memory(kiln_cache *cache, kiln_hash key, kiln_arena *arena,
                                     kiln_bytes *payload)
{
    kiln_mutex_lock(&cache->mutex);
    const kiln_bytes *kept = kiln_map_get(&cache->memory, kiln_hash_bytes(&key));
    kiln_mutex_unlock(&cache->mutex);
    if (kept)
        *payload = kiln_copy_bytes(arena, *kept);
    return kept && !arena->failed ? KILN_RECORD_WHOLE : KILN_RECORD_ABSENT;
}

kiln_record_state kiln_cache_read(kiln_cache *cache, size_t place, kiln_record_id id,
                                  kiln_arena *arena, kiln_bytes *payload)
{
    if (place == KILN_MEMORY_PLACE)
        return read_memory(cache, id.key, arena, payload);
    const bool is_own = place == kiln_cache_own_place(cache);
    const char *path = is_own ? cache->directory : cache->sites.items[place - KILN_FIRST_SITE];
    clkiln_error error;
    kiln_directory directory =
        is_own ? kiln_cache_open(cache, false, &error) : open_safely(path, false, &error);
    if (!directory.descriptor) {
        if (!is_own || kiln_last_cause() != KILN_CAUSE_MISSING)
            warn_of_place(cache, is_own, &error);
        return KILN_RECORD_ABSENT;
    }
    const kiln_record_state state = kiln_record_read(&directory, id, is_own, arena, payload);
    if (state == KILN_RECORD_ABSENT && kiln_last_cause() == KILN_CAUSE_DENIED) {
        fail_to_read(path, &error);
        warn_of_place(cache, is_own, &error);
    }
    kiln_directory_close(&directory);
    return state;
}

void kiln_cache_remove(kiln_cache *cache, kiln_record_id id)
{
    kiln_directory directory = kiln_cache_open(cache, false, NULL);
    if (directory.descriptor)
        kiln_remove_member(&directory, kiln_record_name_of(id).text);
    kiln_directory_close(&directory);
}
