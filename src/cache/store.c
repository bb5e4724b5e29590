#include "cache/store.h"

#include "cache/maintain.h"

static bool store(kiln_cache *cache, kiln_record_id id, kiln_bytes payload, clkiln_error *error)
{
    enum { ATTEMPTS = 3 };
    const size_t size = kiln_record_size(payload);
    if (size > cache->size_cap)
        return kiln_fail(error, CLKILN_ERROR_CACHE,
                         "an entry of %zu bytes is larger than the whole cache may be (raise "
                         "CLKILN_CACHE_SIZE)",
                         size);
    for (int attempt = 1;; attempt++) {
        kiln_directory directory = kiln_cache_open(cache, true, error);
        if (!directory.descriptor)
            return false;
        if (!atomic_exchange(&cache->has_swept, true))
            kiln_cache_sweep(cache);
        const bool is_written = kiln_record_write(&directory, id, payload);
        if (is_written)
            kiln_cache_account(cache, &directory, id, size);
        kiln_directory_close(&directory);
        /* "Missing" may mean that the cache was cleared meanwhile, or that NFS renamed twice. */
        if (is_written || attempt == ATTEMPTS || kiln_last_cause() != KILN_CAUSE_MISSING)
            return is_written || kiln_cache_fail_to_write(cache, error);
    }
}

bool kiln_cache_store(kiln_cache *cache, kiln_record_id id, kiln_bytes payload, clkiln_error *error)
{
    clkiln_error trouble;
    if (store(cache, id, payload, &trouble))
        return true;
    kiln_cache_warn(cache, &trouble);
    if (error)
        *error = trouble;
    return false;
}
