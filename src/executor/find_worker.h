/* Finds the worker executable, wherever the installation has been moved to. */
#ifndef KILN_FIND_WORKER_H
#define KILN_FIND_WORKER_H

#include "base/text.h"

/* The executable that belongs to the library at `own_path`; NULL if there is none. */
const char *kiln_worker_find(kiln_arena *arena, const char *own_path);

#endif
