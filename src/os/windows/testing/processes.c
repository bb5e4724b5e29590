#include "os/testing.h"

#include "os/environment.h"
#include "os/windows/find_command.h"
#include "os/windows/spawn.h"

#include <fcntl.h>
#include <io.h>
#include <stdlib.h>

/* The exit codes of an access violation, and of abort() in the Universal C Runtime. */
static const DWORD crashed = 0xc0000005;
static const DWORD aborted = 0xc0000409;

/* Passing a handle makes it inheritable, so the child gets a copy. */
static HANDLE copy_stream(kiln_descriptor stream, DWORD standard)
{
    HANDLE copy = NULL;
    DuplicateHandle(GetCurrentProcess(), stream ? kiln_handle_of(stream) : GetStdHandle(standard),
                    GetCurrentProcess(), &copy, 0, FALSE, DUPLICATE_SAME_ACCESS);
    return copy;
}

bool kiln_child_start(kiln_child *child, const char *const *words, const char *const *variables,
                      const kiln_descriptor streams[3])
{
    char *executable = kiln_find_command(*words);
    char *line = kiln_command_line(words, "");
    const kiln_spawn_plan plan = {.executable = executable,
                                  .command_line = line,
                                  .streams = {copy_stream(streams[0], STD_INPUT_HANDLE),
                                              copy_stream(streams[1], STD_OUTPUT_HANDLE),
                                              copy_stream(streams[2], STD_ERROR_HANDLE)}};
    PROCESS_INFORMATION started = {0};
    const char *const *own_variables = kiln_swap_variables(variables);
    const bool ok = executable && line && kiln_spawn(&plan, &started);
    kiln_swap_variables(own_variables);
    *child = (kiln_child){(int)started.dwProcessId, kiln_descriptor_of(started.hProcess)};
    for (size_t i = 0; i < KILN_STANDARD_STREAMS; i++)
        kiln_close_handle(plan.streams[i]);
    free(line);
    free(executable);
    return ok;
}

int kiln_child_wait(kiln_child child)
{
    DWORD code = 0;
    const bool ok = WaitForSingleObject(kiln_handle_of(child.handle), INFINITE) == WAIT_OBJECT_0 &&
                    GetExitCodeProcess(kiln_handle_of(child.handle), &code);
    kiln_close(child.handle);
    if (!ok)
        return -1;
    if (code == (DWORD)-1) /* as exit(-1) gives on POSIX */
        return UINT8_MAX;
    return code == crashed   ? KILN_STATUS_CRASHED
           : code == aborted ? KILN_STATUS_ABORTED
                             : (int)code;
}

bool kiln_kill(int process)
{
    HANDLE handle = OpenProcess(PROCESS_TERMINATE, FALSE, (DWORD)process);
    const bool ok =
        (handle && TerminateProcess(handle, KILN_STATUS_KILLED)) || kiln_set_last_windows_cause();
    kiln_close_handle(handle);
    return ok;
}

void kiln_use_binary_streams(void)
{
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
}

void kiln_end_abruptly(int status)
{
    TerminateProcess(GetCurrentProcess(), status == KILN_STATUS_CRASHED   ? crashed
                                          : status == KILN_STATUS_ABORTED ? aborted
                                                                          : (DWORD)status);
    abort();
}
