#define _XOPEN_SOURCE 700 /* NOLINT: for posix_openpt() */
#include "os/testing_console.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

enum { SIGNALLED = 128 };

const kiln_stop_request kiln_stop_requests[] = {{SIGINT, SIGNALLED + SIGINT},
                                                {SIGTERM, SIGNALLED + SIGTERM},
                                                {SIGHUP, SIGNALLED + SIGHUP},
                                                {0}};
const int kiln_broken_pipe_status = SIGNALLED + SIGPIPE;
const bool kiln_terminal_shows_bytes = true;

static kiln_descriptor kept_from_children(int descriptor)
{
    return descriptor >= 0 && fcntl(descriptor, F_SETFD, FD_CLOEXEC) == 0 ? descriptor : 0;
}

bool kiln_terminal_open(kiln_terminal *terminal)
{
    /* The tests may run under nohup, or in the background. */
    for (const kiln_stop_request *request = kiln_stop_requests; request->status; request++)
        signal(request->number, SIG_DFL);
    const int screen = posix_openpt(O_RDWR | O_NOCTTY);
    *terminal = (kiln_terminal){.screen = kept_from_children(screen)};
    const char *name =
        terminal->screen && grantpt(screen) == 0 && unlockpt(screen) == 0 ? ptsname(screen) : NULL;
    terminal->stream = name ? kept_from_children(open(name, O_RDWR | O_NOCTTY)) : 0;
    return terminal->stream != 0;
}

bool kiln_terminal_obeys_escapes(const kiln_terminal *terminal)
{
    return isatty((int)terminal->stream);
}

kiln_descriptor kiln_terminal_close(kiln_terminal *terminal)
{
    kiln_close(terminal->stream);
    return terminal->screen;
}

bool kiln_request_stop(kiln_child child, kiln_stop_request request)
{
    return kill(child.id, request.number) == 0;
}

bool kiln_open_pipe(kiln_descriptor ends[2])
{
    signal(SIGPIPE, SIG_DFL);
    int made[2];
    if (pipe(made) != 0)
        return false;
    ends[0] = kept_from_children(made[0]);
    ends[1] = kept_from_children(made[1]);
    return true;
}
