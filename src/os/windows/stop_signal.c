#include "os/stop_signal.h"

#include "os/windows/console.h"
#include "os/windows/wide.h"

#include <stdatomic.h>
#include <stdio.h>

static const char *_Atomic first_request;

/* This runs on a thread of its own. When the console closes, the process ends as soon as this
 * returns, or after a few seconds. */
static BOOL WINAPI remember_request(DWORD request)
{
    const bool is_key = request == CTRL_C_EVENT || request == CTRL_BREAK_EVENT;
    const char *name = request == CTRL_C_EVENT ? "Ctrl-C" : is_key ? "Ctrl-Break" : "Hangup";
    const bool is_first =
        atomic_compare_exchange_strong(&first_request, &(const char *){NULL}, name);
    if (!is_key)
        Sleep(INFINITE);
    return is_first;
}

void kiln_catch_stop_signals(void)
{
    SetConsoleCtrlHandler(remember_request, TRUE);
}

/* Windows sends no signal for that. The write just fails. */
bool kiln_stop_signal_is_broken_pipe(void)
{
    return !first_request && ferror(stdout) &&
           GetFileType(GetStdHandle(STD_OUTPUT_HANDLE)) == FILE_TYPE_PIPE;
}

const char *kiln_stop_signal(void)
{
    return kiln_stop_signal_is_broken_pipe() ? "Broken pipe" : first_request;
}

void kiln_obey_stop_signal(void)
{
    if (!kiln_stop_signal())
        return;
    fflush(stdout);
    kiln_restore_console();
    ExitProcess(first_request ? STATUS_CONTROL_C_EXIT : ERROR_BROKEN_PIPE);
}
