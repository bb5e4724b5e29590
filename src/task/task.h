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
    KILN_TASK_LINK,    /* of `parts`; its own unit has only options and a directory */
    KILN_TASK_KIND_COUNT
} kiln_task_kind;

/* What a compile yields. Each includes those before it. */
typedef enum kiln_outputs {
    KILN_OUTPUTS_LOG, /* and the kernels' names */
    KILN_OUTPUTS_BINARY,
    KILN_OUTPUTS_FAST_BINARY, /* which only a worker may make */
    KILN_OUTPUTS_COUNT
} kiln_outputs;

/* What the process that compiles a task can expect next. It never changes the artifact. */
typedef enum kiln_outlook {
    KILN_OUTLOOK_UNKNOWN,
    KILN_OUTLOOK_VARIANTS, /* more tasks, from a batch that builds some file in several ways */
    KILN_OUTLOOK_LITTLE,   /* its batch has at most two unfinished programs for each thread */
    KILN_OUTLOOK_COUNT
} kiln_outlook;

/* If the object has no binary, or the driver refuses that, the linker compiles the unit itself. */
typedef struct kiln_link_part {
    kiln_unit unit;
    kiln_artifact object; /* it always has the part's `name` */
} kiln_link_part;

typedef struct kiln_task {
    kiln_task_kind kind;
    kiln_hash key; /* the hash of all that decides its artifact; see key.h */
    kiln_outputs outputs;
    bool needs_resources; /* even where they take time to learn */
    kiln_outlook outlook;
    bool avoids_pch; /* the NO_PCH variable, which a worker may not know the prefix of */
    kiln_unit unit;
    kiln_artifact input;
    KILN_LIST(kiln_link_part) parts; /* the main source comes first */
} kiln_task;

/* All the source of a compile or a link in one text, for people. */
const char *kiln_task_listing(kiln_arena *arena, const kiln_task *task);

/* What is read points into the input. */
void kiln_put_task(kiln_text *out, const kiln_task *task);
kiln_task kiln_get_task(kiln_reader *in, kiln_arena *arena);

#endif
