#include "os/command.h"

#include "os/clock.h"
#include "os/process.h"
#include "os/windows/console.h"
#include "os/windows/find_command.h"
#include "os/windows/module.h"
#include "os/windows/search_path.h"
#include "os/windows/spawn.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The command shares our console, so it gets each request too. When the console closes, returning
 * would end this process, and with it a command that is still cleaning up. */
static BOOL WINAPI leave_to_command(DWORD request)
{
    if (request != CTRL_C_EVENT && request != CTRL_BREAK_EVENT)
        Sleep(INFINITE);
    return TRUE;
}

void kiln_hold_signals(void)
{
    SetConsoleCtrlHandler(leave_to_command, TRUE);
}

void kiln_release_signals(void)
{
    SetConsoleCtrlHandler(leave_to_command, FALSE);
}

void kiln_die_by_signal(int number)
{
    kiln_restore_console();
    ExitProcess((UINT)number);
}

/* Quotes keep cmd.exe from acting on any character but these. */
static bool is_safe_for_batch(const char *const *words)
{
    for (; *words; words++)
        if (strpbrk(*words, "\"%\r\n"))
            return false;
    return true;
}

static bool spawn_batch(kiln_spawn_plan plan, const char *const *words,
                        PROCESS_INFORMATION *started)
{
    /* No start-up commands, no !variables!, and only the outer quotes come off. */
    static const char form[] = "cmd.exe /d /v:off /s /c \"%s\"";
    char *system = kiln_system_directory();
    char *shell = system ? kiln_path_in(system, "cmd.exe", "") : NULL;
    char *inner = kiln_command_line(words, "&|<>()^!,;=@`'~[]{}+");
    char *line = inner ? malloc(sizeof form + strlen(inner)) : NULL;
    if (line)
        snprintf(line, sizeof form + strlen(inner), form, inner);
    plan.executable = shell;
    plan.command_line = line;
    const bool ok = shell && line && kiln_spawn(&plan, started);
    free(line);
    free(inner);
    free(shell);
    free(system);
    return ok;
}

static bool spawn_program(kiln_spawn_plan plan, const char *const *words,
                          PROCESS_INFORMATION *started)
{
    char *line = kiln_command_line(words, "");
    plan.command_line = line;
    const bool ok = line && kiln_spawn(&plan, started);
    free(line);
    return ok;
}

/* The command gets its full path as its first word: cmd.exe would search for a bare name again, and
 * would take a slash for an option. */
static kiln_command_start start(const char *const *words, HANDLE job, PROCESS_INFORMATION *started)
{
    size_t count = 1;
    while (words[count])
        count++;
    char *path = kiln_find_command(words[0]);
    const char **own_words = path ? (const char **)calloc(count + 1, sizeof *own_words) : NULL;
    kiln_command_start result = KILN_COMMAND_NOT_EXECUTED;
    if (own_words) {
        const kiln_spawn_plan plan = {.executable = path, .job = job, .inherits_all = true};
        const bool is_batch = kiln_is_batch_file(path);
        memcpy((void *)own_words, (const void *)words, count * sizeof *words);
        own_words[0] = path;
        if (is_batch && !is_safe_for_batch(own_words))
            result = KILN_COMMAND_UNSAFE_FOR_BATCH;
        else if ((is_batch ? spawn_batch : spawn_program)(plan, own_words, started))
            result = KILN_COMMAND_RAN;
    }
    free((void *)own_words);
    free(path);
    return result;
}

/* Returns NULL unless that process is a worker. */
static HANDLE open_worker(ULONG_PTR id)
{
    HANDLE process = OpenProcess(SYNCHRONIZE | PROCESS_QUERY_LIMITED_INFORMATION, FALSE, (DWORD)id);
    kiln_wide_path wide;
    DWORD size = ARRAYSIZE(wide.text);
    char *path = process && QueryFullProcessImageNameW(process, 0, wide.text, &size)
                     ? kiln_narrow_path(wide.text)
                     : NULL;
    const bool is_worker = path && _stricmp(kiln_path_base(path), kiln_worker_file_name) == 0;
    free(path);
    if (!is_worker)
        kiln_close_handle(process);
    return is_worker ? process : NULL;
}

/* A worker ends by itself once its host has gone, and takes the driver's processes with it. One
 * that does not may serve a process that the command has left running, and so is let be. */
static void outlast_workers(HANDLE job)
{
    enum { MOST_PROCESSES = 4096, SECONDS_TO_GIVE_UP = 2 };
    const size_t size =
        sizeof(JOBOBJECT_BASIC_PROCESS_ID_LIST) + MOST_PROCESSES * sizeof(ULONG_PTR);
    JOBOBJECT_BASIC_PROCESS_ID_LIST *list = calloc(1, size);
    if (list)
        QueryInformationJobObject(job, JobObjectBasicProcessIdList, list, (DWORD)size, NULL);
    const double deadline = kiln_now() + SECONDS_TO_GIVE_UP;
    for (DWORD i = 0; list && i < list->NumberOfProcessIdsInList; i++) {
        const ULONG_PTR *ids = list->ProcessIdList;
        HANDLE worker = open_worker(ids[i]);
        const double left = deadline - kiln_now();
        if (worker && left > 0)
            WaitForSingleObject(worker, (DWORD)(left * 1000));
        kiln_close_handle(worker);
    }
    free(list);
}

/* A console has no other end that could notice. */
static void release_stream(FILE *stream, DWORD which, const char *mode)
{
    if (GetFileType(GetStdHandle(which)) == FILE_TYPE_PIPE)
        (void)!freopen("NUL", mode, stream);
}

static kiln_command_end wait_for(HANDLE command)
{
    DWORD code = 0;
    WaitForSingleObject(command, INFINITE);
    GetExitCodeProcess(command, &code);
    kiln_close_handle(command);
    return (kiln_command_end){(int)code, kiln_is_exception(code) ? (int)code : 0};
}

/* The job ends the command if this process is killed. Otherwise what the command leaves running
 * goes on, as it would without us. */
kiln_command_start kiln_run_command(const char *const *words, bool keeps_output,
                                    kiln_command_end *end)
{
    HANDLE job = kiln_make_job(JOB_OBJECT_LIMIT_BREAKAWAY_OK);
    if (!job)
        return KILN_COMMAND_NO_PROCESS;
    PROCESS_INFORMATION started;
    kiln_restore_console();
    const kiln_command_start result = start(words, job, &started);
    if (result == KILN_COMMAND_RAN) {
        release_stream(stdin, STD_INPUT_HANDLE, "rb");
        if (!keeps_output)
            release_stream(stdout, STD_OUTPUT_HANDLE, "wb");
        *end = wait_for(started.hProcess);
        outlast_workers(job);
        kiln_limit_job(job, JOB_OBJECT_LIMIT_BREAKAWAY_OK);
    }
    kiln_prepare_console();
    kiln_close_handle(job);
    return result;
}
