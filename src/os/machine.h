/* What this machine has, and how much of it this process may use. */
#ifndef KILN_OS_MACHINE_H
#define KILN_OS_MACHINE_H

#include <stdint.h>

/* How many compiles the CPU affinity, the CPU quota and the memory limit allow at once; at least 1.
 * `system_root` is "" or, in tests, a folder that stands for "/". */
int kiln_parallel_capacity(const char *system_root);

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
