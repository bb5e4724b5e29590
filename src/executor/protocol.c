#include "executor/protocol.h"

#include <string.h>

static const uint64_t largest_message = UINT64_C(1) << 31;

kiln_bytes kiln_message_encode(kiln_arena *arena, const kiln_message *message)
{
    kiln_text out = {.arena = arena};
    kiln_put_string(&out, KILN_PROTOCOL);
    kiln_put_number(&out, message->kind);
    kiln_put_number(&out, message->backend);
    kiln_put_bytes(&out, message->address);
    kiln_put_strings(&out, &message->identity);
    kiln_put_number(&out, message->is_idle);
    kiln_put_task(&out, &message->task);
    kiln_put_error(&out, &message->error);
    kiln_put_artifact(&out, &message->artifact);
    return kiln_text_bytes(&out);
}

bool kiln_message_decode(kiln_arena *arena, kiln_bytes encoded, kiln_message *message)
{
    kiln_reader in = {.rest = encoded};
    if (strcmp(kiln_get_string(&in), KILN_PROTOCOL) != 0)
        return false;
    message->kind = (kiln_message_kind)kiln_get_below(&in, KILN_MESSAGE_KIND_COUNT);
    message->backend = (clkiln_backend)kiln_get_below(&in, CLKILN_BACKEND_CUDA + 1);
    message->address = kiln_get_bytes(&in);
    message->identity = kiln_get_strings(&in, arena);
    message->is_idle = kiln_get_below(&in, 2);
    message->task = kiln_get_task(&in, arena);
    kiln_get_error(&in, &message->error);
    message->artifact = kiln_get_artifact(&in, arena);
    return !in.failed && !in.rest.size && !arena->failed;
}

bool kiln_message_send(kiln_descriptor channel, const kiln_message *message,
                       kiln_interrupt interrupt, kiln_arena *arena)
{
    kiln_arena scratch = {0};
    const kiln_bytes encoded = kiln_message_encode(&scratch, message);
    const uint64_t size = encoded.size;
    const bool ok = !scratch.failed && kiln_channel_send(channel, &size, sizeof size, interrupt) &&
                    kiln_channel_send(channel, encoded.data, encoded.size, interrupt);
    arena->failed |= scratch.failed;
    kiln_arena_free(&scratch);
    return ok;
}

bool kiln_message_receive(kiln_descriptor channel, kiln_message *message, kiln_interrupt interrupt,
                          kiln_arena *arena)
{
    uint64_t size = 0;
    if (!kiln_channel_receive(channel, &size, sizeof size, interrupt) || size > largest_message)
        return false;
    char *encoded = kiln_alloc(arena, size);
    return encoded && kiln_channel_receive(channel, encoded, size, interrupt) &&
           kiln_message_decode(arena, (kiln_bytes){encoded, size}, message);
}
