#include "pipeline/history.h"

#include "task/key.h"

#include <string.h>

/* One program may be built in many variants, such as a sweep over a define. */
enum { MOST_KEYS = 1024 };

typedef struct history {
    kiln_bytes ingredients; /* of the last compile */
    const char *folder;     /* that its relative names were taken from; "" if unknown */
    kiln_bytes keys;        /* of the latest compiles, laid end to end */
} history;

static kiln_record_id history_of(kiln_job *job)
{
    kiln_text identity = {.arena = &job->scratch};
    const kiln_file *main = job->snapshot.parts[KILN_PART_MAIN]->file;
    kiln_put_string(&identity, job->report.name);
    kiln_put_string(&identity, main->name);
    /* Sources without a name can be told apart only by their text. */
    if (!*job->recipe.origin.file && strcmp(job->report.name, main->name) == 0)
        kiln_put_hash(&identity, main->content->hash);
    kiln_put_number(&identity, job->recipe.origin.is_cpp);
    if (job->is_part)
        kiln_put_string(&identity, "object");
    /* Architectures are checked side by side, so one is not a change from another. A cache that was
     * warmed for one of NVIDIA's serves GPUs too, and should tell them if it is the wrong one. */
    if (job->device && *job->device->arch && !job->device->nvrtc_arch)
        kiln_put_string(&identity, job->device->arch);
    return (kiln_record_id){KILN_RECORD_HISTORY, kiln_hash_of(kiln_text_bytes(&identity))};
}

static bool read_history(kiln_job *job, size_t place, history *found)
{
    kiln_reader in = {0};
    if (kiln_cache_read(&job->kiln->cache, place, history_of(job), &job->scratch, &in.rest) !=
        KILN_RECORD_WHOLE)
        return false;
    found->ingredients = kiln_get_ingredients(&in);
    kiln_get_number(&in);
    found->folder = kiln_get_string(&in);
    found->keys = kiln_get_bytes(&in);
    return true;
}

static bool has_key(const history *known, kiln_hash key)
{
    for (size_t at = 0; at + sizeof key <= known->keys.size; at += sizeof key)
        if (memcmp(known->keys.data + at, &key, sizeof key) == 0)
            return true;
    return false;
}

static const char *folder_of(const kiln_job *job)
{
    return *job->snapshot.parts[KILN_PART_MAIN]->file->path ? job->snapshot.reader.base : "";
}

static bool write_history(kiln_job *job)
{
    kiln_cache *cache = &job->kiln->cache;
    history before = {0};
    kiln_text keys = {.arena = &job->scratch};
    kiln_text payload = {.arena = &job->scratch};
    kiln_mutex_lock(&cache->history_mutex);
    read_history(job, kiln_cache_own_place(cache), &before);
    if (!has_key(&before, job->key))
        kiln_put_hash(&keys, job->key);
    const size_t room = (MOST_KEYS - 1) * sizeof job->key;
    kiln_text_append(&keys, before.keys.data, KILN_MIN(before.keys.size, room));
    kiln_text_append(&payload, job->ingredients.data, job->ingredients.size);
    kiln_put_number(&payload, UINT64_MAX);
    kiln_put_string(&payload, folder_of(job));
    kiln_put_bytes(&payload, kiln_text_bytes(&keys));
    const kiln_record_id id = history_of(job);
    const bool ok =
        !job->scratch.failed &&
        kiln_machine_write(&job->machine, id, kiln_text_bytes(&payload), &(clkiln_error){0});
    kiln_mutex_unlock(&cache->history_mutex);
    return ok;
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
    if (!write_history(job) || artifact->binary.size ||
        !kiln_recipe_driver(&job->recipe)->binary_is_costly ||
        kiln_history_driver_cache_seconds(job) > 0)
        return;
    kiln_text marker = {.arena = &job->scratch};
    kiln_put_number(&marker, (uint64_t)(artifact->seconds * 1e6) + 1);
    kiln_machine_write(&job->machine, marker_of(job), kiln_text_bytes(&marker), &(clkiln_error){0});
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
        history before;
        if (!read_history(job, place, &before))
            continue;
        const char *change = kiln_key_explain(&job->scratch, before.ingredients, job->ingredients);
        if (!change || has_key(&before, job->key))
            return "its entry was removed, or could not be stored";
        /* Another project may have a file of this name. A site's was built from another copy. */
        const bool is_elsewhere =
            *before.folder && *folder_of(job) && strcmp(before.folder, folder_of(job)) != 0;
        if (!is_elsewhere || place != kiln_cache_own_place(cache))
            return kiln_copy(&job->arena, change);
    }
    return "first build";
}
