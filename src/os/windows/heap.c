#include "os/heap.h"

/* Windows's heap does that by itself. */
void kiln_grow_heaps_in_large_steps(void)
{
}
