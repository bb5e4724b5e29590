#include "os/machine.h"

#include "os/clock.h"

#include <malloc.h>
#include <stdio.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/random.h>
#include <sys/syscall.h>
#include <unistd.h>
#ifdef __x86_64__
#include <sys/platform/x86.h>
#endif

void kiln_zero_allocations(bool is_on)
{
    /* New memory is filled with the complement. */
    mallopt(M_PERTURB, is_on ? 0xff : 0);
}

kiln_cpu_text kiln_cpu_features(void)
{
    kiln_cpu_text features = {""};
#ifdef __x86_64__
    /* glibc has asked already; the CPUID instruction is slow in a virtual machine. */
    static const unsigned leaves[] = {CPUID_INDEX_1, CPUID_INDEX_7, CPUID_INDEX_80000001,
                                      CPUID_INDEX_7_ECX_1};
    for (size_t i = 0; i < sizeof leaves / sizeof *leaves; i++) {
        const unsigned *usable = __x86_get_cpuid_feature_leaf(leaves[i])->active_array;
        const size_t used = strlen(features.text);
        snprintf(features.text + used, sizeof features.text - used, "%x %x %x %x ", usable[0],
                 usable[1], usable[2], usable[3]);
    }
#else
    snprintf(features.text, sizeof features.text, "%lx %lx", getauxval(AT_HWCAP),
             getauxval(AT_HWCAP2));
#endif
    return features;
}

kiln_seed kiln_unique_seed(void)
{
    /* The clock and the thread stand in early in boot, when there is no randomness yet. */
    kiln_seed seed = {{(uint64_t)(kiln_now() * 1e9), (uint64_t)syscall(SYS_gettid)}};
    if (getrandom(&seed.words[2], 2 * sizeof *seed.words, GRND_NONBLOCK) <= 0)
        seed.words[2] = seed.words[3] = 0;
    return seed;
}
