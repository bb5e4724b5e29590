/* How many compiles this process may run at once. */
#ifndef KILN_CAPACITY_H
#define KILN_CAPACITY_H

/* What the CPU affinity, the CPU quota and the memory limit allow; at least 1. `system_root` is ""
 * or, in tests, a folder that stands for "/". */
int kiln_parallel_capacity(const char *system_root);

#endif
