/* A condition's clock cannot be chosen here, but <pthread.h> has a wait for a span of time. */
#include "os/thread.h"

#include "os/posix/clock.h"

#include <errno.h>
#include <pthread.h>

void kiln_condition_init(kiln_condition *condition)
{
    pthread_cond_init((pthread_cond_t *)condition, NULL);
}

bool kiln_condition_wait_for(kiln_condition *condition, kiln_mutex *mutex, double seconds)
{
    const struct timespec span = kiln_to_timespec(seconds > 0 ? seconds : 0);
    return pthread_cond_timedwait_relative_np((pthread_cond_t *)condition, (pthread_mutex_t *)mutex,
                                              &span) != ETIMEDOUT;
}
