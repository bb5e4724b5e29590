/* Letters of any length between ranks. No side ever falls out of step: a letter that cannot be
 * written still travels, as the reason why, and one that finds no memory is still received. */
#ifndef KILN_POST_H
#define KILN_POST_H

#include "base/wire.h"
#include "build/collective/ferry.h"

/* A leader sends a REQUEST, and then answers each of the reader's orders, until it says FAREWELL.
 *
 *   PROBE     REPLY: an error and the warp size
 *   COMPILE   REPLY: an error, the options and the product
 *   OUTCOME   FAREWELL, or a REPLY with the driver's reason for refusing a cached binary */
typedef enum kiln_letter_kind {
    KILN_LETTER_REQUEST,
    KILN_LETTER_PROBE,
    KILN_LETTER_COMPILE,
    KILN_LETTER_OUTCOME,
    KILN_LETTER_REPLY,
    KILN_LETTER_FAREWELL
} kiln_letter_kind;

typedef struct kiln_letter {
    kiln_letter_kind kind;
    clkiln_status loss; /* why it has no body: CLKILN_ERROR_MEMORY, _LIMIT or _SYSTEM */
    int lost_on;        /* that rank */
    kiln_bytes body;
} kiln_letter;

kiln_text kiln_letter_start(kiln_arena *arena);
kiln_letter kiln_letter_seal(const kiln_ferry *ferry, kiln_letter_kind kind, const kiln_text *body);
/* False if it was lost, or comes from another release. */
bool kiln_letter_open(const kiln_letter *letter, kiln_reader *in, clkiln_error *error);
/* Whether what was read into `arena` can be used. */
bool kiln_letter_close(const kiln_reader *in, const kiln_arena *arena, clkiln_error *error);

void kiln_post_send(kiln_ferry *ferry, int rank, const kiln_letter *letter);
kiln_letter kiln_post_receive(kiln_ferry *ferry, int rank, kiln_arena *arena);
/* From the group's leader to the rest, whose `letter` is replaced. */
void kiln_post_share(kiln_ferry *ferry, kiln_letter *letter, kiln_arena *arena);

/* Text that may be NULL. */
void kiln_put_optional(kiln_text *out, const char *text);
const char *kiln_get_optional(kiln_reader *in);
void kiln_put_file(kiln_text *out, clkiln_file file);
clkiln_file kiln_get_file(kiln_reader *in);

#endif
