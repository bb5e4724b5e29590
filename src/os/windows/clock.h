#ifndef KILN_OS_WINDOWS_CLOCK_H
#define KILN_OS_WINDOWS_CLOCK_H

#include "os/windows/wide.h"

/* A time-out for Windows: rounded up, and never INFINITE. */
DWORD kiln_to_milliseconds(double seconds);

#endif
