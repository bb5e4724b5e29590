/* The warp size: probed once for a device and its options, then remembered. */
#include "build/job.h"

#include "cache/key.h"

/* Leaves out the options that cannot change the code. */
static kiln_strings probe_options(kiln_arena *arena, const kiln_strings *options)
{
    static const char *const idle[] = {
        "-w", "-Werror", "-Wall", "-Wno-", "-cl-nv-verbose", "-save-temps", "-cl-kernel-arg-info",
        NULL};
    kiln_strings kept = {0};
    for (size_t i = 0; i < options->count; i++)
        if (!kiln_starts_with_any(options->items[i], idle))
            kiln_strings_add(arena, &kept, options->items[i]);
    return kept;
}

static kiln_record_id record_of(kiln_job *job)
{
    const kiln_strings options = probe_options(&job->scratch, &job->recipe.dialect.options);
    kiln_text ingredients = {.arena = &job->scratch};
    kiln_key_add_device(&ingredients, &job->recipe.identity);
    kiln_key_add_strings(&ingredients, "the options", &options);
    return (kiln_record_id){KILN_RECORD_WARP, kiln_hash_of(kiln_text_bytes(&ingredients))};
}

static void adopt(kiln_job *job, int warp_size)
{
    kiln_recipe_set_warp_size(&job->recipe, warp_size, &job->arena);
    kiln_snapshot_expand(&job->snapshot, &job->recipe.early, &job->recipe.late);
}

static bool recall(kiln_job *job, kiln_record_id id)
{
    enum { LARGEST = 1 << 16 };
    clkiln *kiln = job->kiln;
    kiln_reader in = {0};
    const bool is_kept = kiln_turns_recall(&kiln->turns, id.key, &job->scratch, &in.rest);
    if (!is_kept && !(job->uses_disk && kiln_cache_find(&kiln->cache, id, &job->scratch, &in.rest)))
        return false;
    const int warp_size = kiln_get_below(&in, LARGEST);
    if (warp_size)
        adopt(job, warp_size);
    return warp_size != 0;
}

kiln_need kiln_job_recall_warp_size(kiln_job *job)
{
    const kiln_record_id id = record_of(job);
    if (!kiln_arena_ok(&job->scratch, &job->report.error) || recall(job, id))
        return KILN_NEED_NOTHING;
    if (!kiln_job_try_turn(job, id.key))
        return KILN_NEED_TIME;
    if (!recall(job, id))
        return KILN_NEED_PROBE;
    kiln_turn_end(&job->kiln->turns, &job->turn);
    return KILN_NEED_NOTHING;
}

/* The probe runs the compiler with the user's options, so it is isolated as a compile is. */
int kiln_job_probe(kiln_job *job, kiln_worker *worker)
{
    const kiln_device *device = &job->known->device;
    clkiln_error *error = &job->report.error;
    const kiln_strings options = probe_options(&job->scratch, &job->recipe.dialect.options);
    const bool has_worker = kiln_job_is_isolated(job) &&
                            kiln_start_worker(job->kiln, job->known, worker, &job->scratch);
    if (!kiln_arena_ok(&job->scratch, error) || !kiln_job_may_go_on(job, worker))
        return 0;
    int warp_size = 0;
    if (has_worker)
        kiln_worker_probe(worker, &options, job->recipe.timeout, &job->scratch, &warp_size, error);
    else
        device->backend->probe_warp(device, job->context, &options, &warp_size, error);
    return kiln_job_ok(job) ? warp_size : 0;
}

void kiln_job_keep_warp_size(kiln_job *job, int warp_size)
{
    clkiln *kiln = job->kiln;
    const kiln_record_id id = record_of(job);
    kiln_text payload = {.arena = &job->scratch};
    kiln_put_number(&payload, (uint64_t)warp_size);
    if (kiln_job_ok(job) && kiln_arena_ok(&job->scratch, &job->report.error)) {
        if (!job->uses_disk || job->recipe.obstacle ||
            !kiln_cache_store(&kiln->cache, id, kiln_text_bytes(&payload), NULL))
            kiln_turns_keep(&kiln->turns, id.key, kiln_text_bytes(&payload));
        adopt(job, warp_size);
    }
    kiln_turn_end(&kiln->turns, &job->turn);
}
