#include "task/task.h"

void kiln_put_task(kiln_text *out, const kiln_task *task)
{
    kiln_put_number(out, task->kind);
    kiln_put_hash(out, task->key);
    kiln_put_number(out, task->outputs);
    kiln_put_number(out, task->needs_resources);
    kiln_put_unit(out, &task->unit);
    if (task->kind == KILN_TASK_PRELOAD)
        kiln_put_artifact(out, &task->input);
}

kiln_task kiln_get_task(kiln_reader *in, kiln_arena *arena)
{
    kiln_task task = {.kind = (kiln_task_kind)kiln_get_below(in, KILN_TASK_KIND_COUNT)};
    task.key = kiln_get_hash(in);
    task.outputs = (kiln_outputs)kiln_get_below(in, KILN_OUTPUTS_COUNT);
    task.needs_resources = kiln_get_below(in, 2);
    task.unit = kiln_get_unit(in, arena);
    if (task.kind == KILN_TASK_PRELOAD)
        task.input = kiln_get_artifact(in, arena);
    return task;
}
