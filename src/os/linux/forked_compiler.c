/* The supervisor has loaded no driver and has no threads, so a copy of it can be the compiler. */
#include "os/posix/compiler_process.h"

#include "os/posix/system.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

static _Noreturn void become_compiler(kiln_serve_fn *serve, pid_t supervisor, int output)
{
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != supervisor)
        _exit(1);
    dup2(output, STDERR_FILENO);
    kiln_be_compiler(serve);
}

pid_t kiln_start_compiler(kiln_serve_fn *serve, int *output)
{
    kiln_close_inherited(KILN_WORKER_CHANNEL + 1);
    *output = memfd_create("stderr", MFD_CLOEXEC);
    const pid_t supervisor = getpid();
    const pid_t compiler = *output >= 0 ? fork() : -1;
    if (compiler == 0)
        become_compiler(serve, supervisor, *output);
    if (compiler > 0)
        setpgid(compiler, compiler);
    return compiler;
}

/* musl's sched_setscheduler() always fails. */
void kiln_run_only_when_idle(void)
{
    pthread_setschedparam(pthread_self(), SCHED_IDLE, &(struct sched_param){0});
}
