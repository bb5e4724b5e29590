#include "mpi/message.h"

#include <limits.h>
#include <string.h>

kiln_text kiln_mpi_begin_body(kiln_arena *arena)
{
    kiln_text body = {.arena = arena};
    kiln_put_string(&body, KILN_VERSION);
    return body;
}

kiln_mpi_message kiln_mpi_message_of(const kiln_transport *transport, kiln_mpi_message_kind kind,
                                     const kiln_text *body)
{
    if (body->arena->failed || body->size > INT_MAX)
        return (kiln_mpi_message){.kind = kind,
                                  .loss = body->arena->failed ? CLKILN_ERROR_MEMORY
                                                              : CLKILN_ERROR_LIMIT,
                                  .lost_on = transport->rank};
    return (kiln_mpi_message){.kind = kind, .body = kiln_text_bytes(body)};
}

static const char *explain_loss(clkiln_status loss)
{
    return loss == CLKILN_ERROR_MEMORY  ? "ran out of memory"
           : loss == CLKILN_ERROR_LIMIT ? "has a message of 2 GiB or more; split the program"
                                        : "cannot reach the other ranks";
}

bool kiln_mpi_begin_reading(const kiln_mpi_message *message, kiln_reader *in, clkiln_error *error)
{
    if (message->loss != CLKILN_OK)
        return kiln_fail(error, message->loss, "rank %d %s", message->lost_on,
                         explain_loss(message->loss));
    *in = (kiln_reader){.rest = message->body};
    const char *release = kiln_get_string(in);
    return strcmp(release, KILN_VERSION) == 0 ||
           kiln_fail(error, CLKILN_ERROR_INPUT,
                     "the ranks run clkiln %s and " KILN_VERSION "; give all the same release",
                     release);
}

bool kiln_mpi_end_reading(const kiln_reader *in, const kiln_arena *arena, clkiln_error *error)
{
    return kiln_arena_ok(arena, error) &&
           ((!in->failed && !in->rest.size) ||
            kiln_fail(error, CLKILN_ERROR_SYSTEM, "a message between the ranks is malformed"));
}

typedef struct envelope {
    int32_t kind;
    int32_t loss;
    int32_t lost_on;
    int32_t size;
} envelope;

/* In pieces, so that a rank with no memory for the body can still receive it. */
static void move_body(kiln_transport *transport, kiln_move move, int peer, char *body, int size)
{
    static char dropped[KILN_LARGEST_PIECE];
    for (int done = 0, piece = 0; done < size; done += piece) {
        piece = KILN_MIN(size - done, KILN_LARGEST_PIECE);
        transport->move(transport, move, peer, body ? body + done : dropped, piece);
    }
}

void kiln_mpi_put(kiln_transport *transport, kiln_move move, int peer,
                  const kiln_mpi_message *message)
{
    envelope outside = {(int32_t)message->kind, (int32_t)message->loss, message->lost_on,
                        (int32_t)message->body.size};
    transport->move(transport, move, peer, &outside, sizeof outside);
    move_body(transport, move, peer, (char *)message->body.data, outside.size);
}

kiln_mpi_message kiln_mpi_take(kiln_transport *transport, kiln_move move, int peer,
                               kiln_arena *arena)
{
    envelope outside = {0};
    transport->move(transport, move, peer, &outside, sizeof outside);
    char *body = outside.size > 0 ? kiln_alloc(arena, (size_t)outside.size) : NULL;
    move_body(transport, move, peer, body, outside.size);
    const kiln_mpi_message_kind kind = (kiln_mpi_message_kind)outside.kind;
    /* The kind is DONE, so that the root rank stops serving this group. */
    if (transport->trouble.status != CLKILN_OK)
        return (kiln_mpi_message){KILN_MPI_DONE, CLKILN_ERROR_SYSTEM, transport->rank, {0}};
    if (outside.size && !body)
        return (kiln_mpi_message){kind, CLKILN_ERROR_MEMORY, transport->rank, {0}};
    return (kiln_mpi_message){
        kind, (clkiln_status)outside.loss, outside.lost_on, {body, (size_t)outside.size}};
}
