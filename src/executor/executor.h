/* An executor is where a task runs. */
#ifndef KILN_EXECUTOR_H
#define KILN_EXECUTOR_H

#include "runtime/runtime.h"

typedef struct kiln_executor {
    /* Waits for the task's artifact, whose log is filled even on failure. */
    bool (*run)(struct kiln_executor *executor, const kiln_task *task, kiln_arena *arena,
                kiln_artifact *artifact, clkiln_error *error);
    double timeout; /* the seconds that the task may take; 0 is no limit */
} kiln_executor;

/* Every executor ends here, as nothing else calls a compiler. The task's files must be staged. With
 * a `context`, a compile may leave a live program in the artifact, which the caller must release.
 */
bool kiln_execute(const kiln_device *device, void *context, const kiln_task *task,
                  kiln_arena *arena, kiln_artifact *artifact, clkiln_error *error);

#endif
