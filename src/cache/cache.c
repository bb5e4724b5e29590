#include "cache/cache.h"

#include "base/files.h"
#include "base/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const uint64_t default_size_cap = UINT64_C(1) << 30;

static const char *own_directory(kiln_arena *arena, const clkiln_options *options,
                                 const kiln_environment *environment)
{
    const char *named =
        environment->cache_dir.value ? environment->cache_dir.value : options->cache_dir;
    if (named && *named)
        return kiln_path_absolute(arena, named);
    /* The XDG specification says to ignore a relative one. */
    if (environment->xdg_cache_home && *environment->xdg_cache_home == '/')
        return kiln_path_join(arena, environment->xdg_cache_home, "clkiln");
    return environment->home && *environment->home == '/'
               ? kiln_path_join(arena, environment->home, ".cache/clkiln")
               : "";
}

void kiln_cache_init(kiln_cache *cache, kiln_logger *logger)
{
    cache->logger = logger;
    kiln_memory_cache_init(&cache->memory);
    pthread_mutex_init(&cache->history_mutex, NULL);
    pthread_mutex_init(&cache->mutex, NULL);
}

void kiln_cache_close(kiln_cache *cache)
{
    kiln_arena_free(&cache->reserved_arena);
    pthread_mutex_destroy(&cache->mutex);
    pthread_mutex_destroy(&cache->history_mutex);
    kiln_memory_cache_close(&cache->memory);
}

void kiln_cache_configure(kiln_cache *cache, kiln_arena *arena, const clkiln_options *options,
                          const kiln_environment *environment)
{
    cache->directory = own_directory(arena, options, environment);
    cache->size_cap = environment->cache_size ? environment->cache_size
                      : options->cache_size   ? options->cache_size
                                              : default_size_cap;
    cache->is_off = environment->no_cache || options->no_cache;
    const char *list =
        environment->cache_path.value ? environment->cache_path.value : options->cache_path;
    while (list && *list) {
        const size_t size = strcspn(list, ":");
        if (size)
            kiln_strings_add(
                arena, &cache->sites,
                kiln_path_absolute(arena, kiln_copy_bytes(arena, (kiln_bytes){list, size}).data));
        list += size + (list[size] != '\0');
    }
}

size_t kiln_cache_own_place(const kiln_cache *cache)
{
    return KILN_FIRST_SITE + cache->sites.count;
}

/* A site's cache may belong to whoever the site chose; our own must be ours. */
static int open_safely(const char *path, bool must_be_ours, clkiln_error *error)
{
    const int directory = kiln_open(AT_FDCWD, path, O_PATH | O_DIRECTORY, 0);
    struct stat status;
    if (directory < 0 || fstat(directory, &status) != 0) {
        kiln_fail_errno(error, CLKILN_ERROR_CACHE, "cannot open the cache %s", path);
    } else if (must_be_ours && status.st_uid != geteuid()) {
        kiln_fail(error, CLKILN_ERROR_CACHE,
                  "the cache %s belongs to another user (set CLKILN_CACHE_DIR to one of your own)",
                  path);
        errno = EPERM;
    } else if (status.st_mode & (S_IWGRP | S_IWOTH)) {
        kiln_fail(error, CLKILN_ERROR_CACHE,
                  "other users can write to the cache %s (run chmod go-w on it)", path);
        errno = EPERM;
    } else {
        return directory;
    }
    kiln_close(directory);
    return -1;
}

int kiln_cache_open(kiln_cache *cache, bool create, clkiln_error *error)
{
    errno = ENOENT;
    if (!*cache->directory) {
        kiln_fail(error, CLKILN_ERROR_CACHE,
                  "there is no place for the cache (set HOME or CLKILN_CACHE_DIR)");
        return -1;
    }
    if (create && !kiln_make_directories(cache->directory, 0700)) {
        kiln_fail_errno(error, CLKILN_ERROR_CACHE,
                        "cannot make the cache %s (set CLKILN_CACHE_DIR to a writable place)",
                        cache->directory);
        return -1;
    }
    const int directory = open_safely(cache->directory, true, error);
    /* If this fails, so does whatever needs it, and that says why. */
    if (create && directory >= 0)
        mkdirat(directory, KILN_WORK_DIRECTORY, 0700);
    return directory;
}

/* An NFS client remembers a failed look-up until it sees that the directory has changed. Opening
 * the directory for reading makes it ask the server. */
void kiln_cache_refresh(const kiln_cache *cache)
{
    kiln_close(kiln_open(AT_FDCWD, cache->directory, O_RDONLY | O_DIRECTORY, 0));
}

static bool fail_to_write(const kiln_cache *cache, clkiln_error *error)
{
    return kiln_fail_errno(
        error, CLKILN_ERROR_CACHE,
        "cannot write to the cache %s (set CLKILN_CACHE_DIR to a writable place)",
        cache->directory);
}

bool kiln_cache_is_usable(kiln_cache *cache, clkiln_error *error)
{
    const int directory = kiln_cache_open(cache, true, error);
    const bool ok = directory >= 0 && (faccessat(directory, ".", W_OK, AT_EACCESS) == 0 ||
                                       fail_to_write(cache, error));
    kiln_close(directory);
    return ok;
}

static void warn_of_place(kiln_cache *cache, bool is_own, const clkiln_error *error)
{
    kiln_warn_once(cache->logger, is_own ? cache->directory : error->message,
                   "%s; going on without it", error->message);
}

bool kiln_cache_check(kiln_cache *cache)
{
    clkiln_error trouble;
    if (kiln_cache_is_usable(cache, &trouble))
        return true;
    warn_of_place(cache, true, &trouble);
    return false;
}

kiln_record_state kiln_cache_read(kiln_cache *cache, size_t place, kiln_record_id id,
                                  kiln_arena *arena, kiln_bytes *payload)
{
    if (place == KILN_MEMORY_PLACE)
        return kiln_memory_cache_read(&cache->memory, id, arena, payload);
    const bool is_own = place == kiln_cache_own_place(cache);
    const char *path = is_own ? cache->directory : cache->sites.items[place - KILN_FIRST_SITE];
    clkiln_error error;
    const int directory =
        is_own ? kiln_cache_open(cache, false, &error) : open_safely(path, false, &error);
    if (directory < 0) {
        if (!is_own || errno != ENOENT)
            warn_of_place(cache, is_own, &error);
        return KILN_RECORD_ABSENT;
    }
    const kiln_record_state state = kiln_record_read(directory, id, is_own, arena, payload);
    /* A cache is made private, and a site may forget to open it to its users. */
    if (state == KILN_RECORD_ABSENT && errno == EACCES) {
        kiln_fail_errno(&error, CLKILN_ERROR_CACHE,
                        "cannot read the cache %s (its owner should run chmod -R a+rX on it)",
                        path);
        warn_of_place(cache, is_own, &error);
    }
    kiln_close(directory);
    return state;
}

/* Network file systems report a full disk on closing. Closing a copy keeps the lock. */
static bool flush(int file)
{
    const int copy = fcntl(file, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    return copy >= 0 && close(copy) == 0;
}

/* There is no fsync: what a power cut tears fails its checksum. Returns 0 or an errno. */
static int write_and_rename(const kiln_cache *cache, int directory, kiln_record_id id,
                            kiln_bytes payload)
{
    kiln_arena arena = {0};
    const char *partial = NULL;
    const int file =
        kiln_scratch_create(&arena, kiln_path_join(&arena, cache->directory, KILN_WORK_DIRECTORY),
                            KILN_PARTIAL_PREFIX, NULL, false, &partial);
    const bool ok = file >= 0 && kiln_record_write(file, id, payload) && flush(file) &&
                    renameat(AT_FDCWD, partial, directory, kiln_record_name_of(id).text) == 0;
    const int failure = ok ? 0 : errno;
    if (!ok && file >= 0)
        unlink(partial);
    kiln_close(file);
    kiln_arena_free(&arena);
    return failure;
}

static bool store(kiln_cache *cache, kiln_record_id id, kiln_bytes payload, clkiln_error *error)
{
    const size_t size = kiln_record_size(payload);
    if (size > cache->size_cap)
        return kiln_fail(error, CLKILN_ERROR_CACHE,
                         "an entry of %zu bytes is larger than the whole cache may be (raise "
                         "CLKILN_CACHE_SIZE)",
                         size);
    /* "Not found" may mean that the cache was cleared meanwhile, or that NFS sent a rename twice.
     */
    enum { ATTEMPTS = 3 };
    int failure = ENOENT;
    for (int attempt = 0; attempt < ATTEMPTS && failure == ENOENT; attempt++) {
        const int directory = kiln_cache_open(cache, true, error);
        if (directory < 0)
            return false;
        if (!atomic_exchange(&cache->has_swept, true))
            kiln_cache_sweep(cache);
        failure = write_and_rename(cache, directory, id, payload);
        if (!failure)
            kiln_cache_account(cache, directory, id, size);
        kiln_close(directory);
    }
    errno = failure;
    return !failure || fail_to_write(cache, error);
}

bool kiln_cache_store(kiln_cache *cache, kiln_record_id id, kiln_bytes payload, clkiln_error *error)
{
    clkiln_error trouble;
    if (store(cache, id, payload, &trouble))
        return true;
    warn_of_place(cache, true, &trouble);
    if (error)
        *error = trouble;
    return false;
}

void kiln_cache_remove(kiln_cache *cache, kiln_record_id id)
{
    const int directory = kiln_cache_open(cache, false, NULL);
    if (directory >= 0)
        unlinkat(directory, kiln_record_name_of(id).text, 0);
    kiln_close(directory);
}
