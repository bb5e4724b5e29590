/* The functions of <clkiln/mpi.h>, and the transport that they give libclkiln. */
#include <clkiln/mpi.h>

#include "base/error.h"
#include "mpi/transport.h"
#include "os/clock.h"

typedef struct mpi_transport {
    kiln_transport base;
    MPI_Comm all;
    MPI_Comm group; /* `all` until it is split */
} mpi_transport;

/* A code comes back only if the caller's error handler returns. */
static bool check(kiln_transport *transport, const char *call, int code)
{
    if (code == MPI_SUCCESS)
        return true;
    char text[MPI_MAX_ERROR_STRING] = "";
    int length = 0;
    MPI_Error_string(code, text, &length);
    kiln_fail(&transport->trouble, CLKILN_ERROR_SYSTEM, "%s failed: %s", call, text);
    transport->trouble.driver_code = code;
    return false;
}

#define CALL(transport, function, ...)                                                             \
    ((transport)->trouble.status == CLKILN_OK &&                                                   \
     check((transport), #function, function(__VA_ARGS__)))

/* MPI's own waits spin, which takes the CPU from a rank that compiles on the same node. This one
 * spins only through a short wait. */
static void await(kiln_transport *transport, MPI_Request *request)
{
    const double spin_seconds = 0.01;
    const double nap_seconds = 0.0005;
    const double start = MPI_Wtime();
    int is_done = 0;
    while (CALL(transport, MPI_Test, request, &is_done, MPI_STATUS_IGNORE) && !is_done)
        if (MPI_Wtime() - start > spin_seconds)
            kiln_sleep(nap_seconds);
}

/* NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): it does not know that MPI_Test completes. */
static void move(kiln_transport *transport, kiln_move kind, int peer, void *data, int size)
{
    enum { TAG = 0 };
    const mpi_transport *own = (mpi_transport *)transport;
    MPI_Request request = MPI_REQUEST_NULL;
    if (kind == KILN_SEND
            ? CALL(transport, MPI_Isend, data, size, MPI_BYTE, peer, TAG, own->all, &request)
        : kind == KILN_RECEIVE
            ? CALL(transport, MPI_Irecv, data, size, MPI_BYTE, peer, TAG, own->all, &request)
            : CALL(transport, MPI_Ibcast, data, size, MPI_BYTE, peer, own->group, &request))
        await(transport, &request);
}

static int least(kiln_transport *transport, int value)
{
    int result = value;
    MPI_Request request = MPI_REQUEST_NULL;
    if (CALL(transport, MPI_Iallreduce, &value, &result, 1, MPI_INT, MPI_MIN,
             ((mpi_transport *)transport)->group, &request))
        await(transport, &request);
    return result;
}
/* NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker) */

static void gather(kiln_transport *transport, const void *own, void *all, int size)
{
    (void)CALL(transport, MPI_Gather, own, size, MPI_BYTE, all, size, MPI_BYTE, KILN_ROOT_RANK,
               ((mpi_transport *)transport)->all);
}

static void scatter(kiln_transport *transport, const void *all, void *own, int size)
{
    (void)CALL(transport, MPI_Scatter, all, size, MPI_BYTE, own, size, MPI_BYTE, KILN_ROOT_RANK,
               ((mpi_transport *)transport)->all);
}

static void split(kiln_transport *transport, int group)
{
    mpi_transport *own = (mpi_transport *)transport;
    MPI_Comm made = MPI_COMM_NULL;
    if (!CALL(transport, MPI_Comm_split, own->all, group == KILN_NO_GROUP ? MPI_UNDEFINED : group,
              transport->rank, &made))
        return;
    own->group = made;
    if (made != MPI_COMM_NULL)
        (void)CALL(transport, MPI_Comm_rank, made, &transport->rank_in_group);
}

static bool can_use(kiln_transport *transport, MPI_Comm comm)
{
    int has_started = 0;
    int has_ended = 0;
    int is_inter = 0;
    MPI_Initialized(&has_started);
    MPI_Finalized(&has_ended);
    if (!has_started || has_ended)
        return kiln_fail(&transport->trouble, CLKILN_ERROR_INPUT,
                         "MPI is not running; build between MPI_Init() and MPI_Finalize()");
    if (comm == MPI_COMM_NULL)
        return kiln_fail(&transport->trouble, CLKILN_ERROR_INPUT,
                         "the communicator is MPI_COMM_NULL");
    return CALL(transport, MPI_Comm_test_inter, comm, &is_inter) &&
           (!is_inter ||
            kiln_fail(&transport->trouble, CLKILN_ERROR_INPUT,
                      "the communicator is an intercommunicator; use MPI_Intercomm_merge()"));
}

static void open_transport(mpi_transport *own, MPI_Comm comm)
{
    kiln_transport *transport = &own->base;
    MPI_Comm made = MPI_COMM_NULL;
    if (can_use(transport, comm) && CALL(transport, MPI_Comm_rank, comm, &transport->rank) &&
        CALL(transport, MPI_Comm_size, comm, &transport->size) &&
        CALL(transport, MPI_Comm_dup, comm, &made))
        own->all = own->group = made;
    transport->rank_in_group = transport->rank;
}

static void *build(clkiln *kiln, MPI_Comm comm, const clkiln_target *target,
                   const clkiln_request *request, clkiln_report **report)
{
    mpi_transport own = {.base = {.size = 1,
                                  .move = move,
                                  .gather = gather,
                                  .scatter = scatter,
                                  .split = split,
                                  .least = least},
                         .all = MPI_COMM_NULL,
                         .group = MPI_COMM_NULL};
    open_transport(&own, comm);
    void *program = clkiln_private_collective_1(&own.base, kiln, target, request, report);
    if (own.group != own.all && own.group != MPI_COMM_NULL)
        MPI_Comm_free(&own.group);
    if (own.all != MPI_COMM_NULL)
        MPI_Comm_free(&own.all);
    return program;
}

cl_program clkiln_mpi_build(clkiln *kiln, MPI_Comm comm, cl_context context, cl_device_id device,
                            const clkiln_request *request, clkiln_report **report)
{
    const clkiln_target target = clkiln_opencl_target(context, device);
    return build(kiln, comm, device ? &target : NULL, request, report);
}

clkiln_cuda_module clkiln_mpi_cuda_build(clkiln *kiln, MPI_Comm comm, clkiln_cuda_context context,
                                         const clkiln_request *request, clkiln_report **report)
{
    const clkiln_target target = clkiln_cuda_target(context);
    return build(kiln, comm, &target, request, report);
}
