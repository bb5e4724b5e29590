/* For the POSIX code and the folders of the systems that build on it. */
#ifndef KILN_OS_POSIX_CLOCK_H
#define KILN_OS_POSIX_CLOCK_H

#include "os/clock.h"

#include <time.h>

struct timespec kiln_to_timespec(double seconds);

#endif
