#include "os/command.h"

#include "os/clock.h"
#include "os/linux/process_status.h"
#include "os/linux/witness.h"
#include "os/posix/command_process.h"
#include "os/posix/descriptor.h"
#include "os/process.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

void kiln_die_by_signal(int number)
{
    prctl(PR_SET_DUMPABLE, 0);
    kiln_obey_signal(number);
}

/* A request to stop cancels an earlier SIGCONT, even one that we have already taken. */
static bool is_cancelled(const siginfo_t *signal)
{
    sigset_t pending;
    sigpending(&pending);
    return signal->si_signo == SIGCONT &&
           (sigismember(&pending, SIGTSTP) || sigismember(&pending, SIGTTIN) ||
            sigismember(&pending, SIGTTOU));
}

static void pass_on(const siginfo_t *signal, pid_t command, const kiln_witness *witness)
{
    const bool has_it = kiln_witness_got(witness, signal) && getpgid(command) == getpgrp();
    const bool is_from_within =
        signal->si_code <= 0 &&
        (signal->si_pid == command || (witness->id && signal->si_pid == witness->id));
    if (has_it || is_from_within || is_cancelled(signal))
        return;
    if (signal->si_code == SI_QUEUE)
        sigqueue(command, signal->si_signo, signal->si_value);
    else
        kill(command, signal->si_signo);
}

/* Returns whether the command has ended. Its orphans are our children too. */
static bool reap(pid_t command, kiln_witness *witness, kiln_command_end *end)
{
    int status = 0;
    for (pid_t child = 0; (child = waitpid(-1, &status, WNOHANG | WUNTRACED)) > 0;) {
        if (child == witness->id && !WIFSTOPPED(status))
            witness->id = 0;
        if (child != command)
            continue;
        if (!WIFSTOPPED(status)) {
            *end = kiln_command_end_of(status);
            return true;
        }
        /* The shell learns that its job has stopped from us. */
        kiln_witness_wake_us(witness);
        kiln_obey_signal(WSTOPSIG(status));
    }
    return false;
}

static void attend(pid_t command, kiln_witness *witness, kiln_command_end *end)
{
    sigset_t all;
    sigfillset(&all);
    for (bool has_ended = false; !has_ended;) {
        siginfo_t signal;
        const int number = sigwaitinfo(&all, &signal);
        if (number == SIGCHLD)
            has_ended = reap(command, witness, end);
        else if (number > 0)
            pass_on(&signal, command, witness);
    }
}

typedef struct worker_search {
    int signal; /* to send to each, or 0 */
    bool has_found;
} worker_search;

static void signal_if_worker(void *user, int directory, const char *name)
{
    (void)directory;
    worker_search *search = user;
    const pid_t id = (pid_t)strtol(name, NULL, 10);
    const kiln_process_status status = id ? kiln_status_of_process(id) : (kiln_process_status){0};
    if (status.parent == getpid() && strcmp(status.name, kiln_worker_file_name) == 0) {
        search->has_found = true;
        kill(id, search->signal);
    }
}

static bool has_living_children(void)
{
    pid_t child = 0;
    while ((child = waitpid(-1, NULL, WNOHANG)) > 0)
        continue;
    return child == 0;
}

/* A worker ends by itself once its host has gone, and takes the driver's processes with it. */
static void outlast_workers(void)
{
    enum { SECONDS_TO_KILL = 2, SECONDS_TO_GIVE_UP = 30, WAIT_MICROSECONDS = 5000 };
    const double start = kiln_now();
    while (has_living_children() && kiln_now() - start < SECONDS_TO_GIVE_UP) {
        worker_search search = {.signal = kiln_now() - start < SECONDS_TO_KILL ? 0 : SIGKILL};
        kiln_visit_directory(AT_FDCWD, "/proc", signal_if_worker, &search);
        if (!search.has_found)
            return;
        usleep(WAIT_MICROSECONDS);
    }
}

static void die_with_parent(void)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

kiln_command_start kiln_run_command(const char *const *words, bool keeps_output,
                                    kiln_command_end *end)
{
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    kiln_command_process command;
    if (!kiln_command_fork(&command, words, keeps_output, die_with_parent))
        return KILN_COMMAND_NO_PROCESS;
    kiln_witness witness = kiln_witness_start(command.id);
    kiln_command_execute(&command);
    attend(command.id, &witness, end);
    kiln_witness_stop(&witness);
    outlast_workers();
    return kiln_command_finish(&command);
}
