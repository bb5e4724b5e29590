/* Time, in seconds. */
#ifndef KILN_OS_CLOCK_H
#define KILN_OS_CLOCK_H

/* Reads a monotonic clock. The result is always above zero. */
double kiln_now(void);
void kiln_sleep(double seconds);

#endif
