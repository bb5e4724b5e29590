#include "os/machine.h"

#include <stdio.h>
#include <sys/auxv.h>
#include <sys/prctl.h>

kiln_cpu_text kiln_cpu_features(void)
{
    kiln_cpu_text features;
    const size_t used = (size_t)snprintf(features.text, sizeof features.text, "%lx %lx",
                                         getauxval(AT_HWCAP), getauxval(AT_HWCAP2));
    /* Code for Arm's scalable vectors may be compiled for one size of them. */
    const int vectors = prctl(PR_SVE_GET_VL, 0UL, 0UL, 0UL, 0UL);
    if (vectors >= 0)
        snprintf(features.text + used, sizeof features.text - used, " %x",
                 (unsigned)vectors & PR_SVE_VL_LEN_MASK);
    return features;
}
