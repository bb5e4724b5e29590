/* A collective build cuts each job in two. The client, on the rank that wants the program, has the
 * recipe and the device. The root rank has the snapshot and the cache, and runs the state machine.
 * Ranks with equal recipes are a group. The lowest of them is the leader: it is the root rank's
 * executor for that job, and broadcasts the outcome to the rest. */
#ifndef KILN_MPI_ROLES_H
#define KILN_MPI_ROLES_H

#include "mpi/message.h"

typedef struct kiln_client {
    kiln_transport *transport;
    kiln_job *job;
    kiln_mpi_message request;
    kiln_mpi_message outcome; /* for the group */
} kiln_client;

/* A leader does what the root rank asks. `message` must last as long as the job does. */
kiln_mpi_message kiln_client_answer(kiln_client *client, const kiln_mpi_message *message);
/* Shares the outcome, makes the program, and fails if any rank of the group does. */
void kiln_client_conclude(kiln_client *client);

/* A group of ranks, which is the executor of its own job. */
typedef struct kiln_group {
    kiln_executor executor;
    int leader;
    kiln_job *job;
    kiln_client *root_client;
    kiln_state state;
    bool is_awaited; /* its leader has a task or an outcome to answer */
    bool is_closed;  /* its leader has said DONE */
} kiln_group;

/* Serves the groups until every leader is done. Each has its `leader` and a job of all zeros, whose
 * arenas this frees. `own` has a job only if the root rank leads a group. */
void kiln_serve_groups(kiln_client *own, clkiln *kiln, kiln_group *groups, size_t count);

#endif
