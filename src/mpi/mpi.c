/* The functions of <clkiln/mpi.h>, and the ferry that they give libclkiln. */
#include <clkiln/mpi.h>

#include "build/collective/ferry.h"

#include <time.h>

typedef struct mpi_ferry {
    kiln_ferry base;
    MPI_Comm all;
    MPI_Comm group; /* `all` until it is split */
} mpi_ferry;

static bool is_sound(const kiln_ferry *ferry)
{
    return ferry->trouble.status == CLKILN_OK;
}

static bool refuse(kiln_ferry *ferry, const char *message)
{
    ferry->trouble.status = CLKILN_ERROR_INPUT;
    snprintf(ferry->trouble.message, sizeof ferry->trouble.message, "%s", message);
    return false;
}

/* A code comes back only if the caller's error handler returns. */
static bool check(kiln_ferry *ferry, const char *call, int code)
{
    if (code == MPI_SUCCESS)
        return true;
    char text[MPI_MAX_ERROR_STRING] = "";
    int length = 0;
    MPI_Error_string(code, text, &length);
    ferry->trouble = (clkiln_error){.status = CLKILN_ERROR_SYSTEM, .driver_code = code};
    snprintf(ferry->trouble.message, sizeof ferry->trouble.message, "%s failed: %s", call, text);
    return false;
}

#define CALL(ferry, function, ...)                                                                 \
    (is_sound(ferry) && check((ferry), #function, function(__VA_ARGS__)))

/* MPI's own waits spin, which takes the CPU from a rank that compiles on the same node. This one
 * spins only through a short wait. */
static void await(kiln_ferry *ferry, MPI_Request *request)
{
    const double spin_seconds = 0.01;
    const struct timespec nap = {.tv_nsec = 500 * 1000};
    const double start = MPI_Wtime();
    int is_done = 0;
    while (CALL(ferry, MPI_Test, request, &is_done, MPI_STATUS_IGNORE) && !is_done)
        if (MPI_Wtime() - start > spin_seconds)
            nanosleep(&nap, NULL);
}

/* NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): it does not know that MPI_Test completes. */
static void move(kiln_ferry *ferry, kiln_move kind, int peer, void *data, int size)
{
    enum { TAG = 0 };
    const mpi_ferry *own = (mpi_ferry *)ferry;
    MPI_Request request = MPI_REQUEST_NULL;
    if (kind == KILN_SEND
            ? CALL(ferry, MPI_Isend, data, size, MPI_BYTE, peer, TAG, own->all, &request)
        : kind == KILN_RECEIVE
            ? CALL(ferry, MPI_Irecv, data, size, MPI_BYTE, peer, TAG, own->all, &request)
            : CALL(ferry, MPI_Ibcast, data, size, MPI_BYTE, peer, own->group, &request))
        await(ferry, &request);
}

static int least(kiln_ferry *ferry, int value)
{
    int result = value;
    MPI_Request request = MPI_REQUEST_NULL;
    if (CALL(ferry, MPI_Iallreduce, &value, &result, 1, MPI_INT, MPI_MIN,
             ((mpi_ferry *)ferry)->group, &request))
        await(ferry, &request);
    return result;
}
/* NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker) */

static void gather(kiln_ferry *ferry, const void *own, void *all, int size)
{
    (void)CALL(ferry, MPI_Gather, own, size, MPI_BYTE, all, size, MPI_BYTE, KILN_READER,
               ((mpi_ferry *)ferry)->all);
}

static void scatter(kiln_ferry *ferry, const void *all, void *own, int size)
{
    (void)CALL(ferry, MPI_Scatter, all, size, MPI_BYTE, own, size, MPI_BYTE, KILN_READER,
               ((mpi_ferry *)ferry)->all);
}

static void split(kiln_ferry *ferry, int group)
{
    mpi_ferry *own = (mpi_ferry *)ferry;
    MPI_Comm made = MPI_COMM_NULL;
    if (!CALL(ferry, MPI_Comm_split, own->all, group == KILN_NO_GROUP ? MPI_UNDEFINED : group,
              ferry->rank, &made))
        return;
    own->group = made;
    if (made != MPI_COMM_NULL)
        (void)CALL(ferry, MPI_Comm_rank, made, &ferry->rank_in_group);
}

static bool can_use(kiln_ferry *ferry, MPI_Comm comm)
{
    int has_started = 0;
    int has_ended = 0;
    int is_inter = 0;
    MPI_Initialized(&has_started);
    MPI_Finalized(&has_ended);
    if (!has_started || has_ended)
        return refuse(ferry, "MPI is not running; build between MPI_Init() and MPI_Finalize()");
    if (comm == MPI_COMM_NULL)
        return refuse(ferry, "the communicator is MPI_COMM_NULL");
    return CALL(ferry, MPI_Comm_test_inter, comm, &is_inter) &&
           (!is_inter ||
            refuse(ferry, "the communicator is an intercommunicator; use MPI_Intercomm_merge()"));
}

static void open_ferry(mpi_ferry *own, MPI_Comm comm)
{
    kiln_ferry *ferry = &own->base;
    MPI_Comm made = MPI_COMM_NULL;
    if (can_use(ferry, comm) && CALL(ferry, MPI_Comm_rank, comm, &ferry->rank) &&
        CALL(ferry, MPI_Comm_size, comm, &ferry->size) && CALL(ferry, MPI_Comm_dup, comm, &made))
        own->all = own->group = made;
    ferry->rank_in_group = ferry->rank;
}

static void *build(clkiln *kiln, MPI_Comm comm, const clkiln_target *target,
                   const clkiln_request *request, clkiln_report **report)
{
    mpi_ferry own = {.base = {.size = 1,
                              .move = move,
                              .gather = gather,
                              .scatter = scatter,
                              .split = split,
                              .least = least},
                     .all = MPI_COMM_NULL,
                     .group = MPI_COMM_NULL};
    open_ferry(&own, comm);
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
