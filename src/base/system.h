/* What is particular to Linux. */
#ifndef KILN_SYSTEM_H
#define KILN_SYSTEM_H

#include "base/hash.h"
#include "base/text.h"

#include <pthread.h>

/* A steady clock. */
double kiln_now(void);
void kiln_sleep(double seconds);
/* The time `seconds` from now, for a condition made by kiln_condition_init(). */
struct timespec kiln_deadline(double seconds);
void kiln_condition_init(pthread_cond_t *condition);

/* With a stack deep enough for a compiler, and deaf to the host's signals. */
bool kiln_thread_start(pthread_t *thread, void *(*run)(void *), void *argument);

/* Differs on each call, in each process and on each machine. */
kiln_hash kiln_unique_hash(void);

/* The instruction sets of this CPU. */
const char *kiln_cpu_features(kiln_arena *arena);

/* Absolute and free of links; NULL if unknown. */
const char *kiln_executable_path(kiln_arena *arena);
/* The file that clkiln's code is in: the shared library, or what it was linked into. */
const char *kiln_own_path(kiln_arena *arena);
/* Where the dynamic loader looks for that file's libraries: its run path, and the like. */
kiln_strings kiln_loader_directories(kiln_arena *arena);
/* The loaded shared library whose file name starts with `name`. */
const char *kiln_library_path(kiln_arena *arena, const char *name);

#endif
