/* A collective build from start to end. Every rank makes the same collective calls in the same
 * order, whatever has failed on it. */
#include "mpi/folders.h"
#include "mpi/roles.h"
#include "pipeline/report.h"

/* Stands for the hash of a rank's request if it has none. */
static const kiln_hash no_request = {{0}};

/* What the root rank tells each rank. */
typedef struct assignment {
    int32_t leader;       /* or KILN_NO_GROUP */
    int32_t is_one_group; /* and all ranks are in it */
    int32_t status;       /* the root rank's own */
} assignment;

/* The requests and groups of all ranks. Only the root rank fills it. */
typedef struct roster {
    kiln_arena arena;
    kiln_hash *requests;
    assignment *assignments;
    KILN_LIST(kiln_group) groups;
} roster;

static clkiln_status open_roster(roster *all, size_t ranks)
{
    all->requests = kiln_new(&all->arena, ranks, sizeof *all->requests);
    all->assignments = kiln_new(&all->arena, ranks, sizeof *all->assignments);
    return all->arena.failed ? CLKILN_ERROR_MEMORY : CLKILN_OK;
}

static int find_leader(roster *all, kiln_map *first_with_request, int rank)
{
    if (kiln_hash_equal(all->requests[rank], no_request))
        return KILN_NO_GROUP;
    const kiln_bytes request = kiln_hash_bytes(&all->requests[rank]);
    const assignment *first = kiln_map_get(first_with_request, request);
    if (first)
        return first->leader;
    kiln_map_set(&all->arena, first_with_request, request, &all->assignments[rank]);
    kiln_job *job = kiln_new(&all->arena, 1, sizeof *job);
    (void)KILN_PUSH(&all->arena, &all->groups, (kiln_group){.leader = rank, .job = job});
    return rank;
}

static void assign_groups(roster *all, int ranks)
{
    kiln_map first_with_request = {0};
    bool is_one_group = true;
    for (int rank = 0; rank < ranks && !all->arena.failed; rank++) {
        all->assignments[rank].leader = find_leader(all, &first_with_request, rank);
        is_one_group &= all->assignments[rank].leader == KILN_ROOT_RANK;
    }
    for (int rank = 0; rank < ranks; rank++) {
        all->assignments[rank].is_one_group = is_one_group;
        all->assignments[rank].status = all->arena.failed ? CLKILN_ERROR_MEMORY : CLKILN_OK;
    }
}

/* Returns whether this rank has something to ask for. */
static bool write_request(kiln_client *client, const kiln_folders *folders)
{
    kiln_job *job = client->job;
    if (!job || !job->device || !kiln_job_ok(job))
        return false;
    if (client->transport->rank != KILN_ROOT_RANK)
        kiln_read_own_folders(job, folders);
    if (!kiln_job_ok(job))
        return false;
    kiln_text body = kiln_mpi_begin_body(&job->scratch);
    kiln_put_request(&body, job);
    client->request = kiln_mpi_message_of(client->transport, KILN_MPI_REQUEST, &body);
    kiln_reader in;
    return kiln_mpi_begin_reading(&client->request, &in, &job->report.error);
}

static assignment form_groups(kiln_client *client, roster *all, const clkiln *kiln)
{
    kiln_transport *transport = client->transport;
    struct {
        int32_t status;
        kiln_folders folders;
    } opening = {0};
    if (transport->rank == KILN_ROOT_RANK && !kiln) {
        opening.status = CLKILN_ERROR_INPUT;
    } else if (transport->rank == KILN_ROOT_RANK) {
        opening.status = (int32_t)open_roster(all, (size_t)transport->size);
        opening.folders = kiln_describe_folders(kiln, client->job);
    }
    transport->move(transport, KILN_BROADCAST, KILN_ROOT_RANK, &opening, sizeof opening);
    assignment own = {.leader = KILN_NO_GROUP, .status = opening.status};
    if (own.status != CLKILN_OK)
        return own;
    const kiln_hash request =
        write_request(client, &opening.folders) ? kiln_hash_of(client->request.body) : no_request;
    transport->gather(transport, &request, all->requests, sizeof request);
    if (all->assignments)
        assign_groups(all, transport->size);
    transport->scatter(transport, all->assignments, &own, sizeof own);
    if (own.status == CLKILN_OK && !own.is_one_group)
        transport->split(transport, own.leader);
    return own;
}

static void lead(kiln_client *client)
{
    kiln_transport *transport = client->transport;
    kiln_mpi_message answer = client->request;
    kiln_mpi_put(transport, KILN_SEND, KILN_ROOT_RANK, &answer);
    while (answer.kind != KILN_MPI_DONE) {
        const kiln_mpi_message message =
            kiln_mpi_take(transport, KILN_RECEIVE, KILN_ROOT_RANK, &client->job->scratch);
        answer = kiln_client_answer(client, &message);
        kiln_mpi_put(transport, KILN_SEND, KILN_ROOT_RANK, &answer);
    }
}

static void take_part(kiln_client *client, clkiln *kiln)
{
    kiln_transport *transport = client->transport;
    kiln_job *job = client->job;
    roster all = {0};
    const assignment own = form_groups(client, &all, kiln);
    if (own.status == CLKILN_OK && transport->trouble.status == CLKILN_OK) {
        if (transport->rank == KILN_ROOT_RANK)
            kiln_serve_groups(client, kiln, all.groups.items, all.groups.count);
        else if (own.leader == transport->rank)
            lead(client);
        if (own.leader != KILN_NO_GROUP)
            kiln_client_conclude(client);
    }
    if (own.status != CLKILN_OK && job && job->device && kiln_job_ok(job))
        kiln_fail(&job->report.error, (clkiln_status)own.status, "rank %d, which reads for all, %s",
                  KILN_ROOT_RANK,
                  own.status == CLKILN_ERROR_MEMORY ? "ran out of memory"
                                                    : "has a NULL handle: clkiln_open() failed");
    kiln_arena_free(&all.arena);
}

/* A rank that only takes part gets a report too. It has no handle, so nothing is logged. */
static kiln_job *idle_job(const clkiln_request *request)
{
    kiln_job *job = kiln_job_plan(NULL, NULL, request, KILN_JOB_COLLECTIVE, NULL);
    if (job && request)
        kiln_fail(&job->report.error, CLKILN_ERROR_NO_DEVICE, "this rank has no device");
    else if (job)
        job->report = (clkiln_report){.name = "", .reason = "this rank asked for no program"};
    return job;
}

void *clkiln_private_collective_1(kiln_transport *transport, clkiln *kiln,
                                  const clkiln_target *target, const clkiln_request *request,
                                  clkiln_report **report)
{
    kiln_job *job = target && request
                        ? kiln_job_plan(kiln, target, request, KILN_JOB_COLLECTIVE, NULL)
                        : idle_job(request);
    take_part(&(kiln_client){.transport = transport, .job = job}, kiln);
    if (job && transport->trouble.status != CLKILN_OK)
        job->report.error = transport->trouble;
    if (job) {
        /* The ranks of a group would all write the same files. */
        job->recipe.dumps &= transport->rank_in_group == 0;
        kiln_job_finish(job);
    }
    void *program = NULL;
    kiln_job_hand_over(job, &program, report);
    return program;
}
