#include "os/posix/command_process.h"

#include "os/console.h"
#include "os/posix/descriptor.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static sigset_t inherited_mask;
static struct sigaction inherited_child_action;

void kiln_hold_signals(void)
{
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &inherited_mask);
    /* If it is ignored, the kernel drops the command's status. */
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, &inherited_child_action);
}

void kiln_release_signals(void)
{
    sigprocmask(SIG_SETMASK, &inherited_mask, NULL);
}

/* It waits for a byte on `channel`, and answers with an errno if it cannot be executed. */
static _Noreturn void become_command(const char *const *words, int channel)
{
    char go = 0;
    if (read(channel, &go, 1) != 1)
        _exit(1);
    sigaction(SIGCHLD, &inherited_child_action, NULL);
    sigprocmask(SIG_SETMASK, &inherited_mask, NULL);
    execvp(words[0], (char *const *)words);
    const int cause = errno;
    _exit(write(channel, &cause, sizeof cause) > 0 ? 1 : 2);
}

void kiln_obey_signal(int number)
{
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
    signal(number, SIG_DFL);
    raise(number);
    sigprocmask(SIG_UNBLOCK, &only, NULL);
    sigprocmask(SIG_BLOCK, &only, NULL);
}

kiln_command_end kiln_command_end_of(int status)
{
    return WIFEXITED(status) ? (kiln_command_end){.status = WEXITSTATUS(status)}
                             : (kiln_command_end){128 + WTERMSIG(status), WTERMSIG(status)};
}

static void release_streams(bool keeps_output)
{
    close(STDIN_FILENO);
    if (!keeps_output)
        close(STDOUT_FILENO);
    kiln_occupy_standard_streams();
}

bool kiln_command_fork(kiln_command_process *command, const char *const *words, bool keeps_output,
                       void (*prepare)(void))
{
    int ends[2];
    if (!kiln_socket_pair(ends))
        return false;
    *command = (kiln_command_process){fork(), ends[0]};
    if (command->id == 0) {
        close(ends[0]);
        if (prepare)
            prepare();
        become_command(words, ends[1]);
    }
    kiln_close(ends[1]);
    if (command->id < 0) {
        kiln_close(ends[0]);
        return false;
    }
    release_streams(keeps_output);
    return true;
}

void kiln_command_execute(const kiln_command_process *command)
{
    kiln_write_all(command->channel, (kiln_bytes){"", 1});
}

kiln_command_start kiln_command_finish(const kiln_command_process *command)
{
    int cause = 0;
    const bool has_failed =
        recv(command->channel, &cause, sizeof cause, MSG_DONTWAIT) == sizeof cause;
    close(command->channel);
    errno = cause;
    return has_failed ? KILN_COMMAND_NOT_EXECUTED : KILN_COMMAND_RAN;
}

char *kiln_path_for_loader(const char *path)
{
    return strdup(path);
}
