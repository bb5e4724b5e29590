/* The half of a job that runs on the reader. */
#include "build/collective/collective.h"

#include <string.h>

/* The cache is searched as in any build, and this stands in for the leader's driver: it accepts
 * each binary until the leader has refused it. */
static bool load(const kiln_device *device, void *context, const kiln_strings *options,
                 const kiln_product *product, void **program, clkiln_error *error)
{
    (void)device;
    (void)options;
    (void)program;
    const kiln_proxy *proxy = context;
    for (size_t i = 0; i < proxy->refusals.count; i++)
        if (kiln_hash_equal(proxy->refusals.items[i].binary, kiln_hash_of(product->binary))) {
            *error = proxy->refusals.items[i].error;
            return false;
        }
    return true;
}

static const kiln_backend stand_in = {.load = load};

void kiln_proxy_begin(kiln_proxy *proxy, clkiln *kiln, const kiln_letter *request)
{
    kiln_job *job = &proxy->job;
    proxy->stand_in.device.backend = &stand_in;
    job->kiln = kiln;
    job->known = &proxy->stand_in;
    job->context = proxy;
    kiln_reader in;
    if (!kiln_letter_open(request, &in, &job->report.error))
        return;
    kiln_get_request(&in, proxy);
    if (kiln_letter_close(&in, &job->arena, &job->report.error))
        kiln_job_read_files(job);
}

kiln_letter kiln_proxy_order(kiln_proxy *proxy, const kiln_ferry *ferry, kiln_arena *arena)
{
    kiln_job *job = &proxy->job;
    kiln_text body = kiln_letter_start(arena);
    if (proxy->need == KILN_NEED_PROBE)
        return kiln_letter_seal(ferry, KILN_LETTER_PROBE, &body);
    if (proxy->need == KILN_NEED_NOTHING) {
        kiln_put_outcome(&body, job);
        return kiln_letter_seal(ferry, KILN_LETTER_OUTCOME, &body);
    }
    kiln_put_unit(&body, kiln_job_unit(job));
    arena->failed |= job->arena.failed || job->scratch.failed;
    return kiln_letter_seal(ferry, KILN_LETTER_COMPILE, &body);
}

static void hear_warp_size(kiln_job *job, kiln_reader *in)
{
    kiln_get_error(in, &job->report.error);
    const int warp_size = (int)kiln_get_number(in);
    kiln_letter_close(in, &job->scratch, &job->report.error);
    kiln_job_keep_warp_size(job, warp_size);
}

static bool hear_product(kiln_job *job, kiln_reader *in)
{
    kiln_get_error(in, &job->report.error);
    job->report.options = kiln_get_optional(in);
    job->product = kiln_get_product(in, &job->scratch);
    kiln_letter_close(in, &job->scratch, &job->report.error);
    if (kiln_job_admit_missing_files(job))
        return false;
    kiln_job_keep_product(job, 0);
    clkiln_error *error = &job->report.error;
    const size_t used = strlen(error->message);
    if (error->status == CLKILN_ERROR_COMPILE && job->snapshot.obstacle)
        snprintf(error->message + used, sizeof error->message - used,
                 " (it is unpinned, so the first rank that asks for it must be able to read its "
                 "files)");
    return true;
}

/* The search starts again, and this time goes past that entry. */
static void hear_refusal(kiln_proxy *proxy, kiln_reader *in)
{
    kiln_job *job = &proxy->job;
    kiln_refusal refusal = {.binary = kiln_hash_of(job->product.binary)};
    kiln_get_error(in, &refusal.error);
    (void)KILN_PUSH(&job->arena, &proxy->refusals, refusal);
    kiln_letter_close(in, &job->arena, &job->report.error);
    job->product = (kiln_product){0};
    job->report.origin = CLKILN_ORIGIN_COMPILED;
    job->next_site = 0;
    job->has_tried_memory = false;
}

void kiln_proxy_hear(kiln_proxy *proxy, const kiln_letter *reply)
{
    kiln_job *job = &proxy->job;
    kiln_reader in;
    if (!kiln_letter_open(reply, &in, &job->report.error)) {
        kiln_turn_end(&job->kiln->turns, &job->turn);
    } else if (proxy->need == KILN_NEED_PROBE) {
        hear_warp_size(job, &in);
    } else if (proxy->need == KILN_NEED_COMPILE) {
        proxy->is_compiled = hear_product(job, &in);
    } else {
        hear_refusal(proxy, &in);
    }
}

kiln_hash kiln_proxy_likeness(const kiln_proxy *proxy)
{
    const kiln_job *job = &proxy->job;
    const unsigned storing = job->recipe.flags & (CLKILN_WARM | CLKILN_NO_CACHE);
    const kiln_bytes parts[] = {{(const char *)&job->key, sizeof job->key},
                                {(const char *)&storing, sizeof storing},
                                {(const char *)&job->recipe.timeout, sizeof job->recipe.timeout}};
    return kiln_hash_parts(parts, KILN_COUNT(parts));
}

void kiln_proxy_follow(kiln_proxy *proxy, const kiln_proxy *compiled)
{
    kiln_job *job = &proxy->job;
    /* A copy, as the other may end first. */
    kiln_text copy = {.arena = &job->scratch};
    kiln_put_product(&copy, &compiled->job.product);
    kiln_reader in = {.rest = kiln_text_bytes(&copy)};
    job->product = kiln_get_product(&in, &job->scratch);
    job->report.error = compiled->job.report.error;
    job->report.reason = kiln_copy(&job->arena, compiled->job.report.reason);
    proxy->is_compiled = true;
}

void kiln_proxy_end(kiln_proxy *proxy)
{
    if (proxy->job.kiln)
        kiln_turn_end(&proxy->job.kiln->turns, &proxy->job.turn);
    kiln_arena_free(&proxy->job.scratch);
    clkiln_report_free(&proxy->job.report);
}
