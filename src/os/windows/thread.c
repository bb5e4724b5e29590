#include "os/thread.h"

#include "os/clock.h"
#include "os/windows/clock.h"

#include <stdlib.h>

_Static_assert(sizeof(SRWLOCK) <= sizeof(kiln_mutex), "a mutex fits");
_Static_assert(sizeof(CONDITION_VARIABLE) <= sizeof(kiln_condition), "a condition fits");

typedef struct errand {
    void *(*run)(void *);
    void *argument;
} errand;

static DWORD WINAPI run_errand(void *given)
{
    const errand own = *(errand *)given;
    free(given);
    own.run(own.argument);
    return 0;
}

bool kiln_thread_start(kiln_thread *thread, void *(*run)(void *), void *argument)
{
    enum { STACK_SIZE = 8 << 20 };
    errand *given = malloc(sizeof *given);
    if (!given)
        return false;
    *given = (errand){run, argument};
    HANDLE started =
        CreateThread(NULL, STACK_SIZE, run_errand, given, STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    if (started)
        thread->opaque = (uintptr_t)started;
    else
        free(given);
    return started;
}

void kiln_thread_join(kiln_thread thread)
{
    WaitForSingleObject((HANDLE)thread.opaque, INFINITE);
    CloseHandle((HANDLE)thread.opaque);
}

void kiln_mutex_init(kiln_mutex *mutex)
{
    InitializeSRWLock((SRWLOCK *)mutex);
}

/* Neither an SRW lock nor a condition variable owns anything. */
void kiln_mutex_destroy(kiln_mutex *mutex)
{
    (void)mutex;
}

void kiln_condition_destroy(kiln_condition *condition)
{
    (void)condition;
}

void kiln_mutex_lock(kiln_mutex *mutex)
{
    AcquireSRWLockExclusive((SRWLOCK *)mutex);
}

void kiln_mutex_unlock(kiln_mutex *mutex)
{
    ReleaseSRWLockExclusive((SRWLOCK *)mutex);
}

kiln_mutex *kiln_process_mutex(void)
{
    static union {
        SRWLOCK native;
        kiln_mutex own;
    } mutex = {SRWLOCK_INIT};
    return &mutex.own;
}

kiln_mutex *kiln_exit_mutex(void)
{
    static union {
        SRWLOCK native;
        kiln_mutex own;
    } mutex = {SRWLOCK_INIT};
    return &mutex.own;
}

void kiln_condition_init(kiln_condition *condition)
{
    InitializeConditionVariable((CONDITION_VARIABLE *)condition);
}

void kiln_condition_signal(kiln_condition *condition)
{
    WakeConditionVariable((CONDITION_VARIABLE *)condition);
}

void kiln_condition_broadcast(kiln_condition *condition)
{
    WakeAllConditionVariable((CONDITION_VARIABLE *)condition);
}

static bool is_woken(kiln_condition *condition, kiln_mutex *mutex, DWORD milliseconds)
{
    return SleepConditionVariableSRW((CONDITION_VARIABLE *)condition, (SRWLOCK *)mutex,
                                     milliseconds, 0);
}

void kiln_condition_wait(kiln_condition *condition, kiln_mutex *mutex)
{
    is_woken(condition, mutex, INFINITE);
}

/* A wait ends on a tick of a coarser clock, so it may end early. That passes for a spurious waking.
 */
bool kiln_condition_wait_for(kiln_condition *condition, kiln_mutex *mutex, double seconds)
{
    const double deadline = kiln_now() + seconds;
    return is_woken(condition, mutex, kiln_to_milliseconds(seconds)) || kiln_now() < deadline;
}
