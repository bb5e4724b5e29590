/* The half of a job that runs where the device is. */
#include "build/collective/collective.h"

#include <limits.h>

static void probe(kiln_job *job, kiln_text *reply)
{
    kiln_worker worker = {0};
    const int warp_size = kiln_job_probe(job, &worker);
    kiln_worker_stop(&worker);
    kiln_put_error(reply, &job->report.error);
    kiln_put_number(reply, (unsigned)warp_size);
}

static void compile(kiln_job *job, kiln_reader *order, kiln_text *reply)
{
    kiln_worker worker = {0};
    job->product = (kiln_product){0};
    job->rendering.unit = kiln_get_unit(order, &job->scratch);
    if (kiln_letter_close(order, &job->scratch, &job->report.error))
        kiln_job_compile(job, &worker);
    kiln_worker_stop(&worker);
    kiln_arena_ok(&job->arena, &job->report.error);
    kiln_put_error(reply, &job->report.error);
    kiln_put_optional(reply, job->report.options);
    kiln_put_product(reply, &job->product);
    /* It comes back with its log unstaged. */
    job->product = (kiln_product){0};
}

static void take_outcome(kiln_job *job, const kiln_letter *outcome)
{
    kiln_reader in;
    if (!kiln_letter_open(outcome, &in, &job->report.error))
        return;
    kiln_get_outcome(&in, job);
    if (kiln_arena_ok(&job->arena, &job->report.error))
        kiln_letter_close(&in, &job->scratch, &job->report.error);
}

static bool refuses_entry(kiln_job *job, kiln_text *reply)
{
    const kiln_device *device = &job->known->device;
    clkiln_error refusal;
    if (!kiln_job_ok(job) || job->report.origin != CLKILN_ORIGIN_CACHE ||
        device->backend->load(device, job->context, &job->recipe.dialect.options, &job->product,
                              &job->program, &refusal))
        return false;
    kiln_put_error(reply, &refusal);
    return true;
}

kiln_letter kiln_asker_obey(kiln_asker *asker, const kiln_letter *order)
{
    kiln_job *job = asker->job;
    kiln_text reply = kiln_letter_start(&job->scratch);
    kiln_reader in;
    /* An order that cannot be read is the outcome: each rank of the group finds the same fault. */
    if (order->kind == KILN_LETTER_OUTCOME || !kiln_letter_open(order, &in, NULL)) {
        asker->outcome = *order;
        take_outcome(job, order);
        if (!refuses_entry(job, &reply))
            return (kiln_letter){.kind = KILN_LETTER_FAREWELL};
    } else if (order->kind == KILN_LETTER_PROBE) {
        probe(job, &reply);
    } else {
        compile(job, &in, &reply);
    }
    return kiln_letter_seal(asker->ferry, KILN_LETTER_REPLY, &reply);
}

/* Ranks that go on to work together must not differ in whether they have the program. */
static void agree(kiln_ferry *ferry, kiln_job *job)
{
    const int first_failed = ferry->least(ferry, kiln_job_ok(job) ? INT_MAX : ferry->rank_in_group);
    if (first_failed == INT_MAX)
        return;
    struct {
        int rank;
        clkiln_error error;
    } failure = {ferry->rank, job->report.error};
    ferry->move(ferry, KILN_BROADCAST, first_failed, &failure, sizeof failure);
    if (!kiln_job_ok(job))
        return;
    clkiln_error *error = &job->report.error;
    kiln_fail(error, failure.error.status, "rank %d failed: %s", failure.rank,
              failure.error.message);
    error->driver_code = failure.error.driver_code;
    snprintf(error->driver_error, sizeof error->driver_error, "%s", failure.error.driver_error);
}

void kiln_asker_conclude(kiln_asker *asker)
{
    kiln_job *job = asker->job;
    kiln_post_share(asker->ferry, &asker->outcome, &job->scratch);
    if (asker->ferry->rank_in_group != 0)
        take_outcome(job, &asker->outcome);
    kiln_job_bring_in(job);
    agree(asker->ferry, job);
}
