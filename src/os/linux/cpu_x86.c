#include "os/machine.h"

#include "os/x86/cpuid.h"

#include <string.h>

typedef struct glibc_leaf {
    unsigned present[KILN_CPUID_REGISTERS];
    unsigned active[KILN_CPUID_REGISTERS];
} glibc_leaf;

/* What <sys/platform/x86.h> declares since glibc 2.33. It is weak, so that a key depends on the C
 * library that clkiln runs with, and not on the one that it was built for. */
extern const glibc_leaf *glibc_leaf_at(unsigned index) __asm__("__x86_get_cpuid_feature_leaf")
    __attribute__((weak));

/* glibc has asked already; the CPUID instruction is slow in a virtual machine. */
static kiln_cpuid ask_glibc(void)
{
    static const unsigned indices[KILN_CPUID_LEAVES] = {0, 1, 2, 6};
    kiln_cpuid usable;
    for (size_t i = 0; i < KILN_CPUID_LEAVES; i++)
        memcpy(usable.leaves[i], glibc_leaf_at(indices[i])->active, sizeof usable.leaves[i]);
    return usable;
}

kiln_cpu_text kiln_cpu_features(void)
{
    return kiln_cpuid_text(glibc_leaf_at ? ask_glibc() : kiln_ask_cpuid());
}
