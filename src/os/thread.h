/* Threads, mutexes and condition variables. The members of these types belong to src/os. */
#ifndef KILN_OS_THREAD_H
#define KILN_OS_THREAD_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef struct kiln_thread {
    uintptr_t opaque;
} kiln_thread;

typedef struct kiln_mutex {
    uint64_t opaque[8];
} kiln_mutex;

typedef struct kiln_condition {
    uint64_t opaque[8];
} kiln_condition;

/* The thread has a stack deep enough for a compiler, and gets none of the host's signals. */
bool kiln_thread_start(kiln_thread *thread, void *(*run)(void *), void *argument);
void kiln_thread_join(kiln_thread thread);

void kiln_mutex_init(kiln_mutex *mutex);
void kiln_mutex_destroy(kiln_mutex *mutex);
void kiln_mutex_lock(kiln_mutex *mutex);
void kiln_mutex_unlock(kiln_mutex *mutex);
/* The one mutex of the process, for a library that cannot be called from two threads at once. */
kiln_mutex *kiln_process_mutex(void);
/* Another such, for os/exit.h alone. */
kiln_mutex *kiln_exit_mutex(void);

void kiln_condition_init(kiln_condition *condition);
void kiln_condition_destroy(kiln_condition *condition);
void kiln_condition_signal(kiln_condition *condition);
void kiln_condition_broadcast(kiln_condition *condition);
void kiln_condition_wait(kiln_condition *condition, kiln_mutex *mutex);
/* Returns false if the time ran out, by the clock of kiln_now(). */
bool kiln_condition_wait_for(kiln_condition *condition, kiln_mutex *mutex, double seconds);

#endif
