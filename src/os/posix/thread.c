#include "os/thread.h"

#include <pthread.h>
#include <signal.h>

_Static_assert(sizeof(pthread_t) <= sizeof(kiln_thread), "a thread fits");
_Static_assert(sizeof(pthread_mutex_t) <= sizeof(kiln_mutex), "a mutex fits");
_Static_assert(sizeof(pthread_cond_t) <= sizeof(kiln_condition), "a condition fits");

bool kiln_thread_start(kiln_thread *thread, void *(*run)(void *), void *argument)
{
    enum { STACK_SIZE = 8 << 20 };
    /* Fault signals are not blocked, so that the host's crash handler still sees them. */
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP};
    sigset_t blocked;
    sigset_t before;
    sigfillset(&blocked);
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
        sigdelset(&blocked, faults[i]);

    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    pthread_sigmask(SIG_SETMASK, &blocked, &before);
    pthread_t started;
    const bool ok = pthread_create(&started, &attributes, run, argument) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    if (ok)
        thread->opaque = (uintptr_t)started;
    return ok;
}

void kiln_thread_join(kiln_thread thread)
{
    pthread_join((pthread_t)thread.opaque, NULL);
}

void kiln_mutex_init(kiln_mutex *mutex)
{
    pthread_mutex_init((pthread_mutex_t *)mutex, NULL);
}

void kiln_mutex_destroy(kiln_mutex *mutex)
{
    pthread_mutex_destroy((pthread_mutex_t *)mutex);
}

void kiln_mutex_lock(kiln_mutex *mutex)
{
    pthread_mutex_lock((pthread_mutex_t *)mutex);
}

void kiln_mutex_unlock(kiln_mutex *mutex)
{
    pthread_mutex_unlock((pthread_mutex_t *)mutex);
}

kiln_mutex *kiln_process_mutex(void)
{
    static union {
        pthread_mutex_t native;
        kiln_mutex own;
    } mutex = {PTHREAD_MUTEX_INITIALIZER};
    return &mutex.own;
}

kiln_mutex *kiln_exit_mutex(void)
{
    static union {
        pthread_mutex_t native;
        kiln_mutex own;
    } mutex = {PTHREAD_MUTEX_INITIALIZER};
    return &mutex.own;
}

void kiln_condition_destroy(kiln_condition *condition)
{
    pthread_cond_destroy((pthread_cond_t *)condition);
}

void kiln_condition_signal(kiln_condition *condition)
{
    pthread_cond_signal((pthread_cond_t *)condition);
}

void kiln_condition_broadcast(kiln_condition *condition)
{
    pthread_cond_broadcast((pthread_cond_t *)condition);
}

void kiln_condition_wait(kiln_condition *condition, kiln_mutex *mutex)
{
    pthread_cond_wait((pthread_cond_t *)condition, (pthread_mutex_t *)mutex);
}
