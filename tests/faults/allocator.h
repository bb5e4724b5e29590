/* Stands between the library and the C library's allocators, through the linker's --wrap. It sees
 * the test's own calls too, but not the driver's. */
#ifndef TEST_ALLOCATOR_H
#define TEST_ALLOCATOR_H

#include <stdbool.h>
#include <stddef.h>

/* Fails the `nth` request from now, counted from 1, and with `for_good` all after it. 0 is none. */
void fail_allocation(size_t nth, bool for_good);
size_t failed_allocations(void);
/* Allocated minus freed. */
long live_allocations(void);

#endif
