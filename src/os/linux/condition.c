/* Waiting by the steady clock, which not every POSIX system offers in this way. */
#include "os/thread.h"

#include "os/posix/clock.h"

#include <errno.h>
#include <pthread.h>

void kiln_condition_init(kiln_condition *condition)
{
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init((pthread_cond_t *)condition, &attributes);
    pthread_condattr_destroy(&attributes);
}

bool kiln_condition_wait_for(kiln_condition *condition, kiln_mutex *mutex, double seconds)
{
    const struct timespec deadline = kiln_to_timespec(kiln_now() + seconds);
    return pthread_cond_timedwait((pthread_cond_t *)condition, (pthread_mutex_t *)mutex,
                                  &deadline) != ETIMEDOUT;
}
