/* What a host and a worker say to each other. Each message follows its length.
 *
 *   host: OPEN   worker: RESULT, with an error if it cannot open the device
 *   host: TASK   worker: RESULT   (repeated)
 *
 * At any time the worker's supervisor may say DIED. */
#ifndef KILN_PROTOCOL_H
#define KILN_PROTOCOL_H

#include "os/process.h"
#include "task/task.h"

#include <clkiln/device.h>

/* Both ends must be the same release. */
#define KILN_PROTOCOL "clkiln " KILN_VERSION " protocol 3"

typedef enum kiln_message_kind {
    KILN_MESSAGE_OPEN,
    KILN_MESSAGE_TASK,
    KILN_MESSAGE_RESULT,
    KILN_MESSAGE_DIED,
    KILN_MESSAGE_KIND_COUNT
} kiln_message_kind;

/* Each kind uses the members that are marked with it, and sends the others empty. */
typedef struct kiln_message {
    kiln_message_kind kind;
    clkiln_backend backend; /* OPEN */
    kiln_bytes address;     /* OPEN */
    kiln_strings identity;  /* OPEN */
    bool is_idle;           /* OPEN: run only when nothing else wants the CPU */
    kiln_task task;         /* TASK */
    clkiln_error error;     /* RESULT, DIED */
    kiln_artifact artifact; /* RESULT; for DIED its log is what the compiler last printed */
} kiln_message;

kiln_bytes kiln_message_encode(kiln_arena *arena, const kiln_message *message);
/* The message points into `encoded`. */
bool kiln_message_decode(kiln_arena *arena, kiln_bytes encoded, kiln_message *message);

/* These fail when the other end is gone, on a malformed message, on an interrupt, or without
 * memory. */
bool kiln_message_send(kiln_descriptor channel, const kiln_message *message,
                       kiln_interrupt interrupt, kiln_arena *arena);
bool kiln_message_receive(kiln_descriptor channel, kiln_message *message, kiln_interrupt interrupt,
                          kiln_arena *arena);

#endif
