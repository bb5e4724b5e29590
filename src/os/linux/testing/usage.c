#include "os/testing_usage.h"

#include <malloc.h>
#include <sched.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

const char kiln_crash_words[] = "Segmentation fault";
const char kiln_abort_words[] = "Aborted";

bool kiln_set_suspended(int process, bool is_suspended)
{
    return process > 0 && kill(process, is_suspended ? SIGSTOP : SIGCONT) == 0;
}

/* musl's sched_getscheduler() always fails. */
bool kiln_runs_only_when_idle(int process)
{
    return syscall(SYS_sched_getscheduler, process) == SCHED_IDLE;
}

size_t kiln_block_size(void *block)
{
    return malloc_usable_size(block);
}

uint64_t kiln_space_taken(const char *path)
{
    enum { BLOCK_SIZE = 512 };
    struct stat status;
    return stat(path, &status) == 0 ? (uint64_t)status.st_blocks * BLOCK_SIZE : 0;
}
