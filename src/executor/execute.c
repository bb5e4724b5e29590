#include "executor/executor.h"

#include "os/clock.h"

static bool survey(const kiln_device *device, kiln_arena *arena, kiln_artifact *artifact,
                   clkiln_error *error)
{
    kiln_survey found = {0};
    kiln_text encoded = {.arena = arena};
    if (!device->compiler->survey(device, arena, &found, error))
        return false;
    kiln_code_survey(&(kiln_codec){.out = &encoded}, &found);
    artifact->kind = KILN_ARTIFACT_SURVEY;
    artifact->answers = kiln_text_bytes(&encoded);
    return kiln_arena_ok(arena, error);
}

bool kiln_execute(const kiln_device *device, void *context, const kiln_task *task,
                  kiln_arena *arena, kiln_artifact *artifact, clkiln_error *error)
{
    *artifact = (kiln_artifact){.device = device->facts.name,
                                .options = kiln_unit_options(arena, &task->unit)};
    if (!kiln_arena_ok(arena, error))
        return false;
    const double start = kiln_now();
    bool ok = false;
    if (task->kind == KILN_TASK_PRELOAD)
        ok = device->runtime->load(device, context, artifact->options, &task->input,
                                   &artifact->program, error);
    else if (task->kind == KILN_TASK_PROBE)
        ok = device->compiler->probe(device, context, task, arena, artifact, error);
    else if (task->kind == KILN_TASK_LINK)
        ok = device->compiler->link(device, context, task, arena, artifact, error);
    else if (task->kind == KILN_TASK_SURVEY)
        ok = survey(device, arena, artifact, error);
    else
        ok = device->compiler->compile(device, context, task, arena, artifact, error);
    artifact->seconds = kiln_now() - start;
    return ok;
}
