#include "pipeline/parts.h"

#include "task/key.h"

void kiln_parts_open(kiln_job *job)
{
    for (size_t i = 0; i < kiln_recipe_part_count(&job->recipe); i++) {
        kiln_job *part = kiln_new(&job->arena, 1, sizeof *part);
        if (!part || !KILN_PUSH(&job->arena, &job->parts, part))
            break;
        part->kiln = job->kiln;
        part->kind = job->kind;
        part->is_part = true;
        part->device = job->device;
        part->context = job->context;
        part->recipe = kiln_recipe_of_part(&job->recipe, i);
        part->report.name = i ? part->recipe.origin.file : job->report.name;
        if (!kiln_recipe_take_snapshot(&part->recipe, &part->snapshot, &part->arena,
                                       &part->report.error))
            break;
    }
    kiln_parts_gather(job);
}

static void take_error(kiln_job *job, const kiln_job *part)
{
    clkiln_error *error = &job->report.error;
    *error = part->report.error;
    /* The others name their file, or have nothing to do with one. */
    if (error->status == CLKILN_ERROR_CRASH || error->status == CLKILN_ERROR_TIMEOUT)
        kiln_error_append(error, " (in %s)", part->report.name);
}

void kiln_parts_gather(kiln_job *job)
{
    job->snapshot = (kiln_snapshot){0};
    for (size_t i = 0; i < job->parts.count; i++) {
        const kiln_job *part = job->parts.items[i];
        kiln_snapshot_merge(&job->snapshot, &part->snapshot, &job->arena);
        if (part->recipe.warp_size && !job->recipe.warp_size)
            kiln_recipe_set_warp_size(&job->recipe, part->recipe.warp_size, &job->arena);
        if (kiln_job_ok(job) && !kiln_job_ok(part)) {
            take_error(job, part);
            job->artifact.log = kiln_parts_log(job, kiln_bytes_of(""));
        }
    }
    kiln_arena_ok(&job->arena, &job->report.error);
}

kiln_bytes kiln_parts_ingredients(kiln_job *job)
{
    kiln_text ingredients = {.arena = &job->scratch};
    kiln_key_add(&ingredients, "the linker", kiln_bytes_of(job->recipe.setup.linker));
    for (size_t i = 0; i < job->parts.count; i++)
        kiln_key_add(&ingredients, "a part", kiln_hash_bytes(&job->parts.items[i]->key));
    return kiln_text_bytes(&ingredients);
}

const char *kiln_parts_why_uncacheable(const kiln_job *job)
{
    for (size_t i = 0; i < job->parts.count; i++)
        if (job->parts.items[i]->uncacheable)
            return job->parts.items[i]->uncacheable;
    return NULL;
}

const char *kiln_parts_explain_miss(kiln_job *job)
{
    enum { MOST_SHOWN = 3 };
    kiln_strings reasons = {0};
    size_t compiled = 0;
    for (size_t i = 0; i < job->parts.count; i++) {
        const char *reason = job->parts.items[i]->report.reason;
        compiled += reason != NULL;
        if (reason && reasons.count < MOST_SHOWN && !kiln_strings_have(&reasons, reason))
            kiln_strings_add(&job->scratch, &reasons, reason);
    }
    if (!compiled)
        return job->machine.miss_reason ? job->machine.miss_reason
                                        : "its parts were cached, but not linked";
    const char *joined = kiln_strings_join(&job->arena, &reasons, "; ");
    return compiled == job->parts.count ? joined
                                        : kiln_format(&job->arena, "%s (%zu of %zu parts)", joined,
                                                      compiled, job->parts.count);
}

static void add_lines(kiln_text *all, kiln_bytes log)
{
    kiln_text_append(all, log.data, log.size);
    if (log.size && log.data[log.size - 1] != '\n')
        kiln_text_add(all, "\n");
}

kiln_bytes kiln_parts_log(kiln_job *job, kiln_bytes link_log)
{
    kiln_text all = {.arena = &job->scratch};
    for (size_t i = 0; i < job->parts.count; i++)
        add_lines(&all, job->parts.items[i]->artifact.log);
    add_lines(&all, link_log);
    return kiln_text_bytes(&all);
}
