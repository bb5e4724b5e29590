/* Time, in seconds. */
#ifndef KILN_OS_CLOCK_H
#define KILN_OS_CLOCK_H

/* A steady clock, which is above zero. */
double kiln_now(void);
void kiln_sleep(double seconds);

#endif
