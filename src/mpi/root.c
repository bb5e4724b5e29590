/* The root rank serves all groups in rounds. Each round sends its messages before it awaits any
 * answer, so the leaders work in parallel. A round releases all its locks, so the root rank
 * never waits for another process while it holds one. */
#include "mpi/roles.h"

#include "os/clock.h"

/* Each lock file costs two descriptors, so further compiles in a round take none. */
enum { MOST_LOCK_FILES = 32 };

static kiln_mpi_message write_message(const kiln_group *group, kiln_arena *arena)
{
    kiln_text body = kiln_mpi_begin_body(arena);
    const bool is_task = group->state == KILN_MISSED;
    if (is_task) {
        const kiln_job *active = kiln_job_active(group->job);
        kiln_put_real(&body, kiln_machine_time_left(&active->machine));
        kiln_put_task(&body, &active->task);
    } else {
        kiln_put_outcome(&body, group->job);
    }
    return kiln_mpi_message_of(group->root_client->transport,
                               is_task ? KILN_MPI_TASK : KILN_MPI_OUTCOME, &body);
}

static void send_to_leader(const kiln_group *group)
{
    if (group->leader == KILN_ROOT_RANK)
        return;
    kiln_arena arena = {0};
    const kiln_mpi_message message = write_message(group, &arena);
    kiln_mpi_put(group->root_client->transport, KILN_SEND, group->leader, &message);
    kiln_arena_free(&arena);
}

/* Returns whether there is a reply to read. */
static bool await_leader(kiln_group *group, kiln_reader *reply)
{
    kiln_client *own = group->root_client;
    kiln_mpi_message answer;
    if (group->leader == KILN_ROOT_RANK) {
        const kiln_mpi_message message = write_message(group, &own->job->scratch);
        answer = kiln_client_answer(own, &message);
    } else {
        answer = kiln_mpi_take(own->transport, KILN_RECEIVE, group->leader, &group->job->scratch);
    }
    group->is_closed = answer.kind == KILN_MPI_DONE;
    if (group->is_closed)
        return kiln_fail(&group->job->report.error, CLKILN_ERROR_CANCELLED, "rank %d gave up",
                         group->leader);
    return kiln_mpi_begin_reading(&answer, reply, &group->job->report.error);
}

/* The executor's run(). The task has been sent already, at the start of the round. */
static bool await_artifact(kiln_executor *executor, const kiln_task *task, kiln_arena *arena,
                           kiln_artifact *artifact, clkiln_error *error)
{
    kiln_reader in;
    if (!await_leader((kiln_group *)executor, &in))
        return false;
    kiln_get_error(&in, error);
    *artifact = kiln_get_artifact(&in, arena);
    if (error->status == CLKILN_ERROR_COMPILE && (task->unit.flags & KILN_UNIT_UNCACHEABLE))
        kiln_error_append(error, " (it is uncacheable, so the first rank that asks for it must be "
                                 "able to read its files)");
    return kiln_mpi_end_reading(&in, arena, error) && error->status == CLKILN_OK;
}

static void await_load(kiln_group *group)
{
    kiln_job *job = group->job;
    kiln_reader in;
    if (!await_leader(group, &in))
        return;
    clkiln_error refusal;
    kiln_get_error(&in, &refusal);
    const bool is_rejected = kiln_get_below(&in, 2);
    if (kiln_mpi_end_reading(&in, &job->scratch, &job->report.error))
        kiln_job_refuse(job, &refusal, is_rejected);
}

static bool can_share_compile(const kiln_job *job, const kiln_job *other)
{
    return kiln_hash_equal(job->key, other->key) &&
           job->machine.caching == other->machine.caching &&
           job->machine.needs_resources == other->machine.needs_resources &&
           job->recipe.must_store == other->recipe.must_store &&
           job->recipe.timeout == other->recipe.timeout;
}

static void copy_result(kiln_job *job, const kiln_job *compiled)
{
    /* The other job may be freed first. */
    kiln_text copy = {.arena = &job->scratch};
    kiln_put_artifact(&copy, &compiled->artifact);
    kiln_reader in = {.rest = kiln_text_bytes(&copy)};
    job->artifact = kiln_get_artifact(&in, &job->scratch);
    job->artifact.options = NULL;
    job->report.error = compiled->report.error;
    job->report.reason = kiln_copy(&job->arena, compiled->report.reason);
    kiln_machine_enter(&job->machine, KILN_DONE);
}

/* Different recipes can have one key, and only one of them got the lock. */
static void share_compile(const kiln_job *compiled, const kiln_group *groups, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        kiln_job *job = groups[i].job;
        if (groups[i].state == KILN_LOCKING && job->phase == KILN_KEYED && !job->active_part &&
            can_share_compile(job, compiled))
            copy_result(job, compiled);
    }
}

/* All keys are made first, so that one group's compile does not delay another's probe. */
static bool all_have_keys(const kiln_group *groups, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (groups[i].job->phase != KILN_KEYED && kiln_job_ok(groups[i].job))
            return false;
    return true;
}

static void start_round(kiln_group *groups, size_t count)
{
    const bool is_for_keys = !all_have_keys(groups, count);
    size_t locks = 0;
    for (kiln_group *group = groups; group < groups + count; group++) {
        kiln_job *job = group->job;
        job->machine.skips_lock_file = locks >= MOST_LOCK_FILES;
        group->state = is_for_keys ? kiln_job_make_key(job) : kiln_job_step(job);
        locks += kiln_job_active(job)->machine.lock.is_held;
        if (group->state == KILN_MISSED)
            group->is_awaited = kiln_job_make_task(kiln_job_active(job));
        else
            group->is_awaited = !is_for_keys && group->state != KILN_LOCKING;
        if (group->is_awaited)
            send_to_leader(group);
    }
}

/* Returns how many groups are still open. */
static size_t finish_round(kiln_group *groups, size_t count)
{
    size_t open = 0;
    for (kiln_group *group = groups; group < groups + count; group++) {
        if (group->state == KILN_MISSED)
            kiln_job_execute(kiln_job_active(group->job), &group->executor);
        else if (group->is_awaited)
            await_load(group);
        if (group->is_closed)
            kiln_job_free_members(group->job);
        else
            groups[open++] = *group;
    }
    for (const kiln_group *group = groups; group < groups + open; group++)
        if (group->state == KILN_MISSED && group->job->phase == KILN_KEYED &&
            group->job->machine.state == KILN_DONE)
            share_compile(group->job, groups, open);
    return open;
}

static void pause_if_all_wait(const kiln_group *groups, size_t count)
{
    double delay = 0;
    for (size_t i = 0; i < count; i++) {
        if (groups[i].is_awaited)
            return;
        if (groups[i].state == KILN_LOCKING)
            delay = kiln_lock_delay(&kiln_job_active(groups[i].job)->machine.lock);
    }
    if (delay > 0)
        kiln_sleep(delay);
}

static void read_request(kiln_group *group)
{
    kiln_client *own = group->root_client;
    kiln_job *job = group->job;
    const kiln_mpi_message request =
        group->leader == KILN_ROOT_RANK
            ? own->request
            : kiln_mpi_take(own->transport, KILN_RECEIVE, group->leader, &job->arena);
    kiln_reader in;
    if (!kiln_mpi_begin_reading(&request, &in, &job->report.error))
        return;
    kiln_get_request(&in, job);
    if (kiln_mpi_end_reading(&in, &job->arena, &job->report.error))
        kiln_job_read_files(job);
}

void kiln_serve_groups(kiln_client *own, clkiln *kiln, kiln_group *groups, size_t count)
{
    for (kiln_group *group = groups; group < groups + count; group++) {
        group->executor = (kiln_executor){.run = await_artifact};
        group->root_client = own;
        group->job->kiln = kiln;
        read_request(group);
    }
    while (count > 0) {
        start_round(groups, count);
        pause_if_all_wait(groups, count);
        count = finish_round(groups, count);
    }
}
