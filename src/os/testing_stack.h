/* How much stack a function takes. Only for tests. */
#ifndef KILN_OS_TESTING_STACK_H
#define KILN_OS_TESTING_STACK_H

#include <stddef.h>

/* Calls `run` on a new thread, and returns how many bytes of stack that took; 0 on failure. */
size_t kiln_stack_taken_by(void (*run)(void *), void *argument);

#endif
