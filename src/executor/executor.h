/* An executor is where a task runs. The two steps let one thread keep several busy at once. */
#ifndef KILN_EXECUTOR_H
#define KILN_EXECUTOR_H

#include "task/task.h"

typedef struct kiln_executor kiln_executor;
struct kiln_executor {
    /* Sends the task on its way. NULL if collect() does all the work. */
    void (*submit)(kiln_executor *executor, const kiln_task *task);
    /* Waits for the artifact, whose log is filled even on failure. */
    bool (*collect)(kiln_executor *executor, const kiln_task *task, kiln_arena *arena,
                    kiln_artifact *artifact, clkiln_error *error);
    double timeout; /* the seconds that the task may take; 0 is no limit */
};

#endif
