#include "build/collective/post.h"

#include <limits.h>
#include <string.h>

kiln_text kiln_letter_start(kiln_arena *arena)
{
    kiln_text body = {.arena = arena};
    kiln_put_string(&body, KILN_VERSION);
    return body;
}

kiln_letter kiln_letter_seal(const kiln_ferry *ferry, kiln_letter_kind kind, const kiln_text *body)
{
    if (body->arena->failed || body->size > INT_MAX)
        return (kiln_letter){.kind = kind,
                             .loss = body->arena->failed ? CLKILN_ERROR_MEMORY : CLKILN_ERROR_LIMIT,
                             .lost_on = ferry->rank};
    return (kiln_letter){.kind = kind, .body = kiln_text_bytes(body)};
}

static const char *explain_loss(clkiln_status loss)
{
    return loss == CLKILN_ERROR_MEMORY  ? "ran out of memory"
           : loss == CLKILN_ERROR_LIMIT ? "has a message of 2 GiB or more; split the program"
                                        : "cannot reach the other ranks";
}

bool kiln_letter_open(const kiln_letter *letter, kiln_reader *in, clkiln_error *error)
{
    if (letter->loss != CLKILN_OK)
        return kiln_fail(error, letter->loss, "rank %d %s", letter->lost_on,
                         explain_loss(letter->loss));
    *in = (kiln_reader){.rest = letter->body};
    const char *release = kiln_get_string(in);
    return strcmp(release, KILN_VERSION) == 0 ||
           kiln_fail(error, CLKILN_ERROR_INPUT,
                     "the ranks run clkiln %s and " KILN_VERSION "; give all the same release",
                     release);
}

bool kiln_letter_close(const kiln_reader *in, const kiln_arena *arena, clkiln_error *error)
{
    return kiln_arena_ok(arena, error) &&
           ((!in->failed && !in->rest.size) ||
            kiln_fail(error, CLKILN_ERROR_SYSTEM, "a message between the ranks makes no sense"));
}

typedef struct envelope {
    int32_t kind;
    int32_t loss;
    int32_t lost_on;
    int32_t size;
} envelope;

/* In pieces, so that a rank with no memory for the body can drop it from the stack. */
static void move_body(kiln_ferry *ferry, kiln_move move, int peer, char *body, int size)
{
    char dropped[KILN_LARGEST_PIECE];
    for (int done = 0, piece = 0; done < size; done += piece) {
        piece = size - done < KILN_LARGEST_PIECE ? size - done : KILN_LARGEST_PIECE;
        ferry->move(ferry, move, peer, body ? body + done : dropped, piece);
    }
}

static void put(kiln_ferry *ferry, kiln_move move, int peer, const kiln_letter *letter)
{
    envelope outside = {(int32_t)letter->kind, (int32_t)letter->loss, letter->lost_on,
                        (int32_t)letter->body.size};
    ferry->move(ferry, move, peer, &outside, sizeof outside);
    move_body(ferry, move, peer, (char *)letter->body.data, outside.size);
}

static kiln_letter take(kiln_ferry *ferry, kiln_move move, int peer, kiln_arena *arena)
{
    envelope outside = {0};
    ferry->move(ferry, move, peer, &outside, sizeof outside);
    char *body = outside.size > 0 ? kiln_alloc(arena, (size_t)outside.size) : NULL;
    move_body(ferry, move, peer, body, outside.size);
    const kiln_letter_kind kind = (kiln_letter_kind)outside.kind;
    /* As a farewell, it ends the reader's side of a talk. */
    if (ferry->trouble.status != CLKILN_OK)
        return (kiln_letter){KILN_LETTER_FAREWELL, CLKILN_ERROR_SYSTEM, ferry->rank, {0}};
    if (outside.size && !body)
        return (kiln_letter){kind, CLKILN_ERROR_MEMORY, ferry->rank, {0}};
    return (kiln_letter){
        kind, (clkiln_status)outside.loss, outside.lost_on, {body, (size_t)outside.size}};
}

void kiln_post_send(kiln_ferry *ferry, int rank, const kiln_letter *letter)
{
    put(ferry, KILN_SEND, rank, letter);
}

kiln_letter kiln_post_receive(kiln_ferry *ferry, int rank, kiln_arena *arena)
{
    return take(ferry, KILN_RECEIVE, rank, arena);
}

void kiln_post_share(kiln_ferry *ferry, kiln_letter *letter, kiln_arena *arena)
{
    if (ferry->rank_in_group == 0)
        put(ferry, KILN_BROADCAST, 0, letter);
    else
        *letter = take(ferry, KILN_BROADCAST, 0, arena);
}

void kiln_put_optional(kiln_text *out, const char *text)
{
    kiln_put_number(out, text != NULL);
    if (text)
        kiln_put_string(out, text);
}

const char *kiln_get_optional(kiln_reader *in)
{
    return kiln_get_below(in, 2) ? kiln_get_string(in) : NULL;
}

void kiln_put_file(kiln_text *out, clkiln_file file)
{
    kiln_put_string(out, file.name);
    kiln_put_optional(out, file.same_as);
    kiln_put_number(out, file.text != NULL);
    if (file.text)
        kiln_put_bytes(out, (kiln_bytes){file.text, file.length});
}

clkiln_file kiln_get_file(kiln_reader *in)
{
    clkiln_file file = {.name = kiln_get_string(in)};
    file.same_as = kiln_get_optional(in);
    const kiln_bytes text = kiln_get_below(in, 2) ? kiln_get_bytes(in) : (kiln_bytes){0};
    file.text = text.data;
    file.length = text.size;
    return file;
}
