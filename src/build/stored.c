/* A job's dealings with earlier compiles: using one, saying why there is none, and leaving one. */
#include "build/job.h"

#include "cache/key.h"

static kiln_record_id record_of(const kiln_job *job, kiln_record_kind kind)
{
    return (kiln_record_id){kind, job->key};
}

static kiln_record_id history_of(kiln_job *job)
{
    kiln_text identity = {.arena = &job->scratch};
    kiln_put_string(&identity, job->report.name);
    kiln_put_string(&identity, job->snapshot.parts[KILN_PART_MAIN]->file->name);
    kiln_put_number(&identity, job->recipe.origin.is_cpp);
    return (kiln_record_id){KILN_RECORD_HISTORY, kiln_hash_of(kiln_text_bytes(&identity))};
}

typedef enum verdict { SERVED, UNUSABLE, IMPROVABLE } verdict;

static verdict try_payload(kiln_job *job, kiln_bytes payload)
{
    kiln_reader in = {.rest = payload};
    const kiln_product product = kiln_get_product(&in, &job->scratch);
    clkiln_error refusal;
    if (in.failed || !product.binary.size) {
        job->report.reason = "its entry was damaged";
        return UNUSABLE;
    }
    if ((job->recipe.flags & CLKILN_WARM) && !product.is_final &&
        kiln_may_use_workers(job->kiln, job->known)) {
        job->report.reason = "its entry was not warmed yet";
        return IMPROVABLE;
    }
    if (job->context && !kiln_job_load(job, &product, &refusal)) {
        job->report.reason =
            kiln_format(&job->arena, "the driver refused its entry (%s)", refusal.message);
        return UNUSABLE;
    }
    job->product = product;
    job->report.origin = CLKILN_ORIGIN_CACHE;
    job->report.reason = NULL;
    return SERVED;
}

static bool try_place(kiln_job *job, size_t place)
{
    kiln_cache *cache = &job->kiln->cache;
    const kiln_record_id id = record_of(job, KILN_RECORD_PROGRAM);
    kiln_bytes payload;
    const kiln_record_state state = kiln_cache_read(cache, place, id, &job->scratch, &payload);
    if (state == KILN_RECORD_ABSENT)
        return false;
    if (state == KILN_RECORD_DAMAGED)
        job->report.reason = "its entry was damaged";
    const verdict result = state == KILN_RECORD_WHOLE ? try_payload(job, payload) : UNUSABLE;
    if (result != SERVED && place == kiln_cache_own_place(cache)) {
        job->has_passed_over_entry = true;
        if (result == UNUSABLE)
            kiln_cache_remove(cache, id);
    }
    return result == SERVED;
}

bool kiln_job_load_stored(kiln_job *job)
{
    if (job->bypass)
        return false;
    kiln_bytes payload;
    if (!(job->recipe.flags & CLKILN_WARM) && !job->has_tried_memory &&
        kiln_turns_recall(&job->kiln->turns, job->key, &job->scratch, &payload)) {
        job->has_tried_memory = true;
        if (try_payload(job, payload) == SERVED)
            return true;
    }
    /* Sites do not change while we wait, so each is asked once. */
    const size_t own_place = kiln_cache_own_place(&job->kiln->cache);
    for (; job->uses_disk && job->next_site < own_place; job->next_site++)
        if (try_place(job, job->next_site))
            return true;
    /* An entry that only needs warming is read again once it is our turn, not at each poll. */
    const bool was_there = job->has_passed_over_entry && !job->turn.is_taken;
    return job->uses_disk && !was_there && try_place(job, own_place);
}

double kiln_job_receipt(kiln_job *job)
{
    kiln_reader in = {0};
    kiln_cache *cache = &job->kiln->cache;
    const bool found =
        job->uses_disk && !job->bypass && kiln_job_driver(job)->binary_is_costly &&
        kiln_cache_read(cache, kiln_cache_own_place(cache), record_of(job, KILN_RECORD_RECEIPT),
                        &job->scratch, &in.rest) == KILN_RECORD_WHOLE;
    return found ? (double)kiln_get_number(&in) / 1e6 : 0;
}

static const char *explain(kiln_job *job)
{
    kiln_cache *cache = &job->kiln->cache;
    clkiln_error trouble;
    if (!job->uses_disk)
        return "the cache is off";
    if (!kiln_cache_is_usable(cache, &trouble))
        return kiln_copy(&job->arena, trouble.message);
    kiln_bytes before = {0};
    /* Our own history is the later one. */
    for (size_t place = kiln_cache_own_place(cache) + 1; !before.data && place-- > 0;)
        if (kiln_cache_read(cache, place, history_of(job), &job->scratch, &before) !=
            KILN_RECORD_WHOLE)
            before.data = NULL;
    const char *change =
        before.data ? kiln_key_explain(&job->scratch, before, job->ingredients) : NULL;
    if (change)
        return kiln_copy(&job->arena, change);
    if (kiln_job_receipt(job) > 0)
        return "not warmed yet, so only PoCL's own cache has it";
    return before.data ? "its entry was removed, or could not be stored" : "first build";
}

void kiln_job_explain_miss(kiln_job *job)
{
    if (!job->report.reason)
        job->report.reason = explain(job);
}

static bool store_program(kiln_job *job, clkiln_error *error)
{
    kiln_text payload = {.arena = &job->scratch};
    kiln_put_product(&payload, &job->product);
    if (!kiln_arena_ok(&job->scratch, error))
        return false;
    const kiln_bytes bytes = kiln_text_bytes(&payload);
    if (!job->uses_disk)
        kiln_fail(error, CLKILN_ERROR_CACHE, "the cache is off");
    else if (kiln_cache_store(&job->kiln->cache, record_of(job, KILN_RECORD_PROGRAM), bytes, error))
        return true;
    kiln_turns_keep(&job->kiln->turns, job->key, bytes);
    return false;
}

static bool store(kiln_job *job, double compile_seconds, clkiln_error *error)
{
    kiln_cache *cache = &job->kiln->cache;
    if (job->bypass)
        return kiln_fail(error, CLKILN_ERROR_CACHE, "%s", job->bypass);
    /* The program goes last, so that trimming for the others cannot take it. */
    const kiln_record_id history = history_of(job);
    const bool is_writable = job->uses_disk && kiln_arena_ok(&job->scratch, NULL) &&
                             kiln_cache_store(cache, history, job->ingredients, NULL);
    if (job->product.binary.size)
        return store_program(job, error);
    if (is_writable && kiln_job_driver(job)->binary_is_costly) {
        kiln_text receipt = {.arena = &job->scratch};
        kiln_put_number(&receipt, (uint64_t)(compile_seconds * 1e6) + 1);
        if (kiln_job_receipt(job) <= 0)
            kiln_cache_store(cache, record_of(job, KILN_RECORD_RECEIPT), kiln_text_bytes(&receipt),
                             NULL);
        kiln_background_add(&job->kiln->background, job->known, job->key, kiln_job_unit(job),
                            job->product.log);
    }
    return kiln_fail(error, CLKILN_ERROR_CACHE,
                     job->uses_disk ? "the driver gives no binary" : "the cache is off");
}

void kiln_job_store(kiln_job *job, double compile_seconds)
{
    clkiln_error trouble;
    /* What was made without enough memory may be incomplete, and must not be kept. */
    if (!kiln_arena_ok(&job->scratch, &job->report.error))
        return;
    if (!store(job, compile_seconds, &trouble) && (job->recipe.flags & CLKILN_WARM))
        kiln_fail(&job->report.error, trouble.status, "it compiles, but cannot be warmed: %s",
                  trouble.message);
}
