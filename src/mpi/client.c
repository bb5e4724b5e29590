#include "mpi/roles.h"

#include "pipeline/local.h"

#include <limits.h>

static void execute(kiln_job *job, kiln_reader *in, kiln_text *reply)
{
    const double timeout = kiln_get_real(in);
    const kiln_task task = kiln_get_task(in, &job->scratch);
    kiln_worker worker = {0};
    kiln_local_executor local = kiln_job_executor(job, &task, &worker);
    local.base.timeout = timeout;
    kiln_artifact artifact = {0};
    clkiln_error error = {0};
    if (kiln_mpi_end_reading(in, &job->scratch, &error))
        kiln_run_locally(&local.base, &task, &job->scratch, &artifact, &error);
    kiln_worker_stop(&worker);
    job->program = artifact.program;
    kiln_put_error(reply, &error);
    kiln_put_artifact(reply, &artifact);
}

static void take_outcome(kiln_job *job, const kiln_mpi_message *outcome)
{
    kiln_reader in;
    if (!kiln_mpi_begin_reading(outcome, &in, &job->report.error))
        return;
    kiln_get_outcome(&in, job);
    if (kiln_arena_ok(&job->arena, &job->report.error))
        kiln_mpi_end_reading(&in, &job->scratch, &job->report.error);
}

static bool refuses_entry(kiln_job *job, kiln_text *reply)
{
    clkiln_error error;
    bool is_rejected = false;
    if (!kiln_job_ok(job) || job->report.origin != CLKILN_ORIGIN_CACHE ||
        kiln_job_load(job, &error, &is_rejected))
        return false;
    kiln_put_error(reply, &error);
    kiln_put_number(reply, is_rejected);
    return true;
}

kiln_mpi_message kiln_client_answer(kiln_client *client, const kiln_mpi_message *message)
{
    kiln_job *job = client->job;
    kiln_text reply = kiln_mpi_begin_body(&job->scratch);
    kiln_reader in;
    if (message->kind == KILN_MPI_TASK && kiln_mpi_begin_reading(message, &in, NULL)) {
        execute(job, &in, &reply);
    } else {
        /* A task that cannot be read is shared as the outcome, so each rank reports that error. */
        client->outcome = *message;
        take_outcome(job, message);
        if (!refuses_entry(job, &reply))
            return (kiln_mpi_message){.kind = KILN_MPI_DONE};
    }
    return kiln_mpi_message_of(client->transport, KILN_MPI_REPLY, &reply);
}

/* Ranks that go on to work together must not differ in whether they have the program. */
static void agree(kiln_transport *transport, kiln_job *job)
{
    const int first_failed =
        transport->least(transport, kiln_job_ok(job) ? INT_MAX : transport->rank_in_group);
    if (first_failed == INT_MAX)
        return;
    struct {
        int rank;
        clkiln_error error;
    } failure = {transport->rank, job->report.error};
    transport->move(transport, KILN_BROADCAST, first_failed, &failure, sizeof failure);
    if (!kiln_job_ok(job))
        return;
    clkiln_error *error = &job->report.error;
    kiln_fail(error, failure.error.status, "rank %d failed: %s", failure.rank,
              failure.error.message);
    error->driver_code = failure.error.driver_code;
    snprintf(error->driver_error, sizeof error->driver_error, "%s", failure.error.driver_error);
}

void kiln_client_conclude(kiln_client *client)
{
    kiln_job *job = client->job;
    if (client->transport->rank_in_group == 0) {
        kiln_mpi_put(client->transport, KILN_BROADCAST, 0, &client->outcome);
    } else {
        client->outcome = kiln_mpi_take(client->transport, KILN_BROADCAST, 0, &job->scratch);
        take_outcome(job, &client->outcome);
    }
    kiln_job_make_program(job);
    agree(client->transport, job);
    /* Only the root rank has the cache. */
    if (client->transport->rank == KILN_ROOT_RANK)
        kiln_job_schedule_fetch(job);
}
