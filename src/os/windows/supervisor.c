/* The compiler is born in a job that only the supervisor holds. So it ends, with whatever the
 * driver has started, when the host lets go, when the host dies, and when the supervisor does. */
#include "os/supervisor.h"

#include "os/library.h"
#include "os/thread.h"
#include "os/windows/entry.h"
#include "os/windows/worker_start.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool has_role(const char *role)
{
    return kiln_word_count == KILN_WORKER_WORDS && strcmp(kiln_words[KILN_WORD_ROLE], role) == 0;
}

static HANDLE handle_in_word(int word)
{
    return kiln_handle_of((kiln_descriptor)strtoll(kiln_words[word], NULL, 10));
}

bool kiln_has_host(void)
{
    return (has_role(KILN_AS_SUPERVISOR) || has_role(KILN_AS_COMPILER)) &&
           GetFileType(handle_in_word(KILN_WORD_CHANNEL)) == FILE_TYPE_PIPE;
}

static _Noreturn void become_compiler(kiln_serve_fn *serve)
{
    HANDLE channel = handle_in_word(KILN_WORD_CHANNEL);
    SetHandleInformation(channel, HANDLE_FLAG_INHERIT, 0);
    /* Either setting keeps a driver from loading DLLs from the working directory. */
    if (GetDllDirectoryW(0, NULL) <= 1)
        SetDllDirectoryW(L"");
    kiln_enter_directory(kiln_words[KILN_WORD_DIRECTORY]);
    setvbuf(stderr, NULL, _IONBF, 0);
    const int status = serve(kiln_descriptor_of(channel));
    /* Drivers' exit handlers are slow, and there is nothing to save. */
    TerminateProcess(GetCurrentProcess(), (UINT)status);
    abort();
}

/* The start of what the compiler has printed on standard error since its last NUL. */
typedef struct transcript {
    HANDLE pipe;
    char text[4096];
    size_t size;
} transcript;

static void *take_down(void *argument)
{
    transcript *output = argument;
    char piece[4096];
    for (DWORD size = 0; ReadFile(output->pipe, piece, sizeof piece, &size, NULL);)
        for (DWORD i = 0; i < size; i++) {
            if (!piece[i])
                output->size = 0;
            else if (piece[i] != '\r' && output->size < sizeof output->text - 1)
                output->text[output->size++] = piece[i];
        }
    output->text[output->size] = '\0';
    return NULL;
}

void kiln_forget_output(void)
{
    WriteFile(GetStdHandle(STD_ERROR_HANDLE), "", 1, &(DWORD){0}, NULL);
}

/* It has a console without a window, or else a linker that the driver runs would open one. */
static HANDLE start_compiler(HANDLE job, HANDLE errors)
{
    char *executable = kiln_executable_path();
    const kiln_spawn_plan plan = {.executable = executable,
                                  .flags = CREATE_NO_WINDOW,
                                  .job = job,
                                  .streams = {NULL, NULL, errors},
                                  .passed = {handle_in_word(KILN_WORD_CHANNEL)}};
    PROCESS_INFORMATION started;
    const bool ok = executable && kiln_start_worker(plan, KILN_AS_COMPILER,
                                                    kiln_words[KILN_WORD_DIRECTORY], &started);
    free(executable);
    return ok ? started.hProcess : NULL;
}

/* Whether the compiler ended before the host let go. */
static bool outlive(HANDLE compiler)
{
    /* The read may still be waiting when this returns. */
    static OVERLAPPED reading;
    static char nothing;
    reading.hEvent = CreateEventW(NULL, TRUE, FALSE, NULL);
    const HANDLE watched[] = {reading.hEvent, compiler};
    return !ReadFile(handle_in_word(KILN_WORD_LIFELINE), &nothing, 1, NULL, &reading) &&
           GetLastError() == ERROR_IO_PENDING &&
           WaitForMultipleObjects(2, watched, FALSE, INFINITE) == WAIT_OBJECT_0 + 1;
}

/* Its files cannot be swept until it has gone, which takes long at idle priority on a busy machine.
 * But the host waits for us, and a GPU context is slow to tear down. */
static void end_job(HANDLE job, HANDLE compiler)
{
    enum { GRACE_MILLISECONDS = 1000 };
    SetPriorityClass(compiler, NORMAL_PRIORITY_CLASS);
    TerminateJobObject(job, 1);
    WaitForSingleObject(compiler, GRACE_MILLISECONDS);
}

static const char *name_of_exception(DWORD code)
{
    static const struct {
        DWORD code;
        const char *name;
    } exceptions[] = {{STATUS_ACCESS_VIOLATION, "Access violation"},
                      {STATUS_BREAKPOINT, "Breakpoint"},
                      {STATUS_DLL_INIT_FAILED, "A DLL failed to start"},
                      {STATUS_DLL_NOT_FOUND, "A DLL is missing"},
                      {STATUS_HEAP_CORRUPTION, "Heap corruption"},
                      {STATUS_ILLEGAL_INSTRUCTION, "Illegal instruction"},
                      {STATUS_IN_PAGE_ERROR, "A mapped file cannot be read"},
                      {STATUS_INTEGER_DIVIDE_BY_ZERO, "Division by zero"},
                      {STATUS_NO_MEMORY, "Out of memory"},
                      {STATUS_STACK_BUFFER_OVERRUN, "Aborted"},
                      {STATUS_STACK_OVERFLOW, "Stack overflow"},
                      {0xe06d7363, "Uncaught C++ exception"}};
    for (size_t i = 0; i < sizeof exceptions / sizeof *exceptions; i++)
        if (exceptions[i].code == code)
            return exceptions[i].name;
    return kiln_is_exception(code) ? "Unhandled exception" : NULL;
}

static void report_death(kiln_death_fn *report, HANDLE compiler, const char *output)
{
    DWORD code = 0;
    GetExitCodeProcess(compiler, &code);
    const char *exception = name_of_exception(code);
    char how[128];
    if (exception)
        snprintf(how, sizeof how, "%s (exception 0x%08lx)", exception, code);
    else
        snprintf(how, sizeof how, "it exited with status %ld", (long)code);
    report(kiln_descriptor_of(handle_in_word(KILN_WORD_CHANNEL)), how, output);
}

/* The process ends soon after this, which closes the handles and ends the thread. */
bool kiln_supervise(kiln_serve_fn *serve, kiln_death_fn *report)
{
    if (has_role(KILN_AS_COMPILER))
        become_compiler(serve);
    static transcript output;
    HANDLE errors = NULL;
    kiln_thread reader;
    HANDLE job = kiln_make_job(JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION);
    if (!job || !CreatePipe(&output.pipe, &errors, NULL, 0) ||
        !kiln_thread_start(&reader, take_down, &output))
        return false;
    HANDLE compiler = start_compiler(job, errors);
    kiln_close_handle(errors);
    if (!compiler)
        return false;
    const bool host_is_waiting = outlive(compiler);
    end_job(job, compiler);
    if (host_is_waiting) {
        kiln_thread_join(reader);
        report_death(report, compiler, output.text);
    }
    /* The caller's paths may be relative. */
    kiln_enter_directory(kiln_words[KILN_WORD_DIRECTORY]);
    return true;
}

void kiln_run_only_when_idle(void)
{
    SetPriorityClass(GetCurrentProcess(), IDLE_PRIORITY_CLASS);
}
