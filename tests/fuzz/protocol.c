/* The input is a message, from after the protocol's name. */
#include "fuzz/fuzz.h"

#include "executor/protocol.h"

#include <sys/socket.h>
#include <unistd.h>

static void check_on_socket(kiln_arena *arena, kiln_bytes encoded, size_t missing, bool is_valid)
{
    int ends[2];
    const uint64_t size = encoded.size + missing;
    REQUIRE(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0);
    REQUIRE(write(ends[0], &size, sizeof size) == sizeof size);
    REQUIRE(write(ends[0], encoded.data, encoded.size) == (ssize_t)encoded.size);
    close(ends[0]);
    kiln_message message;
    REQUIRE(kiln_message_receive(ends[1], &message, (kiln_interrupt){0}, arena) ==
            (is_valid && !missing));
    close(ends[1]);
}

void fuzz_protocol(kiln_arena *arena, kiln_bytes input)
{
    kiln_message message;
    kiln_message_decode(arena, input, &message);

    kiln_text text = {.arena = arena};
    kiln_put_string(&text, KILN_PROTOCOL);
    kiln_text_append(&text, input.data, input.size);
    const kiln_bytes encoded = kiln_copy_bytes(arena, kiln_text_bytes(&text));
    const bool is_valid = kiln_message_decode(arena, encoded, &message);
    if (kiln_hash_index(input) % 16 == 0)
        check_on_socket(arena, encoded, input.size % 2, is_valid);
    if (!is_valid)
        return;
    const kiln_bytes tidy = kiln_message_encode(arena, &message);
    REQUIRE(tidy.size <= encoded.size && kiln_message_decode(arena, tidy, &message));
    REQUIRE(same_bytes(kiln_message_encode(arena, &message), tidy));
    REQUIRE(!kiln_message_decode(arena, (kiln_bytes){tidy.data, tidy.size - 1}, &message));
}
