/* One piece of work for a compiler. A task is plain data that never changes once it is made, so any
 * thread, worker or rank can carry it out. */
#ifndef KILN_TASK_H
#define KILN_TASK_H

#include "source/unit.h"
#include "task/artifact.h"

typedef enum kiln_task_kind {
    KILN_TASK_COMPILE,
    KILN_TASK_PROBE,   /* measures the warp size under the unit's options */
    KILN_TASK_PRELOAD, /* loads `input` and drops it, which fills the driver's own cache */
    KILN_TASK_SURVEY,  /* see survey.h */
    KILN_TASK_KIND_COUNT
} kiln_task_kind;

/* What a compile yields. Each includes those before it. */
typedef enum kiln_outputs {
    KILN_OUTPUTS_LOG, /* and the kernels' names */
    KILN_OUTPUTS_BINARY,
    KILN_OUTPUTS_FAST_BINARY, /* which only a worker may make */
    KILN_OUTPUTS_COUNT
} kiln_outputs;

typedef struct kiln_task {
    kiln_task_kind kind;
    kiln_hash key; /* the hash of all that decides its artifact; see key.h */
    kiln_outputs outputs;
    bool needs_resources; /* even where they take time to learn */
    kiln_unit unit;
    kiln_artifact input;
} kiln_task;

/* What is read points into the input. */
void kiln_put_task(kiln_text *out, const kiln_task *task);
kiln_task kiln_get_task(kiln_reader *in, kiln_arena *arena);

#endif
