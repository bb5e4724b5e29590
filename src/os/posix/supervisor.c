#include "os/supervisor.h"

#include "os/posix/compiler_process.h"
#include "os/posix/descriptor.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* Each SIGCHLD puts a byte into the second, so that poll() on the first cannot miss one. */
static int child_events[2];

bool kiln_has_host(void)
{
    struct stat channel;
    return fstat(KILN_WORKER_CHANNEL, &channel) == 0 && S_ISSOCK(channel.st_mode);
}

static void note_child_event(int number)
{
    (void)number;
    const int cause = errno;
    send(child_events[1], "", 1, 0);
    errno = cause;
}

static bool watch_children(void)
{
    const struct sigaction action = {.sa_handler = note_child_event,
                                     .sa_flags = SA_RESTART | SA_NOCLDSTOP};
    return kiln_socket_pair(child_events) && fcntl(child_events[1], F_SETFL, O_NONBLOCK) == 0 &&
           sigaction(SIGCHLD, &action, NULL) == 0;
}

/* It is left unreaped, so that its number still names its group. Older Darwins report a stop too.
 */
static bool has_ended(pid_t compiler)
{
    siginfo_t change = {0};
    return waitid(P_PID, (id_t)compiler, &change, WEXITED | WNOHANG | WNOWAIT) != 0 ||
           (change.si_pid && change.si_code != CLD_STOPPED);
}

/* Whether the compiler ended before the host did. A child that the host forked may hold the socket
 * open after the host has gone, so the parent is watched too. */
static bool outlive(pid_t host, pid_t compiler)
{
    enum { WAIT_MILLISECONDS = 250 };
    /* Darwin's poll() ignores a descriptor unless some event is asked for. */
    struct pollfd watched[] = {{.fd = KILN_WORKER_CHANNEL, .events = POLLHUP},
                               {.fd = child_events[0], .events = POLLIN}};
    while (getppid() == host && !watched[0].revents) {
        if (has_ended(compiler))
            return true;
        poll(watched, sizeof watched / sizeof *watched, WAIT_MILLISECONDS);
        char event = 0;
        if (watched[1].revents)
            recv(child_events[0], &event, sizeof event, MSG_DONTWAIT);
    }
    return false;
}

/* The host waits for us, and must not wait long. A killed compiler runs no more code of its own,
 * but takes seconds to go at idle priority on a busy machine, and a GPU context is slow to tear
 * down. */
static void reap_briefly(pid_t compiler)
{
    enum { GRACE_MILLISECONDS = 100 };
    if (waitpid(compiler, NULL, WNOHANG) != 0)
        return;
    poll(&(struct pollfd){.fd = child_events[0], .events = POLLIN}, 1, GRACE_MILLISECONDS);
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
    int output = 0;
    const pid_t compiler = kiln_start_compiler(serve, &output);
    /* The compiler gets neither the handler nor its sockets. outlive() looks before it waits. */
    if (compiler < 0 || !watch_children())
        return false;
    const bool host_is_waiting = outlive(host, compiler);
    kill(-compiler, SIGKILL);
    if (host_is_waiting)
        report_death(report, compiler, output);
    else
        reap_briefly(compiler);
    return true;
}

void kiln_forget_output(void)
{
    if (ftruncate(STDERR_FILENO, 0) == 0)
        lseek(STDERR_FILENO, 0, SEEK_SET);
}
