#include "os/clock.h"

#include "os/windows/clock.h"

DWORD kiln_to_milliseconds(double seconds)
{
    const double longest = INFINITE - 1;
    const double rounded_up = seconds * 1000 + 0.999;
    return seconds > 0 ? (DWORD)(rounded_up < longest ? rounded_up : longest) : 0;
}

double kiln_now(void)
{
    LARGE_INTEGER ticks;
    LARGE_INTEGER per_second;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&per_second);
    return (double)ticks.QuadPart / (double)per_second.QuadPart;
}

void kiln_sleep(double seconds)
{
    Sleep(kiln_to_milliseconds(seconds));
}
