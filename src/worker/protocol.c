#include "worker/protocol.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>

static const uint64_t largest_message = UINT64_C(1) << 31;

kiln_bytes kiln_message_encode(kiln_arena *arena, const kiln_message *message)
{
    kiln_text out = {.arena = arena};
    kiln_put_string(&out, KILN_PROTOCOL);
    kiln_put_number(&out, message->kind);
    if (message->kind == KILN_MESSAGE_OPEN) {
        kiln_put_number(&out, message->backend);
        kiln_put_bytes(&out, message->address);
        kiln_put_strings(&out, &message->identity);
        kiln_put_number(&out, message->is_idle);
    } else if (message->kind == KILN_MESSAGE_COMPILE) {
        kiln_put_number(&out, message->depth);
        kiln_put_unit(&out, &message->unit);
    } else if (message->kind == KILN_MESSAGE_LOAD) {
        kiln_put_strings(&out, &message->unit.options);
        kiln_put_product(&out, &message->product);
    } else if (message->kind == KILN_MESSAGE_PROBE) {
        kiln_put_strings(&out, &message->unit.options);
    } else {
        kiln_put_number(&out, (unsigned)message->warp_size);
        kiln_put_error(&out, &message->error);
        kiln_put_product(&out, &message->product);
    }
    return kiln_text_bytes(&out);
}

bool kiln_message_decode(kiln_arena *arena, kiln_bytes encoded, kiln_message *message)
{
    kiln_reader in = {.rest = encoded};
    if (strcmp(kiln_get_string(&in), KILN_PROTOCOL) != 0)
        return false;
    *message =
        (kiln_message){.kind = (kiln_message_kind)kiln_get_below(&in, KILN_MESSAGE_KIND_COUNT)};
    if (message->kind == KILN_MESSAGE_OPEN) {
        message->backend = (clkiln_backend)kiln_get_below(&in, CLKILN_BACKEND_CUDA + 1);
        message->address = kiln_get_bytes(&in);
        message->identity = kiln_get_strings(&in, arena);
        message->is_idle = kiln_get_below(&in, 2);
    } else if (message->kind == KILN_MESSAGE_COMPILE) {
        message->depth = (kiln_depth)kiln_get_below(&in, KILN_DEPTH_FINAL + 1);
        message->unit = kiln_get_unit(&in, arena);
    } else if (message->kind == KILN_MESSAGE_LOAD) {
        message->unit.options = kiln_get_strings(&in, arena);
        message->product = kiln_get_product(&in, arena);
    } else if (message->kind == KILN_MESSAGE_PROBE) {
        message->unit.options = kiln_get_strings(&in, arena);
    } else {
        message->warp_size = kiln_get_below(&in, INT_MAX);
        kiln_get_error(&in, &message->error);
        message->product = kiln_get_product(&in, arena);
    }
    return !in.failed && !in.rest.size && !arena->failed;
}

bool kiln_identities_equal(const kiln_strings *first, const kiln_strings *second)
{
    bool is_same = first->count == second->count;
    for (size_t i = 0; is_same && i < first->count; i++)
        is_same = strcmp(first->items[i], second->items[i]) == 0;
    return is_same;
}

/* Sends `out` or, when that is NULL, receives into `in`. */
static bool transfer(int socket, const char *out, char *in, size_t size, kiln_patience patience)
{
    enum { WAIT_MILLISECONDS = 20 };
    for (size_t done = 0; done < size;) {
        const ssize_t moved =
            out ? send(socket, out + done, size - done, MSG_NOSIGNAL | MSG_DONTWAIT)
                : recv(socket, in + done, size - done, MSG_DONTWAIT);
        if (moved > 0) {
            done += (size_t)moved;
            continue;
        }
        if (moved == 0 || (errno != EAGAIN && errno != EINTR) ||
            (patience.is_over && patience.is_over(patience.user)))
            return false;
        poll(&(struct pollfd){.fd = socket, .events = out ? POLLOUT : POLLIN}, 1,
             patience.is_over ? WAIT_MILLISECONDS : -1);
    }
    return true;
}

bool kiln_message_send(int socket, const kiln_message *message, kiln_patience patience,
                       kiln_arena *arena)
{
    kiln_arena scratch = {0};
    const kiln_bytes encoded = kiln_message_encode(&scratch, message);
    const uint64_t size = encoded.size;
    const bool ok = !scratch.failed &&
                    transfer(socket, (const char *)&size, NULL, sizeof size, patience) &&
                    transfer(socket, encoded.data, NULL, encoded.size, patience);
    arena->failed |= scratch.failed;
    kiln_arena_free(&scratch);
    return ok;
}

bool kiln_message_receive(int socket, kiln_message *message, kiln_patience patience,
                          kiln_arena *arena)
{
    uint64_t size = 0;
    if (!transfer(socket, NULL, (char *)&size, sizeof size, patience) || size > largest_message)
        return false;
    char *encoded = kiln_alloc(arena, size);
    return encoded && transfer(socket, NULL, encoded, size, patience) &&
           kiln_message_decode(arena, (kiln_bytes){encoded, size}, message);
}
