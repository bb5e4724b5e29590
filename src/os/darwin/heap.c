#include "os/heap.h"

/* Apple's allocator takes megabytes at a time by itself. */
void kiln_grow_heaps_in_large_steps(void)
{
}
