#include "os/testing.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SIGNALLED = 128 };
_Static_assert(KILN_STATUS_ABORTED == SIGNALLED + SIGABRT &&
                   KILN_STATUS_KILLED == SIGNALLED + SIGKILL &&
                   KILN_STATUS_CRASHED == SIGNALLED + SIGSEGV,
               "the statuses name these signals");

bool kiln_child_start(kiln_child *child, const char *const *words, const char *const *variables,
                      const kiln_descriptor streams[3])
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int i = 0; i < 3; i++)
        if (streams[i])
            posix_spawn_file_actions_adddup2(&actions, (int)streams[i], i);
    pid_t id = 0;
    const int problem =
        posix_spawnp(&id, words[0], &actions, NULL, (char *const *)words, (char *const *)variables);
    posix_spawn_file_actions_destroy(&actions);
    *child = (kiln_child){.id = id};
    errno = problem;
    return problem == 0;
}

int kiln_child_wait(kiln_child child)
{
    int status = 0;
    if (waitpid(child.id, &status, 0) != child.id)
        return -1;
    return WIFEXITED(status) ? WEXITSTATUS(status) : SIGNALLED + WTERMSIG(status);
}

bool kiln_has_children(void)
{
    siginfo_t ended;
    return waitid(P_ALL, 0, &ended, WEXITED | WNOHANG | WNOWAIT) == 0;
}

/* Any other number would name a whole group of processes. */
bool kiln_kill(int process)
{
    return process > 0 ? kill(process, SIGKILL) == 0 : kiln_set_cause(KILN_CAUSE_MISSING);
}

void kiln_use_binary_streams(void)
{
}

void kiln_end_abruptly(int status)
{
    if (status == KILN_STATUS_ABORTED || status == KILN_STATUS_KILLED ||
        status == KILN_STATUS_CRASHED) {
        sigset_t none;
        sigemptyset(&none);
        pthread_sigmask(SIG_SETMASK, &none, NULL);
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        signal(status - SIGNALLED, SIG_DFL);
        raise(status - SIGNALLED);
    }
    _exit(status);
}
