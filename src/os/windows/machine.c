/* NOLINTNEXTLINE(bugprone-reserved-identifier): it asks the C runtime for rand_s() */
#define _CRT_RAND_S
#include "os/machine.h"

#include "os/clock.h"
#include "os/windows/wide.h"
#include "os/x86/cpuid.h"

#include <stdlib.h>

/* Windows's heap has no such setting. */
void kiln_zero_allocations(bool is_on)
{
    (void)is_on;
}

kiln_cpu_text kiln_cpu_features(void)
{
    return kiln_cpuid_text(kiln_ask_cpuid());
}

/* rand_s() asks the system's generator. */
kiln_seed kiln_unique_seed(void)
{
    kiln_seed seed = {{(uint64_t)(kiln_now() * 1e9), GetCurrentThreadId()}};
    for (size_t i = 2; i < ARRAYSIZE(seed.words); i++) {
        unsigned halves[2] = {0};
        rand_s(&halves[0]);
        rand_s(&halves[1]);
        seed.words[i] = (uint64_t)halves[0] << 32 | halves[1];
    }
    return seed;
}
