/* Messages of any length between ranks. Sends and receives always pair up: if a message cannot
 * be written, the reason is sent instead, and a rank with no memory for one still receives it. */
#ifndef KILN_MPI_MESSAGE_H
#define KILN_MPI_MESSAGE_H

#include "mpi/transport.h"
#include "pipeline/job.h"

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

/* The two ends of a send, or of a broadcast in a group. `peer` is as for the transport's move(). */
void kiln_mpi_put(kiln_transport *transport, kiln_move move, int peer,
                  const kiln_mpi_message *message);
kiln_mpi_message kiln_mpi_take(kiln_transport *transport, kiln_move move, int peer,
                               kiln_arena *arena);

/* A request holds a client's recipe. Ranks that want the same program must write equal bytes. What
 * is read points into the input. */
void kiln_put_request(kiln_text *out, const kiln_job *job);
void kiln_get_request(kiln_reader *in, kiln_job *job);

/* An outcome holds all that the root rank knows of a job and its clients do not. The report is
 * copied; the artifact and the task point into the input. */
void kiln_put_outcome(kiln_text *out, kiln_job *job);
void kiln_get_outcome(kiln_reader *in, kiln_job *job);

#endif
