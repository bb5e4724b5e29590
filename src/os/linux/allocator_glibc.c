#include "os/heap.h"
#include "os/machine.h"

#include <malloc.h>

void kiln_grow_heaps_in_large_steps(void)
{
    enum { STEP = 16 << 20 };
    mallopt(M_TOP_PAD, STEP);
    /* That stops glibc from raising this limit by itself. */
    mallopt(M_MMAP_THRESHOLD, STEP);
}

void kiln_zero_allocations(bool is_on)
{
    /* New memory is filled with the complement. */
    mallopt(M_PERTURB, is_on ? 0xff : 0);
}
