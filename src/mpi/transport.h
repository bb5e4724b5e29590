/* Between libclkiln and libclkiln-mpi, and not for applications. The collective build is all in
 * libclkiln, and moves its bytes through these calls, so that libclkiln needs no MPI. */
#ifndef KILN_TRANSPORT_H
#define KILN_TRANSPORT_H

#include <clkiln/report.h>

enum { KILN_ROOT_RANK = 0, KILN_NO_GROUP = -1, KILN_LARGEST_PIECE = 64 * 1024 };

/* A move carries at most KILN_LARGEST_PIECE bytes, and both ends know how many. */
typedef enum kiln_move {
    KILN_SEND,
    KILN_RECEIVE,
    KILN_BROADCAST /* within this rank's group; the peer is the sender's rank in it */
} kiln_move;

/* Each call is made on the caller's thread. Once one has failed, `trouble` says why, and the rest
 * do nothing. */
typedef struct kiln_transport kiln_transport;
struct kiln_transport {
    int rank;
    int size;
    int rank_in_group; /* all ranks are one group until split() */
    clkiln_error trouble;

    void (*move)(kiln_transport *transport, kiln_move move, int peer, void *data, int size);
    /* To and from the root rank, `size` bytes for each rank. */
    void (*gather)(kiln_transport *transport, const void *own, void *all, int size);
    void (*scatter)(kiln_transport *transport, const void *all, void *own, int size);
    /* Ranks keep their order within a group. */
    void (*split)(kiln_transport *transport, int group);
    /* The least value in the group. */
    int (*least)(kiln_transport *transport, int value);
};

/* Returns the cl_program or CUmodule, or NULL. A NULL `target` is a rank with no device.
 * The number in the name changes whenever anything in this file does. */
CLKILN_API void *clkiln_private_collective_1(kiln_transport *transport, clkiln *kiln,
                                             const clkiln_target *target,
                                             const clkiln_request *request, clkiln_report **report);

#endif
