/* clkiln-worker compiles for the process that started it. It is two processes: the compiler, which
 * may crash or hang, and a supervisor that loads no driver, so it can always tell the host how the
 * compiler died, and always end the compiler when the host goes. */
#include "executor/protocol.h"
#include "executor/serve.h"

#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static _Noreturn void become_compiler(pid_t supervisor, int last_words, const sigset_t *blocked)
{
    /* A group of its own, so that a linker that the driver runs ends with it. */
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    sigprocmask(SIG_UNBLOCK, blocked, NULL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    dup2(last_words, STDERR_FILENO);
    /* Drivers' exit handlers are slow, and there is nothing to save. */
    _exit(getppid() == supervisor ? kiln_serve(KILN_WORKER_SOCKET) : 1);
}

/* Whether the compiler ended before the host did. A child that the host forked may hold the socket
 * open after the host has gone, so the parent is watched too. */
static bool outlive(pid_t host, pid_t compiler, int child_events)
{
    enum { WAIT_MILLISECONDS = 250 };
    struct pollfd watched[] = {{.fd = KILN_WORKER_SOCKET, .events = POLLRDHUP},
                               {.fd = child_events, .events = POLLIN}};
    while (getppid() == host && !watched[0].revents) {
        /* It is left unreaped, so that its number still names its group. */
        siginfo_t ended = {0};
        if (waitid(P_PID, (id_t)compiler, &ended, WEXITED | WNOHANG | WNOWAIT) != 0 || ended.si_pid)
            return true;
        poll(watched, KILN_COUNT(watched), WAIT_MILLISECONDS);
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

static void report_death(pid_t compiler, int last_words)
{
    int status = 0;
    waitpid(compiler, &status, 0);
    char words[4096] = "";
    const ssize_t size = pread(last_words, words, sizeof words - 1, 0);
    kiln_message message = {.kind = KILN_MESSAGE_DIED,
                            .artifact.log = kiln_bytes_of(size > 0 ? words : "")};
    if (WIFSIGNALED(status))
        kiln_fail(&message.error, CLKILN_ERROR_CRASH, "the compiler crashed: %s (signal %d)",
                  strsignal(WTERMSIG(status)), WTERMSIG(status));
    else
        kiln_fail(&message.error, CLKILN_ERROR_CRASH,
                  "the compiler crashed: it exited with status %d", WEXITSTATUS(status));
    kiln_arena arena = {0};
    kiln_message_send(KILN_WORKER_SOCKET, &message, (kiln_interrupt){0}, &arena);
}

int main(void)
{
    const pid_t host = getppid();
    struct stat socket;
    if (fstat(KILN_WORKER_SOCKET, &socket) != 0 || !S_ISSOCK(socket.st_mode)) {
        fputs("clkiln-worker is started by the clkiln library; run clkiln instead\n", stderr);
        return 2;
    }
    sigset_t child_signal;
    sigemptyset(&child_signal);
    sigaddset(&child_signal, SIGCHLD);
    sigprocmask(SIG_BLOCK, &child_signal, NULL);
    const int child_events = signalfd(-1, &child_signal, SFD_CLOEXEC);
    const int last_words = memfd_create("stderr", MFD_CLOEXEC);
    const pid_t supervisor = getpid();
    const pid_t compiler = child_events >= 0 && last_words >= 0 ? fork() : -1;
    if (compiler < 0)
        return 1;
    if (compiler == 0)
        become_compiler(supervisor, last_words, &child_signal);

    setpgid(compiler, compiler);
    const bool host_is_waiting = outlive(host, compiler, child_events);
    kill(-compiler, SIGKILL);
    if (host_is_waiting)
        report_death(compiler, last_words);
    else
        reap_briefly(compiler, child_events);
    return 0;
}
