/* What processes take of the machine, for tests. */
#ifndef KILN_OS_TESTING_USAGE_H
#define KILN_OS_TESTING_USAGE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Stops all threads of another process, or lets them go on. */
bool kiln_set_suspended(int process, bool is_suspended);
bool kiln_runs_only_when_idle(int process);

/* The size of a block from malloc(); 0 for NULL. */
size_t kiln_block_size(void *block);
/* The bytes that the file system has given to a file. */
uint64_t kiln_space_taken(const char *path);

/* How the system words the ends KILN_STATUS_CRASHED and KILN_STATUS_ABORTED. */
extern const char kiln_crash_words[];
extern const char kiln_abort_words[];

#endif
