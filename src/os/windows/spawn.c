#include "os/windows/spawn.h"

#include <stdlib.h>
#include <string.h>

/* Backslashes are special only before a quote, where each is doubled. */
static char *put_quoted(char *out, const char *word)
{
    *out++ = '"';
    for (; *word; word++) {
        const char after_backslashes = word[strspn(word, "\\")];
        if (after_backslashes == '"' || !after_backslashes)
            *out++ = '\\';
        *out++ = *word;
    }
    *out++ = '"';
    return out;
}

char *kiln_command_line(const char *const *words, const char *special)
{
    size_t room = 1;
    for (const char *const *word = words; *word; word++)
        room += 2 * strlen(*word) + strlen(" \"\"");
    char *line = malloc(room);
    if (!line) {
        kiln_set_cause(KILN_CAUSE_NO_MEMORY);
        return NULL;
    }
    char *out = line;
    for (const char *const *word = words; *word; word++) {
        const size_t size = strlen(*word);
        if (word != words)
            *out++ = ' ';
        if (!size || strpbrk(*word, " \t\n\v\"") || strpbrk(*word, special))
            out = put_quoted(out, *word);
        else
            out = (char *)memcpy(out, *word, size) + size;
    }
    *out = '\0';
    return line;
}

/* Too large for the stack of the application's thread. */
typedef struct launch {
    kiln_wide_path executable;
    kiln_wide_path directory;
    wchar_t *command_line;
    STARTUPINFOEXW startup;
    HANDLE null_device;
    HANDLE job;
    HANDLE inherited[KILN_STANDARD_STREAMS + KILN_MOST_PASSED_HANDLES];
    size_t inherited_count;
} launch;

static bool make_attribute_list(launch *state)
{
    enum { ATTRIBUTES = 2 };
    SIZE_T size = 0;
    InitializeProcThreadAttributeList(NULL, ATTRIBUTES, 0, &size);
    LPPROC_THREAD_ATTRIBUTE_LIST list = malloc(size);
    if (!list || !InitializeProcThreadAttributeList(list, ATTRIBUTES, 0, &size)) {
        free(list);
        return kiln_set_cause(KILN_CAUSE_NO_MEMORY);
    }
    state->startup.lpAttributeList = list;
    state->startup.StartupInfo.cb = sizeof state->startup;
    return true;
}

/* The list refers to `value`, and does not copy it. */
static bool set_attribute(launch *state, DWORD_PTR name, void *value, size_t size)
{
    return UpdateProcThreadAttribute(state->startup.lpAttributeList, 0, name, value, size, NULL,
                                     NULL) ||
           kiln_set_last_windows_cause();
}

/* Windows refuses a list that has a handle twice. */
static bool pass_handle(launch *state, HANDLE handle)
{
    for (size_t i = 0; i < state->inherited_count; i++)
        if (state->inherited[i] == handle)
            return true;
    state->inherited[state->inherited_count++] = handle;
    return SetHandleInformation(handle, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT) ||
           kiln_set_last_windows_cause();
}

static bool pass_handles(launch *state, const kiln_spawn_plan *plan)
{
    state->null_device =
        CreateFileW(L"NUL", GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE, NULL,
                    OPEN_EXISTING, 0, NULL);
    bool ok = state->null_device != INVALID_HANDLE_VALUE || kiln_set_last_windows_cause();
    STARTUPINFOW *startup = &state->startup.StartupInfo;
    HANDLE *const streams[] = {&startup->hStdInput, &startup->hStdOutput, &startup->hStdError};
    startup->dwFlags |= STARTF_USESTDHANDLES;
    for (size_t i = 0; ok && i < KILN_STANDARD_STREAMS; i++) {
        *streams[i] = plan->streams[i] ? plan->streams[i] : state->null_device;
        ok = pass_handle(state, *streams[i]);
    }
    for (size_t i = 0; ok && i < KILN_MOST_PASSED_HANDLES; i++)
        ok = !plan->passed[i] || pass_handle(state, plan->passed[i]);
    return ok && set_attribute(state, PROC_THREAD_ATTRIBUTE_HANDLE_LIST, state->inherited,
                               state->inherited_count * sizeof *state->inherited);
}

static bool prepare(launch *state, const kiln_spawn_plan *plan)
{
    /* PROC_THREAD_ATTRIBUTE_JOB_LIST, which older MinGW lacks. */
    const DWORD_PTR job_list = 13 | PROC_THREAD_ATTRIBUTE_INPUT;
    state->job = plan->job;
    state->command_line = kiln_widen(plan->command_line);
    return state->command_line && kiln_widen_path(plan->executable, &state->executable) &&
           (!plan->directory || kiln_widen_path(plan->directory, &state->directory)) &&
           make_attribute_list(state) && (plan->inherits_all || pass_handles(state, plan)) &&
           (!plan->job || set_attribute(state, job_list, &state->job, sizeof state->job));
}

bool kiln_spawn(const kiln_spawn_plan *plan, PROCESS_INFORMATION *started)
{
    launch *state = calloc(1, sizeof *state);
    if (!state)
        return kiln_set_cause(KILN_CAUSE_NO_MEMORY);
    const bool ok = prepare(state, plan) &&
                    (CreateProcessW(state->executable.text, state->command_line, NULL, NULL, TRUE,
                                    plan->flags | EXTENDED_STARTUPINFO_PRESENT, NULL,
                                    plan->directory ? state->directory.text : NULL,
                                    &state->startup.StartupInfo, started) ||
                     kiln_set_last_windows_cause());
    if (ok)
        kiln_close_handle(started->hThread);
    if (state->startup.lpAttributeList)
        DeleteProcThreadAttributeList(state->startup.lpAttributeList);
    kiln_close_handle(state->null_device);
    free(state->startup.lpAttributeList);
    free(state->command_line);
    free(state);
    return ok;
}

bool kiln_limit_job(HANDLE job, DWORD limits)
{
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION settings = {.BasicLimitInformation.LimitFlags = limits};
    return SetInformationJobObject(job, JobObjectExtendedLimitInformation, &settings,
                                   sizeof settings) ||
           kiln_set_last_windows_cause();
}

HANDLE kiln_make_job(DWORD limits)
{
    HANDLE job = CreateJobObjectW(NULL, NULL);
    if (!job)
        kiln_set_last_windows_cause();
    else if (kiln_limit_job(job, limits | JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE))
        return job;
    kiln_close_handle(job);
    return NULL;
}
