/* A collective build from start to end. Every rank makes the same collective calls in the same
 * order, whatever has failed on it. */
#include "build/collective/collective.h"

#include <stdlib.h>

/* A ticket is the hash of a rank's request, or this if it has none. */
static const kiln_hash no_ticket = {{0}};

/* What the reader answers each rank. */
typedef struct seat {
    int32_t leader;       /* or KILN_NO_GROUP */
    int32_t is_one_group; /* and all ranks are in it */
    int32_t trouble;      /* the reader's own clkiln_status */
} seat;

/* Only the reader's is filled. */
typedef struct register_of_ranks {
    kiln_arena arena;
    kiln_hash *tickets;
    seat *seats;
    KILN_LIST(kiln_group) groups;
} register_of_ranks;

static clkiln_status open_register(register_of_ranks *all, const clkiln *kiln, size_t ranks)
{
    if (!kiln)
        return CLKILN_ERROR_INPUT;
    all->tickets = kiln_new(&all->arena, ranks, sizeof *all->tickets);
    all->seats = kiln_new(&all->arena, ranks, sizeof *all->seats);
    return all->arena.failed ? CLKILN_ERROR_MEMORY : CLKILN_OK;
}

static int find_leader(register_of_ranks *all, kiln_map *first_seats, int rank)
{
    if (kiln_hash_equal(all->tickets[rank], no_ticket))
        return KILN_NO_GROUP;
    const kiln_bytes ticket = {(const char *)&all->tickets[rank], sizeof(kiln_hash)};
    const seat *first = kiln_map_get(first_seats, ticket);
    if (first)
        return first->leader;
    kiln_map_set(&all->arena, first_seats, ticket, &all->seats[rank]);
    const kiln_group group = {.leader = rank, .proxy = calloc(1, sizeof(kiln_proxy))};
    if (!group.proxy || !KILN_PUSH(&all->arena, &all->groups, group)) {
        free(group.proxy);
        all->arena.failed = true;
    }
    return rank;
}

static void assign_seats(register_of_ranks *all, int ranks)
{
    kiln_map first_seats = {0};
    bool is_one_group = true;
    for (int rank = 0; rank < ranks && !all->arena.failed; rank++) {
        all->seats[rank].leader = find_leader(all, &first_seats, rank);
        is_one_group &= all->seats[rank].leader == KILN_READER;
    }
    for (int rank = 0; rank < ranks; rank++) {
        all->seats[rank].is_one_group = is_one_group;
        all->seats[rank].trouble = all->arena.failed ? CLKILN_ERROR_MEMORY : CLKILN_OK;
    }
}

static seat form_groups(kiln_ferry *ferry, register_of_ranks *all, clkiln *kiln, kiln_hash ticket)
{
    const bool is_reader = ferry->rank == KILN_READER;
    seat own = {.leader = KILN_NO_GROUP};
    if (is_reader)
        own.trouble = (int32_t)open_register(all, kiln, (size_t)ferry->size);
    ferry->move(ferry, KILN_BROADCAST, KILN_READER, &own.trouble, sizeof own.trouble);
    if (own.trouble != CLKILN_OK)
        return own;
    ferry->gather(ferry, &ticket, all->tickets, sizeof ticket);
    if (all->seats)
        assign_seats(all, ferry->size);
    ferry->scatter(ferry, all->seats, &own, sizeof own);
    if (own.trouble == CLKILN_OK && !own.is_one_group)
        ferry->split(ferry, own.leader);
    return own;
}

static void lead(kiln_asker *asker)
{
    kiln_ferry *ferry = asker->ferry;
    kiln_letter answer = asker->request;
    kiln_post_send(ferry, KILN_READER, &answer);
    while (answer.kind != KILN_LETTER_FAREWELL) {
        const kiln_letter order = kiln_post_receive(ferry, KILN_READER, &asker->job->scratch);
        answer = kiln_asker_obey(asker, &order);
        kiln_post_send(ferry, KILN_READER, &answer);
    }
}

static void take_part(kiln_asker *asker, clkiln *kiln, bool is_asking)
{
    kiln_ferry *ferry = asker->ferry;
    register_of_ranks all = {0};
    const seat own =
        form_groups(ferry, &all, kiln, is_asking ? kiln_hash_of(asker->request.body) : no_ticket);
    if (own.trouble == CLKILN_OK && ferry->trouble.status == CLKILN_OK) {
        if (ferry->rank == KILN_READER)
            kiln_serve_groups(asker, kiln, all.groups.items, all.groups.count);
        else if (is_asking && own.leader == ferry->rank)
            lead(asker);
        if (is_asking)
            kiln_asker_conclude(asker);
    } else {
        for (size_t i = 0; i < all.groups.count; i++)
            kiln_proxy_end(all.groups.items[i].proxy);
    }
    if (is_asking && own.trouble != CLKILN_OK)
        kiln_fail(&asker->job->report.error, (clkiln_status)own.trouble,
                  "rank %d, which reads for all, %s", KILN_READER,
                  own.trouble == CLKILN_ERROR_MEMORY ? "ran out of memory"
                                                     : "has a NULL handle: clkiln_open() failed");
    kiln_arena_free(&all.arena);
}

/* Returns whether this rank has something to ask for. */
static bool write_request(kiln_asker *asker)
{
    kiln_job *job = asker->job;
    job->is_delegated = true;
    kiln_job_require_context(job);
    if (!kiln_job_ok(job))
        return false;
    kiln_text body = kiln_letter_start(&job->scratch);
    kiln_put_request(&body, job);
    asker->request = kiln_letter_seal(asker->ferry, KILN_LETTER_REQUEST, &body);
    kiln_reader in;
    return kiln_letter_open(&asker->request, &in, &job->report.error);
}

/* A rank that only takes part gets a report too. It has no handle, so nothing is logged. */
static kiln_job *idle_job(const clkiln_request *request)
{
    kiln_job *job = kiln_job_plan(NULL, NULL, request, 0);
    if (job && request)
        kiln_fail(&job->report.error, CLKILN_ERROR_NO_DEVICE, "this rank has no device");
    else if (job)
        job->report = (clkiln_report){.name = "", .reason = "this rank asked for no program"};
    return job;
}

void *clkiln_private_collective_1(kiln_ferry *ferry, clkiln *kiln, const clkiln_target *target,
                                  const clkiln_request *request, clkiln_report **report)
{
    const bool is_idle = !target || !request;
    kiln_job *job = is_idle ? idle_job(request) : kiln_job_plan(kiln, target, request, 0);
    kiln_asker asker = {.ferry = ferry, .job = job};
    take_part(&asker, kiln, job && !is_idle && write_request(&asker));
    if (job && ferry->trouble.status != CLKILN_OK)
        job->report.error = ferry->trouble;
    if (job) {
        /* Like ranks would all write the same files. */
        job->skips_dump = ferry->rank_in_group != 0;
        kiln_job_finish(job);
    }
    void *program = job ? job->program : NULL;
    kiln_job_hand_over(job, report);
    return program;
}
