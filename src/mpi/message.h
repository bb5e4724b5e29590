/* Messages of any length between ranks. No side ever falls out of step: a message that cannot be
 * written still travels, as the reason why, and one that finds no memory is still received. */
#ifndef KILN_MPI_MESSAGE_H
#define KILN_MPI_MESSAGE_H

#include "base/wire.h"
#include "mpi/transport.h"

/* A group's leader sends a REQUEST, and then answers the root rank until it says DONE.
 *
 *   TASK      REPLY: an error and the artifact
 *   OUTCOME   DONE, or a REPLY with the driver's reason for not loading a cached binary */
typedef enum kiln_mpi_message_kind {
    KILN_MPI_REQUEST,
    KILN_MPI_TASK,
    KILN_MPI_OUTCOME,
    KILN_MPI_REPLY,
    KILN_MPI_DONE
} kiln_mpi_message_kind;

typedef struct kiln_mpi_message {
    kiln_mpi_message_kind kind;
    clkiln_status loss; /* why it has no body: CLKILN_ERROR_MEMORY, _LIMIT or _SYSTEM */
    int lost_on;        /* that rank */
    kiln_bytes body;
} kiln_mpi_message;

kiln_text kiln_mpi_begin_body(kiln_arena *arena);
kiln_mpi_message kiln_mpi_message_of(const kiln_transport *transport, kiln_mpi_message_kind kind,
                                     const kiln_text *body);
/* Fails if the message was lost, or comes from another release. */
bool kiln_mpi_begin_reading(const kiln_mpi_message *message, kiln_reader *in, clkiln_error *error);
/* Whether what was read into `arena` can be used. */
bool kiln_mpi_end_reading(const kiln_reader *in, const kiln_arena *arena, clkiln_error *error);

void kiln_mpi_send(kiln_transport *transport, int rank, const kiln_mpi_message *message);
kiln_mpi_message kiln_mpi_receive(kiln_transport *transport, int rank, kiln_arena *arena);
/* From the group's leader to the rest, whose `message` is replaced. */
void kiln_mpi_broadcast(kiln_transport *transport, kiln_mpi_message *message, kiln_arena *arena);

void kiln_put_file(kiln_text *out, clkiln_file file);
clkiln_file kiln_get_file(kiln_reader *in);

#endif
