#include "os/posix/system.h"

#include <sys/syscall.h>
#include <unistd.h>

/* glibc's entry for the destructors of thread-local objects. */
extern int __cxa_thread_atexit_impl(void (*destroy)(void *), void *object, void *library);
extern void *__dso_handle;

void kiln_at_main_thread_exit(void (*run)(void *unused))
{
    if (syscall(SYS_gettid) == getpid())
        __cxa_thread_atexit_impl(run, NULL, &__dso_handle);
}
