/* How the supervisor gets its compiler, which differs between systems. */
#ifndef KILN_OS_POSIX_COMPILER_PROCESS_H
#define KILN_OS_POSIX_COMPILER_PROCESS_H

#include "os/posix/descriptor.h"
#include "os/supervisor.h"

#include <sys/types.h>

/* Closes what the host has leaked to this process, and starts a child that runs `serve`. The child
 * dies with this process. It leads a group of its own, so that a linker that the driver runs can be
 * ended with it. `*output` is a nameless file with its standard error. Returns -1 on failure. */
pid_t kiln_start_compiler(kiln_serve_fn *serve, int *output);

/* What the child does once it is set up. */
_Noreturn void kiln_be_compiler(kiln_serve_fn *serve);

#endif
