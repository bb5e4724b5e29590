#include "os/stop_signal.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

static atomic_int first_signal;

static void remember_signal(int number)
{
    if (!first_signal)
        first_signal = number;
}

void kiln_catch_stop_signals(void)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE, 0};
    for (const int *number = numbers; *number; number++) {
        struct sigaction action = {0};
        if (sigaction(*number, NULL, &action) != 0 || action.sa_handler == SIG_IGN)
            continue;
        /* These two can arrive again without anyone asking twice. */
        const bool repeats = *number == SIGHUP || *number == SIGPIPE;
        action = (struct sigaction){.sa_handler = remember_signal,
                                    .sa_flags = (int)(SA_RESTART | (repeats ? 0 : SA_RESETHAND))};
        sigaction(*number, &action, NULL);
    }
}

const char *kiln_stop_signal(void)
{
    return first_signal ? strsignal(first_signal) : NULL;
}

bool kiln_stop_signal_is_broken_pipe(void)
{
    return first_signal == SIGPIPE;
}

void kiln_obey_stop_signal(void)
{
    if (!first_signal)
        return;
    fflush(stdout);
    signal(first_signal, SIG_DFL);
    raise(first_signal);
}
