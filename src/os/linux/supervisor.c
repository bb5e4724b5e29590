#include "os/supervisor.h"

#include "os/posix/descriptor.h"

#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

bool kiln_has_host(void)
{
    struct stat channel;
    return fstat(KILN_WORKER_CHANNEL, &channel) == 0 && S_ISSOCK(channel.st_mode);
}

static _Noreturn void become_compiler(kiln_serve_fn *serve, pid_t supervisor, int output,
                                      const sigset_t *blocked)
{
    /* A group of its own, so that a linker that the driver runs ends with it. */
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    sigprocmask(SIG_UNBLOCK, blocked, NULL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    dup2(output, STDERR_FILENO);
    fcntl(KILN_WORKER_CHANNEL, F_SETFD, FD_CLOEXEC);
    /* Drivers' exit handlers are slow, and there is nothing to save. */
    _exit(getppid() == supervisor ? serve(KILN_WORKER_CHANNEL) : 1);
}

/* Whether the compiler ended before the host did. A child that the host forked may hold the socket
 * open after the host has gone, so the parent is watched too. */
static bool outlive(pid_t host, pid_t compiler, int child_events)
{
    enum { WAIT_MILLISECONDS = 250 };
    struct pollfd watched[] = {{.fd = KILN_WORKER_CHANNEL, .events = POLLRDHUP},
                               {.fd = child_events, .events = POLLIN}};
    while (getppid() == host && !watched[0].revents) {
        /* It is left unreaped, so that its number still names its group. */
        siginfo_t ended = {0};
        if (waitid(P_PID, (id_t)compiler, &ended, WEXITED | WNOHANG | WNOWAIT) != 0 || ended.si_pid)
            return true;
        poll(watched, sizeof watched / sizeof *watched, WAIT_MILLISECONDS);
        struct signalfd_siginfo event;
        if (watched[1].revents && read(child_events, &event, sizeof event) < 0)
            return false;
    }
    return false;
}

/* The host waits for us, and must not wait long. A killed compiler runs no more code of its own,
 * but takes seconds to go at idle priority on a busy machine, and a GPU context is slow to tear
 * down. */
static void reap_briefly(pid_t compiler, int child_events)
{
    enum { GRACE_MILLISECONDS = 100 };
    if (waitpid(compiler, NULL, WNOHANG) != 0)
        return;
    poll(&(struct pollfd){.fd = child_events, .events = POLLIN}, 1, GRACE_MILLISECONDS);
    waitpid(compiler, NULL, WNOHANG);
}

static void report_death(kiln_death_fn *report, pid_t compiler, int output)
{
    int status = 0;
    waitpid(compiler, &status, 0);
    char how[128];
    if (WIFSIGNALED(status))
        snprintf(how, sizeof how, "%s (signal %d)", strsignal(WTERMSIG(status)), WTERMSIG(status));
    else
        snprintf(how, sizeof how, "it exited with status %d", WEXITSTATUS(status));
    char printed[4096] = "";
    const ssize_t size = pread(output, printed, sizeof printed - 1, 0);
    report(KILN_WORKER_CHANNEL, how, size > 0 ? printed : "");
}

/* The host has opened the standard descriptors, so those made here lie above them. */
bool kiln_supervise(kiln_serve_fn *serve, kiln_death_fn *report)
{
    const pid_t host = getppid();
    sigset_t child_signal;
    sigemptyset(&child_signal);
    sigaddset(&child_signal, SIGCHLD);
    sigprocmask(SIG_BLOCK, &child_signal, NULL);
    const int child_events = signalfd(-1, &child_signal, SFD_CLOEXEC);
    const int output = memfd_create("stderr", MFD_CLOEXEC);
    const pid_t supervisor = getpid();
    const pid_t compiler = child_events >= 0 && output >= 0 ? fork() : -1;
    if (compiler < 0)
        return false;
    if (compiler == 0)
        become_compiler(serve, supervisor, output, &child_signal);

    setpgid(compiler, compiler);
    const bool host_is_waiting = outlive(host, compiler, child_events);
    kill(-compiler, SIGKILL);
    if (host_is_waiting)
        report_death(report, compiler, output);
    else
        reap_briefly(compiler, child_events);
    return true;
}

void kiln_forget_output(void)
{
    if (ftruncate(STDERR_FILENO, 0) == 0)
        lseek(STDERR_FILENO, 0, SEEK_SET);
}

void kiln_run_only_when_idle(void)
{
    sched_setscheduler(0, SCHED_IDLE, &(struct sched_param){0});
}
