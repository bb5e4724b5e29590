/* The terminal is a pseudoconsole. This process joins it, so that its children inherit it. */
#undef _WIN32_WINNT
#undef NTDDI_VERSION
#define _WIN32_WINNT 0x0A00
#define NTDDI_VERSION 0x0A000006 /* Windows 10 1809 */
#include "os/testing_console.h"

#include "os/windows/wide.h"

#include <stdlib.h>

enum { PIPE_SIZE = 1024 * 1024 };

/* Wine 8 cannot send Ctrl-Break. */
const kiln_stop_request kiln_stop_requests[] = {{CTRL_C_EVENT, (int)STATUS_CONTROL_C_EXIT}, {0}};
const int kiln_broken_pipe_status = ERROR_BROKEN_PIPE;
const bool kiln_terminal_shows_bytes = false;

static HANDLE keyboard; /* the console ends when this is closed */

bool kiln_open_pipe(kiln_descriptor ends[2])
{
    HANDLE reading = NULL, writing = NULL;
    if (!CreatePipe(&reading, &writing, NULL, PIPE_SIZE))
        return kiln_set_last_windows_cause();
    ends[0] = kiln_descriptor_of(reading);
    ends[1] = kiln_descriptor_of(writing);
    return true;
}

static bool make_console(kiln_terminal *terminal)
{
    kiln_descriptor keys[2] = {0}, shown[2] = {0};
    const bool is_made =
        kiln_open_pipe(keys) && kiln_open_pipe(shown) &&
        (SUCCEEDED(CreatePseudoConsole((COORD){200, 50}, kiln_handle_of(keys[0]),
                                       kiln_handle_of(shown[1]), 0, &terminal->console)) ||
         kiln_set_cause(KILN_CAUSE_OTHER));
    kiln_close(keys[0]);
    kiln_close(shown[1]);
    keyboard = kiln_handle_of(keys[1]);
    terminal->screen = shown[0];
    return is_made;
}

/* It prints a line once it is in the console, and stays until its input ends. */
static DWORD start_shell(HPCON console, HANDLE input, HANDLE output)
{
    SetHandleInformation(input, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    SetHandleInformation(output, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    SIZE_T size = 0;
    InitializeProcThreadAttributeList(NULL, 1, 0, &size);
    STARTUPINFOEXW start = {{.cb = sizeof start,
                             .dwFlags = STARTF_USESTDHANDLES,
                             .hStdInput = input,
                             .hStdOutput = output,
                             .hStdError = output},
                            malloc(size)};
    PROCESS_INFORMATION shell = {0};
    wchar_t command[] = L"cmd.exe /d /c echo ready& set /p line=";
    if (InitializeProcThreadAttributeList(start.lpAttributeList, 1, 0, &size) &&
        UpdateProcThreadAttribute(start.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_PSEUDOCONSOLE,
                                  console, sizeof console, NULL, NULL) &&
        CreateProcessW(NULL, command, NULL, NULL, TRUE, EXTENDED_STARTUPINFO_PRESENT, NULL, NULL,
                       &start.StartupInfo, &shell)) {
        CloseHandle(shell.hThread);
        CloseHandle(shell.hProcess);
    }
    free(start.lpAttributeList);
    return shell.dwProcessId;
}

/* A process can join only the console of another. */
static bool join_console(HPCON console)
{
    kiln_descriptor input[2] = {0}, output[2] = {0};
    if (!kiln_open_pipe(input) || !kiln_open_pipe(output))
        return false;
    const DWORD shell = start_shell(console, kiln_handle_of(input[0]), kiln_handle_of(output[1]));
    kiln_close(input[0]);
    kiln_close(output[1]);
    char first = 0;
    FreeConsole();
    const bool has_joined =
        (shell && kiln_read_some(output[0], &first, 1) == 1 && AttachConsole(shell)) ||
        kiln_set_last_windows_cause();
    kiln_close(input[1]);
    while (kiln_read_some(output[0], &first, 1) > 0)
        continue;
    kiln_close(output[0]);
    return has_joined;
}

static BOOL WINAPI ignore_request(DWORD event)
{
    (void)event;
    return TRUE;
}

bool kiln_terminal_open(kiln_terminal *terminal)
{
    *terminal = (kiln_terminal){0};
    if (!make_console(terminal) || !join_console(terminal->console))
        return false;
    /* Unlike a handler, the flag that ignores Ctrl-C is inherited. */
    SetConsoleCtrlHandler(NULL, FALSE);
    SetConsoleCtrlHandler(ignore_request, TRUE);
    HANDLE stream = CreateFileW(L"CONOUT$", GENERIC_READ | GENERIC_WRITE,
                                FILE_SHARE_READ | FILE_SHARE_WRITE, NULL, OPEN_EXISTING, 0, NULL);
    terminal->stream = kiln_descriptor_of(stream);
    return SetConsoleMode(stream, ENABLE_PROCESSED_OUTPUT | ENABLE_WRAP_AT_EOL_OUTPUT) ||
           kiln_set_last_windows_cause();
}

bool kiln_terminal_obeys_escapes(const kiln_terminal *terminal)
{
    DWORD mode = 0;
    return GetConsoleMode(kiln_handle_of(terminal->stream), &mode) &&
           (mode & ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

kiln_descriptor kiln_terminal_close(kiln_terminal *terminal)
{
    kiln_close(terminal->stream);
    FreeConsole();
    SetConsoleCtrlHandler(ignore_request, FALSE);
    AttachConsole(ATTACH_PARENT_PROCESS);
    ClosePseudoConsole(terminal->console);
    CloseHandle(keyboard);
    return terminal->screen;
}

/* As from the keyboard, it goes to every process of the console. */
bool kiln_request_stop(kiln_child child, kiln_stop_request request)
{
    (void)child;
    return GenerateConsoleCtrlEvent((DWORD)request.number, 0) || kiln_set_last_windows_cause();
}
