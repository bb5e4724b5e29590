/* The one place where a task meets a compiler, in the host and in a worker alike. */
#ifndef KILN_EXECUTE_H
#define KILN_EXECUTE_H

#include "runtime/runtime.h"

/* The task's files must be staged. With a `context`, a compile may leave a live program in the
 * artifact, which is the caller's to release. */
bool kiln_execute(const kiln_device *device, void *context, const kiln_task *task,
                  kiln_arena *arena, kiln_artifact *artifact, clkiln_error *error);

#endif
