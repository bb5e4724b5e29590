#include "os/linux/witness.h"

#include "os/linux/closing.h"
#include "os/linux/process_status.h"
#include "os/posix/descriptor.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* A question has a signal's number, or WAKE_US. The answer has it too if that signal is pending. */
enum { WAKE_US = -1 };
typedef struct message {
    int number;
    pid_t sender;
} message;

/* pkill and killall must not take it for its parent, by its name or by its arguments. */
static void change_name(void)
{
    static const char name[] = "signal-witness";
    prctl(PR_SET_NAME, name);
    char *end = program_invocation_name;
    for (char **entry = environ; *entry && end == program_invocation_name; entry++)
        if (*entry > end && (uintptr_t)*entry < getauxval(AT_EXECFN))
            end = *entry;
    memset(program_invocation_name, 0, (size_t)(end - program_invocation_name));
    if ((size_t)(end - program_invocation_name) >= sizeof name)
        memcpy(program_invocation_name, name, sizeof name);
}

static message take_pending(int number)
{
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
    siginfo_t signal = {0};
    const bool is_pending = sigtimedwait(&only, &signal, &(struct timespec){0}) == number;
    return (message){is_pending ? number : 0, signal.si_pid};
}

/* The parent may not have stopped yet, so this goes on until it speaks. */
static void wake_with_command(int channel, pid_t parent, pid_t command)
{
    enum { WAIT_MILLISECONDS = 100 };
    /* By stopping, the parent loses its own copies of these, and will not ask about them. */
    static const int numbers[] = {SIGTSTP, SIGTTIN, SIGTTOU, SIGCONT, 0};
    for (const int *number = numbers; *number; number++)
        take_pending(*number);
    while (poll(&(struct pollfd){.fd = channel, .events = POLLIN}, 1, WAIT_MILLISECONDS) == 0)
        if (kiln_status_of_process(command).state != 'T')
            kill(parent, SIGCONT);
}

static _Noreturn void become_witness(int channel, pid_t parent, pid_t command)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    change_name();
    dup2(channel, STDIN_FILENO);
    kiln_close_from(STDIN_FILENO + 1);
    message question;
    while (recv(STDIN_FILENO, &question, sizeof question, MSG_WAITALL) == sizeof question) {
        if (question.number == WAKE_US) {
            wake_with_command(STDIN_FILENO, parent, command);
        } else {
            const message answer = take_pending(question.number);
            send(STDIN_FILENO, &answer, sizeof answer, MSG_NOSIGNAL);
        }
    }
    _exit(0);
}

kiln_witness kiln_witness_start(pid_t command)
{
    int ends[2];
    if (!kiln_socket_pair(ends))
        return (kiln_witness){0};
    const pid_t parent = getpid();
    const pid_t id = fork();
    if (id == 0) {
        close(ends[0]);
        become_witness(ends[1], parent, command);
    }
    close(ends[1]);
    if (id > 0)
        return (kiln_witness){id, ends[0]};
    close(ends[0]);
    return (kiln_witness){0};
}

void kiln_witness_stop(kiln_witness *witness)
{
    if (witness->id) {
        kill(witness->id, SIGKILL);
        waitpid(witness->id, NULL, 0);
    }
    kiln_close(witness->channel);
    *witness = (kiln_witness){0};
}

static bool ask(const kiln_witness *witness, int number)
{
    const message question = {.number = number};
    return witness->id && send(witness->channel, &question, sizeof question, MSG_NOSIGNAL) > 0;
}

/* The kernel signals the youngest member of a group first, so the witness has it by now. */
bool kiln_witness_got(const kiln_witness *witness, const siginfo_t *signal)
{
    enum { WAIT_MILLISECONDS = 1000 };
    message answer = {0};
    /* An answer that came too late would pass for this one. */
    while (witness->id && recv(witness->channel, &answer, sizeof answer, MSG_DONTWAIT) > 0)
        continue;
    /* It was stopped with the group, and then we alone were continued. */
    if (witness->id && kiln_status_of_process(witness->id).state == 'T')
        kill(witness->id, SIGCONT);
    struct pollfd channel = {.fd = witness->channel, .events = POLLIN};
    return ask(witness, signal->si_signo) && poll(&channel, 1, WAIT_MILLISECONDS) > 0 &&
           recv(witness->channel, &answer, sizeof answer, MSG_DONTWAIT) == sizeof answer &&
           answer.number == signal->si_signo && answer.sender == signal->si_pid;
}

void kiln_witness_wake_us(const kiln_witness *witness)
{
    ask(witness, WAKE_US);
}
