/* The root rank's part of a collective build; see client.h. */
#ifndef KILN_MPI_ROOT_H
#define KILN_MPI_ROOT_H

#include "mpi/client.h"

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
