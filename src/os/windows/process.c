#include "os/process.h"

#include "os/windows/channel.h"
#include "os/windows/module.h"
#include "os/windows/worker_start.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

const char kiln_worker_file_name[] = "clkiln-worker.exe";

long kiln_process_id(void)
{
    return (long)GetCurrentProcessId();
}

/* Windows has no mark for that which is ever left off. */
bool kiln_is_executable(const char *path)
{
    return kiln_is_file(path);
}

/* A worker starts in the system's directory, as Windows would look in the working directory for
 * the DLLs that it is linked with. Nor does a supervisor then keep a user's folder in use. */
bool kiln_start_worker(kiln_spawn_plan plan, const char *role, const char *directory,
                       PROCESS_INFORMATION *started)
{
    char handles[KILN_MOST_PASSED_HANDLES][24];
    for (size_t i = 0; i < KILN_MOST_PASSED_HANDLES; i++)
        snprintf(handles[i], sizeof handles[i], "%" PRIdPTR, kiln_descriptor_of(plan.passed[i]));
    const char *const words[] = {plan.executable, role, handles[0], handles[1], directory, NULL};
    char *line = kiln_command_line(words, "");
    char *system = kiln_system_directory();
    plan.command_line = line;
    plan.directory = system;
    const bool ok = line && system && kiln_spawn(&plan, started);
    free(system);
    free(line);
    return ok;
}

/* A child has its parent's error mode, and nothing else keeps it from showing a dialog if it lacks
 * a DLL. It has no console, so the host's Ctrl-C does not reach it. */
static bool start_supervisor(const char *executable, HANDLE channel, HANDLE lifeline,
                             PROCESS_INFORMATION *started)
{
    static SRWLOCK error_mode_lock = SRWLOCK_INIT;
    const kiln_spawn_plan plan = {
        .executable = executable, .flags = DETACHED_PROCESS, .passed = {channel, lifeline}};
    char *directory = kiln_working_directory();
    AcquireSRWLockExclusive(&error_mode_lock);
    const UINT mode = SetErrorMode(GetErrorMode() | SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX |
                                   SEM_NOOPENFILEERRORBOX);
    const bool ok =
        kiln_start_worker(plan, KILN_AS_SUPERVISOR, directory ? directory : "", started);
    SetErrorMode(mode);
    ReleaseSRWLockExclusive(&error_mode_lock);
    free(directory);
    return ok;
}

enum { SUPERVISOR, LIFELINE };

kiln_start kiln_process_start(kiln_process *process, const char *executable)
{
    HANDLE channel[2] = {0};
    HANDLE lifeline[2] = {0};
    PROCESS_INFORMATION started;
    const bool has_pipes = kiln_channel_pair(channel) && kiln_channel_pair(lifeline);
    const bool ok = has_pipes && start_supervisor(executable, channel[1], lifeline[1], &started);
    kiln_close_handle(channel[1]);
    kiln_close_handle(lifeline[1]);
    if (!ok) {
        kiln_close_handle(channel[0]);
        kiln_close_handle(lifeline[0]);
        return has_pipes ? KILN_NOT_STARTED : KILN_NO_CHANNEL;
    }
    *process = (kiln_process){.id = (intptr_t)started.dwProcessId,
                              .channel = kiln_descriptor_of(channel[0]),
                              .opaque = {[SUPERVISOR] = kiln_descriptor_of(started.hProcess),
                                         [LIFELINE] = kiln_descriptor_of(lifeline[0])}};
    return KILN_STARTED;
}

/* The supervisor ends the compiler and clears up. If it is stuck, killing it closes its job. */
void kiln_process_stop(kiln_process *process)
{
    enum { GRACE_MILLISECONDS = 10000 };
    HANDLE supervisor = kiln_handle_of(process->opaque[SUPERVISOR]);
    kiln_close(process->opaque[LIFELINE]);
    kiln_close(process->channel);
    if (WaitForSingleObject(supervisor, GRACE_MILLISECONDS) == WAIT_TIMEOUT)
        TerminateProcess(supervisor, 1);
    kiln_close_handle(supervisor);
    *process = (kiln_process){0};
}
