/* NOLINTNEXTLINE(bugprone-reserved-identifier): it asks the C runtime for rand_s() */
#define _CRT_RAND_S
#include "os/machine.h"

#include "os/clock.h"
#include "os/windows/wide.h"

#include <stdio.h>
#include <stdlib.h>

/* Windows's heap has no such setting. */
void kiln_zero_allocations(bool is_on)
{
    (void)is_on;
}

kiln_cpu_text kiln_cpu_features(void)
{
    uint64_t present = 0;
    for (DWORD feature = 0; feature < 64; feature++)
        present |= (uint64_t)(IsProcessorFeaturePresent(feature) != 0) << feature;
    kiln_cpu_text features;
    snprintf(features.text, sizeof features.text, "%llx", present);
    return features;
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
