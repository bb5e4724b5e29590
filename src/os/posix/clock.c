#include "os/posix/clock.h"

struct timespec kiln_to_timespec(double seconds)
{
    const time_t whole = (time_t)seconds;
    return (struct timespec){whole, (long)((seconds - (double)whole) * 1e9)};
}

double kiln_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

void kiln_sleep(double seconds)
{
    const struct timespec span = kiln_to_timespec(seconds);
    nanosleep(&span, NULL);
}
