#include "pipeline/history.h"

#include "task/key.h"

static kiln_record_id history_of(kiln_job *job)
{
    kiln_text identity = {.arena = &job->scratch};
    kiln_put_string(&identity, job->report.name);
    kiln_put_string(&identity, job->snapshot.parts[KILN_PART_MAIN]->file->name);
    kiln_put_number(&identity, job->recipe.origin.is_cpp);
    return (kiln_record_id){KILN_RECORD_HISTORY, kiln_hash_of(kiln_text_bytes(&identity))};
}

static kiln_record_id marker_of(const kiln_job *job)
{
    return (kiln_record_id){KILN_RECORD_DRIVER_CACHE_MARKER, job->key};
}

double kiln_history_driver_cache_seconds(kiln_job *job)
{
    kiln_reader in = {0};
    kiln_cache *cache = &job->kiln->cache;
    const bool is_marked = job->machine.caching >= KILN_CACHE_ON_DISK &&
                           kiln_recipe_driver(&job->recipe)->binary_is_costly &&
                           kiln_cache_read(cache, kiln_cache_own_place(cache), marker_of(job),
                                           &job->scratch, &in.rest) == KILN_RECORD_WHOLE;
    return is_marked ? (double)kiln_get_number(&in) / 1e6 : 0;
}

void kiln_history_record(kiln_job *job, const kiln_artifact *artifact)
{
    kiln_cache *cache = &job->kiln->cache;
    const kiln_record_id history = history_of(job);
    if (job->scratch.failed || !kiln_cache_store(cache, history, job->ingredients, NULL) ||
        artifact->binary.size || !kiln_recipe_driver(&job->recipe)->binary_is_costly ||
        kiln_history_driver_cache_seconds(job) > 0)
        return;
    kiln_text marker = {.arena = &job->scratch};
    kiln_put_number(&marker, (uint64_t)(artifact->seconds * 1e6) + 1);
    kiln_cache_store(cache, marker_of(job), kiln_text_bytes(&marker), NULL);
}

const char *kiln_history_explain_miss(kiln_job *job)
{
    kiln_cache *cache = &job->kiln->cache;
    clkiln_error trouble;
    if (job->machine.caching < KILN_CACHE_ON_DISK)
        return "the cache is off";
    if (!kiln_cache_is_usable(cache, &trouble))
        return kiln_copy(&job->arena, trouble.message);
    if (kiln_history_driver_cache_seconds(job) > 0)
        return kiln_format(&job->arena, "not warmed yet, so only %s's own cache has it",
                           kiln_recipe_driver(&job->recipe)->name);
    /* The handle's own history is later than a site's. */
    for (size_t place = kiln_cache_own_place(cache); place >= KILN_FIRST_SITE; place--) {
        kiln_bytes before;
        if (kiln_cache_read(cache, place, history_of(job), &job->scratch, &before) !=
            KILN_RECORD_WHOLE)
            continue;
        const char *change = kiln_key_explain(&job->scratch, before, job->ingredients);
        return change ? kiln_copy(&job->arena, change)
                      : "its entry was removed, or could not be stored";
    }
    return "first build";
}
