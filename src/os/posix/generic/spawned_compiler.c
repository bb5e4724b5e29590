/* The compiler is the worker's executable, started a second time: Apple's frameworks do not work in
 * a forked copy of a process. It holds one end of a lifeline, and the supervisor the other. */
#include "os/posix/compiler_process.h"

#include "os/environment.h"
#include "os/library.h"
#include "os/posix/system.h"
#include "os/thread.h"

#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

/* Only the compiler is started with it. It holds the number of its end. */
static const char lifeline_variable[] = "CLKILN_PRIVATE_LIFELINE";

/* Nothing is ever sent, so the read ends only when the supervisor does. */
static void *die_with_supervisor(void *lifeline)
{
    char nothing = 0;
    kiln_read_some(*(const int *)lifeline, &nothing, sizeof nothing);
    kill(0, SIGKILL);
    return NULL;
}

static _Noreturn void become_compiler(kiln_serve_fn *serve, const char *number)
{
    static int lifeline;
    lifeline = (int)strtol(number, NULL, 10);
    unsetenv(lifeline_variable);
    kiln_thread watcher;
    if (fcntl(lifeline, F_SETFD, FD_CLOEXEC) != 0 ||
        !kiln_thread_start(&watcher, die_with_supervisor, &lifeline))
        _exit(1);
    kiln_be_compiler(serve);
}

/* Returns 0 on failure. */
static int make_nameless_file(const char *directory)
{
    char path[KILN_LONGEST_PATH + 1];
    if (!directory || !*directory ||
        (size_t)snprintf(path, sizeof path, "%s/clkiln-output-XXXXXX", directory) >= sizeof path)
        return 0;
    const int file = mkstemp(path);
    if (file < 0)
        return 0;
    unlink(path);
    fcntl(file, F_SETFD, FD_CLOEXEC);
    return file;
}

static int make_output(void)
{
    int file = make_nameless_file(kiln_get_variable(kiln_temporary_variable));
    for (const char *const *usual = kiln_usual_temporary_directories(); !file && *usual; usual++)
        file = make_nameless_file(*usual);
    return file;
}

static pid_t spawn(char *executable, int output)
{
    posix_spawn_file_actions_t files;
    posix_spawnattr_t attributes;
    if (posix_spawn_file_actions_init(&files) != 0 || posix_spawnattr_init(&attributes) != 0)
        return -1;
    pid_t compiler = -1;
    const bool is_started =
        posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP) == 0 &&
        posix_spawn_file_actions_adddup2(&files, output, STDERR_FILENO) == 0 &&
        posix_spawn(&compiler, executable, &files, &attributes, (char *const[]){executable, NULL},
                    (char *const *)kiln_all_variables()) == 0;
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return is_started ? compiler : -1;
}

static bool hand_down(int lifeline)
{
    char number[16];
    snprintf(number, sizeof number, "%d", lifeline);
    return fcntl(lifeline, F_SETFD, 0) == 0 && setenv(lifeline_variable, number, 1) == 0;
}

pid_t kiln_start_compiler(kiln_serve_fn *serve, int *output)
{
    /* Not kiln_get_variable(), or a privileged worker would start itself without end. */
    const char *number = getenv(lifeline_variable);
    if (number)
        become_compiler(serve, number);

    kiln_close_inherited(KILN_WORKER_CHANNEL + 1);
    int lifeline[2];
    *output = make_output();
    if (!*output || !kiln_socket_pair(lifeline))
        return -1;
    char *executable = kiln_executable_path();
    const pid_t compiler = executable && hand_down(lifeline[1]) ? spawn(executable, *output) : -1;
    free(executable);
    close(lifeline[1]);
    return compiler;
}

void kiln_run_only_when_idle(void)
{
    enum { LOWEST_PRIORITY = 19 };
    setpriority(PRIO_PROCESS, 0, LOWEST_PRIORITY);
}
