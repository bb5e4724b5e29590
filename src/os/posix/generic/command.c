/* For a system that does not say who sent a signal, and cannot tie a child to its parent. */
#include "os/command.h"

#include "os/posix/command_process.h"
#include "os/posix/descriptor.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static const int passed_on[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGABRT, SIGUSR1, SIGUSR2,  SIGALRM,
                                SIGTERM, SIGTSTP, SIGTTIN, SIGTTOU, SIGCONT, SIGWINCH, 0};

static volatile sig_atomic_t has_come[NSIG];

static void note_signal(int number)
{
    has_come[number] = true;
}

/* Not sigwait(): Darwin drops a signal whose action is to do nothing, even while it is blocked. */
static void catch_signal(int number)
{
    sigaction(number, &(struct sigaction){.sa_handler = note_signal}, NULL);
}

static void wait_for_signal(void)
{
    sigset_t others;
    sigfillset(&others);
    sigdelset(&others, SIGCHLD);
    for (const int *number = passed_on; *number; number++)
        sigdelset(&others, *number);
    sigsuspend(&others);
}

static bool is_in_foreground(pid_t group)
{
    const int terminal = kiln_open_at(AT_FDCWD, "/dev/tty", O_RDONLY | O_NONBLOCK | O_NOCTTY, 0);
    const bool is_in_front = terminal && tcgetpgrp(terminal) == group;
    kiln_close(terminal);
    return is_in_front;
}

/* A terminal sends these to its whole foreground group, so the command has them already. */
static bool is_from_terminal(int number, pid_t command)
{
    return (number == SIGINT || number == SIGQUIT || number == SIGTSTP || number == SIGWINCH) &&
           is_in_foreground(getpgid(command));
}

/* Returns whether one of them asked the job to stop. */
static bool pass_signals_on(pid_t command)
{
    const bool asks_to_stop = has_come[SIGTSTP];
    for (const int *number = passed_on; *number; number++) {
        if (has_come[*number] && !is_from_terminal(*number, command))
            kill(command, *number);
        has_come[*number] = false;
    }
    return asks_to_stop;
}

/* The shell learns that its job has stopped from us. But whoever stops the command alone will
 * continue it alone, and then nothing would wake us. */
static void stop_too(int number, bool is_asked_to_stop)
{
    if (number == SIGSTOP && !is_asked_to_stop)
        return;
    kiln_obey_signal(number);
    catch_signal(number);
}

static kiln_command_end attend(pid_t command)
{
    catch_signal(SIGCHLD);
    for (const int *number = passed_on; *number; number++)
        catch_signal(*number);
    for (bool is_asked_to_stop = false;;) {
        int status = 0;
        if (waitpid(command, &status, WNOHANG | WUNTRACED) != command) {
            wait_for_signal();
            is_asked_to_stop |= pass_signals_on(command);
        } else if (WIFSTOPPED(status)) {
            stop_too(WSTOPSIG(status), is_asked_to_stop);
            is_asked_to_stop = false;
        } else {
            return kiln_command_end_of(status);
        }
    }
}

/* The guard kills the command when our end of the lifeline closes, which only our death does. It
 * calls nothing that a signal handler may not. Returns its id, or -1. */
static pid_t start_guard(pid_t command, int *our_end)
{
    int lifeline[2];
    if (!kiln_socket_pair(lifeline))
        return -1;
    const pid_t guard = fork();
    if (guard == 0) {
        close(lifeline[0]);
        char nothing = 0;
        if (read(lifeline[1], &nothing, sizeof nothing) == 0)
            kill(command, SIGKILL);
        _exit(0);
    }
    kiln_close(lifeline[1]);
    *our_end = lifeline[0];
    return guard;
}

kiln_command_start kiln_run_command(const char *const *words, bool keeps_output,
                                    kiln_command_end *end)
{
    kiln_command_process command;
    if (!kiln_command_fork(&command, words, keeps_output, NULL))
        return KILN_COMMAND_NO_PROCESS;
    int lifeline = 0;
    const pid_t guard = start_guard(command.id, &lifeline);
    if (guard < 0) {
        /* The child gives up when its channel closes. */
        kiln_close(command.channel);
        kiln_close(lifeline);
        return KILN_COMMAND_NO_PROCESS;
    }
    kiln_command_execute(&command);
    *end = attend(command.id);
    kill(guard, SIGKILL);
    waitpid(guard, NULL, 0);
    kiln_close(lifeline);
    return kiln_command_finish(&command);
}

void kiln_die_by_signal(int number)
{
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    kiln_obey_signal(number);
}
