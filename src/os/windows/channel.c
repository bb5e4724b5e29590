#include "os/windows/channel.h"

#include "os/machine.h"
#include "os/process.h"
#include "os/windows/spawn.h"

#include <inttypes.h>
#include <stdio.h>

enum { PIPE_ROOM = 256 << 10 };

/* Only a named pipe allows a wait that can be interrupted. It has one instance, so if another
 * process gets to it first, we fail to connect. */
bool kiln_channel_pair(HANDLE ends[2])
{
    const kiln_seed seed = kiln_unique_seed();
    char name[96];
    snprintf(name, sizeof name, "\\\\.\\pipe\\LOCAL\\clkiln-%" PRIx64 "-%" PRIx64 "-%" PRIx64,
             seed.words[1], seed.words[2], seed.words[3]);
    HANDLE server = CreateNamedPipeA(
        name, PIPE_ACCESS_DUPLEX | FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE,
        PIPE_TYPE_BYTE | PIPE_REJECT_REMOTE_CLIENTS, 1, PIPE_ROOM, PIPE_ROOM, 0, NULL);
    HANDLE client = server == INVALID_HANDLE_VALUE
                        ? server
                        : CreateFileA(name, GENERIC_READ | GENERIC_WRITE, 0, NULL, OPEN_EXISTING,
                                      FILE_FLAG_OVERLAPPED, NULL);
    const bool ok = client != INVALID_HANDLE_VALUE || kiln_set_last_windows_cause();
    if (!ok)
        kiln_close_handle(server);
    ends[0] = ok ? server : NULL;
    ends[1] = ok ? client : NULL;
    return ok;
}

/* Returns how many bytes the call moved; 0 on a failure or an interrupt. Even then the call has
 * ended, so that its buffer is free. */
static DWORD finish(HANDLE pipe, OVERLAPPED *call, kiln_interrupt interrupt)
{
    enum { WAIT_MILLISECONDS = 20 };
    bool is_stopped = false;
    while (interrupt.should_stop && !HasOverlappedIoCompleted(call) && !is_stopped) {
        is_stopped = interrupt.should_stop(interrupt.user);
        if (is_stopped)
            CancelIoEx(pipe, call);
        else
            WaitForSingleObject(call->hEvent, WAIT_MILLISECONDS);
    }
    DWORD moved = 0;
    return GetOverlappedResult(pipe, call, &moved, TRUE) && !is_stopped ? moved : 0;
}

/* Sends `out` or, when that is NULL, receives into `in`. */
static bool transfer(HANDLE pipe, const char *out, char *in, size_t size, kiln_interrupt interrupt)
{
    HANDLE event = CreateEventW(NULL, TRUE, FALSE, NULL);
    size_t done = 0;
    for (DWORD moved = 1; event && moved && done < size; done += moved) {
        const DWORD wanted = size - done < PIPE_ROOM ? (DWORD)(size - done) : PIPE_ROOM;
        OVERLAPPED call = {.hEvent = event};
        const bool is_done = out ? WriteFile(pipe, out + done, wanted, NULL, &call)
                                 : ReadFile(pipe, in + done, wanted, NULL, &call);
        moved = is_done || GetLastError() == ERROR_IO_PENDING ? finish(pipe, &call, interrupt) : 0;
    }
    kiln_close_handle(event);
    return done == size;
}

bool kiln_channel_send(kiln_descriptor channel, const void *data, size_t size,
                       kiln_interrupt interrupt)
{
    return transfer(kiln_handle_of(channel), data, NULL, size, interrupt);
}

bool kiln_channel_receive(kiln_descriptor channel, void *data, size_t size,
                          kiln_interrupt interrupt)
{
    return transfer(kiln_handle_of(channel), NULL, data, size, interrupt);
}

bool kiln_channel_is_quiet(kiln_descriptor channel)
{
    DWORD unread = 0;
    return PeekNamedPipe(kiln_handle_of(channel), NULL, 0, NULL, &unread, NULL) && !unread;
}
