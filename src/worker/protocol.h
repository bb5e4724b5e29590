/* What a host and a worker say to each other. On the socket, each message follows its length.
 *
 *   host: OPEN                     worker: READY, or REFUSED
 *   host: COMPILE, LOAD or PROBE   worker: RESULT   (repeated)
 *
 * At any time the worker's supervisor may say DIED. */
#ifndef KILN_PROTOCOL_H
#define KILN_PROTOCOL_H

#include "backend/backend.h"

/* Both ends must be the same release. */
#define KILN_PROTOCOL "clkiln " KILN_VERSION " protocol 1"
enum { KILN_WORKER_SOCKET = 3 };

typedef enum kiln_message_kind {
    KILN_MESSAGE_OPEN,
    KILN_MESSAGE_COMPILE,
    KILN_MESSAGE_LOAD,
    KILN_MESSAGE_PROBE,
    KILN_MESSAGE_READY,
    KILN_MESSAGE_REFUSED,
    KILN_MESSAGE_RESULT,
    KILN_MESSAGE_DIED,
    KILN_MESSAGE_KIND_COUNT
} kiln_message_kind;

/* Each kind uses the members that are marked with it. */
typedef struct kiln_message {
    kiln_message_kind kind;
    clkiln_backend backend; /* OPEN */
    kiln_bytes address;     /* OPEN */
    kiln_strings identity;  /* OPEN */
    bool is_idle;           /* OPEN: run only when nothing else wants the CPU */
    kiln_unit unit;         /* COMPILE; LOAD and PROBE have only its options */
    kiln_depth depth;       /* COMPILE */
    clkiln_error error;     /* REFUSED, RESULT, DIED */
    kiln_product product;   /* LOAD, RESULT; DIED has the compiler's last words as its log */
    int warp_size;          /* RESULT */
} kiln_message;

kiln_bytes kiln_message_encode(kiln_arena *arena, const kiln_message *message);
/* The message points into `encoded`. */
bool kiln_message_decode(kiln_arena *arena, kiln_bytes encoded, kiln_message *message);

/* Whether two devices are alike, so that what is compiled for one serves the other. */
bool kiln_identities_equal(const kiln_strings *first, const kiln_strings *second);

/* Asked between short waits on the socket; true ends the wait. */
typedef struct kiln_patience {
    bool (*is_over)(void *user);
    void *user;
} kiln_patience;

/* False when the other end is gone or makes no sense, or patience or memory ends. A patience of
 * all zeros never ends. */
bool kiln_message_send(int socket, const kiln_message *message, kiln_patience patience,
                       kiln_arena *arena);
bool kiln_message_receive(int socket, kiln_message *message, kiln_patience patience,
                          kiln_arena *arena);

#endif
