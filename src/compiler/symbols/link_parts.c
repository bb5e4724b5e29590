#include "compiler/symbols/link_parts.h"

#include "compiler/symbols/faults.h"

/* The part has compiled before, so its log is known unless it fails now. */
static bool get_object(const kiln_device *device, const kiln_link_part *part, kiln_arena *arena,
                       kiln_artifact *object, clkiln_error *error)
{
    *object = part->object;
    if (object->binary.size)
        return true;
    const kiln_task task = {.outputs = KILN_OUTPUTS_BINARY, .unit = part->unit};
    object->options = kiln_unit_options(arena, &part->unit);
    return kiln_arena_ok(arena, error) &&
           device->compiler->compile(device, NULL, &task, arena, object, error);
}

bool kiln_link_parts(kiln_link_fn *link, const kiln_device *device, const kiln_task *task,
                     kiln_arena *arena, kiln_artifact *artifact, clkiln_error *error)
{
    const size_t count = task->parts.count;
    kiln_artifact *objects = kiln_new(arena, count, sizeof *objects);
    if (!objects)
        return kiln_fail_memory(error);
    for (size_t i = 0; i < count; i++)
        if (!get_object(device, &task->parts.items[i], arena, &objects[i], error)) {
            artifact->log = objects[i].log;
            return false;
        }
    const kiln_symbol_faults faults = kiln_find_symbol_faults(objects, count, arena);
    if (!kiln_arena_ok(arena, error))
        return false;
    if (*faults.certain)
        kiln_fail(error, CLKILN_ERROR_COMPILE, "the parts cannot be linked");
    else if (link(device, objects, count, arena, artifact, error))
        return true;
    if (error->status == CLKILN_ERROR_COMPILE && (*faults.certain || *faults.likely))
        artifact->log = kiln_bytes_of(kiln_format(arena, "%s%s%s", faults.certain, faults.likely,
                                                  artifact->log.size ? artifact->log.data : ""));
    return false;
}
