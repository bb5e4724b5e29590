/* musl's allocator has no settings. */
#include "os/heap.h"
#include "os/machine.h"

void kiln_grow_heaps_in_large_steps(void)
{
}

void kiln_zero_allocations(bool is_on)
{
    (void)is_on;
}
