#include "task/task.h"

#include "source/rendering.h"

const char *kiln_task_listing(kiln_arena *arena, const kiln_task *task)
{
    if (task->kind != KILN_TASK_LINK)
        return kiln_unit_listing(arena, &task->unit);
    kiln_text all = {.arena = arena};
    for (size_t i = 0; i < task->parts.count; i++)
        kiln_text_format(&all, "/* Part %zu of %zu */\n%s", i + 1, task->parts.count,
                         kiln_unit_listing(arena, &task->parts.items[i].unit));
    return kiln_text_bytes(&all).data;
}

void kiln_put_task(kiln_text *out, const kiln_task *task)
{
    kiln_put_number(out, task->kind);
    kiln_put_hash(out, task->key);
    kiln_put_number(out, task->outputs);
    kiln_put_number(out, task->needs_resources);
    kiln_put_number(out, task->outlook);
    kiln_put_number(out, task->avoids_pch);
    kiln_put_unit(out, &task->unit);
    if (task->kind == KILN_TASK_PRELOAD)
        kiln_put_artifact(out, &task->input);
    if (task->kind == KILN_TASK_LINK)
        kiln_put_number(out, task->parts.count);
    for (size_t i = 0; i < task->parts.count; i++) {
        kiln_put_unit(out, &task->parts.items[i].unit);
        kiln_put_artifact(out, &task->parts.items[i].object);
    }
}

kiln_task kiln_get_task(kiln_reader *in, kiln_arena *arena)
{
    kiln_task task = {.kind = (kiln_task_kind)kiln_get_below(in, KILN_TASK_KIND_COUNT)};
    task.key = kiln_get_hash(in);
    task.outputs = (kiln_outputs)kiln_get_below(in, KILN_OUTPUTS_COUNT);
    task.needs_resources = kiln_get_below(in, 2);
    task.outlook = (kiln_outlook)kiln_get_below(in, KILN_OUTLOOK_COUNT);
    task.avoids_pch = kiln_get_below(in, 2);
    task.unit = kiln_get_unit(in, arena);
    if (task.kind == KILN_TASK_PRELOAD)
        task.input = kiln_get_artifact(in, arena);
    for (size_t left = task.kind == KILN_TASK_LINK ? kiln_get_count(in) : 0; left > 0; left--) {
        kiln_link_part part = {.unit = kiln_get_unit(in, arena)};
        part.object = kiln_get_artifact(in, arena);
        (void)KILN_PUSH(arena, &task.parts, part);
    }
    return task;
}
