#include "os/heap.h"

#include <malloc.h>

void kiln_grow_heaps_in_large_steps(void)
{
    enum { STEP = 16 << 20 };
    mallopt(M_TOP_PAD, STEP);
    /* That stops glibc from raising this limit by itself. */
    mallopt(M_MMAP_THRESHOLD, STEP);
}
