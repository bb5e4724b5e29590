/* What this machine has, and how much of it this process may use. */
#ifndef KILN_OS_MACHINE_H
#define KILN_OS_MACHINE_H

#include <stdbool.h>
#include <stdint.h>

/* A compiler with its driver, on a large program. */
enum { KILN_BYTES_PER_COMPILE = 512 << 20 };

/* How many compiles the CPU affinity, the CPU quota and the memory limit allow at once; at least 1.
 * `system_root` is "" or, in tests, a folder that stands for "/". */
int kiln_parallel_capacity(const char *system_root);

/* While this is on, the process's larger allocations start as zeros. It is
 * for a library that reads memory before it writes it. Not every C library can do that. */
void kiln_zero_allocations(bool is_on);

typedef struct kiln_cpu_text {
    char text[160];
} kiln_cpu_text;

/* The instruction sets of this CPU. Keys hold this text. */
kiln_cpu_text kiln_cpu_features(void);

typedef struct kiln_seed {
    uint64_t words[4];
} kiln_seed;

/* Differs on each call, in each process and on each machine. */
kiln_seed kiln_unique_seed(void);

#endif
