#include "os/posix/compiler_process.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

_Noreturn void kiln_be_compiler(kiln_serve_fn *serve)
{
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    fcntl(KILN_WORKER_CHANNEL, F_SETFD, FD_CLOEXEC);
    /* Drivers' exit handlers are slow, and there is nothing to save. */
    _exit(serve(KILN_WORKER_CHANNEL));
}
