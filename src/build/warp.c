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
        kiln_recipe_set_warp_size(&job->recipe, warp_size, &job->arena);
    return warp_size != 0;
}

static void probe(kiln_job *job, kiln_record_id id, const kiln_strings *options)
{
    const kiln_device *device = &job->known->device;
    int warp_size = 0;
    if (!device->backend->probe_warp(device, job->context, options, &warp_size, &job->report.error))
        return;
    kiln_recipe_set_warp_size(&job->recipe, warp_size, &job->arena);
    kiln_text payload = {.arena = &job->scratch};
    kiln_put_number(&payload, (uint64_t)warp_size);
    if (!job->uses_disk || job->recipe.obstacle ||
        !kiln_cache_store(&job->kiln->cache, id, kiln_text_bytes(&payload), NULL))
        kiln_turns_keep(&job->kiln->turns, id.key, kiln_text_bytes(&payload));
}

bool kiln_job_find_warp_size(kiln_job *job)
{
    clkiln *kiln = job->kiln;
    const kiln_strings options = probe_options(&job->scratch, &job->recipe.dialect.options);
    kiln_text ingredients = {.arena = &job->scratch};
    kiln_key_add_device(&ingredients, &job->recipe.identity);
    kiln_key_add_strings(&ingredients, "the options", &options);
    const kiln_record_id id = {KILN_RECORD_WARP, kiln_hash_of(kiln_text_bytes(&ingredients))};
    if (!kiln_arena_ok(&job->scratch, &job->report.error) || recall(job, id))
        return true;
    if (!kiln_turn_try(&kiln->turns, &job->turn, id.key, job->uses_disk ? &kiln->cache : NULL))
        return false;
    if (!recall(job, id))
        probe(job, id, &options);
    kiln_turn_end(&kiln->turns, &job->turn);
    return true;
}
