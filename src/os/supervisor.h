/* A worker is two processes: the compiler, which may crash or hang, and a supervisor that loads no
 * driver. So it can always tell the host how the compiler died, and always end the compiler when
 * the host goes. Only the worker executable has these functions. */
#ifndef KILN_OS_SUPERVISOR_H
#define KILN_OS_SUPERVISOR_H

#include "os/file.h"

/* Whether kiln_process_start() or a supervisor started this process. */
bool kiln_has_host(void);

/* Returns the compiler's exit status. */
typedef int kiln_serve_fn(kiln_descriptor channel);
/* `how` is like "it exited with status 3". `output` is what it printed on standard error. */
typedef void kiln_death_fn(kiln_descriptor channel, const char *how, const char *output);

/* Runs `serve` as the compiler, and calls `report` if that ends while the host is there. Returns
 * false if the compiler cannot be started. */
bool kiln_supervise(kiln_serve_fn *serve, kiln_death_fn *report);

/* These two are for the compiler. The first drops what it has printed so far. */
void kiln_forget_output(void);
void kiln_run_only_when_idle(void);

#endif
