#include "base/resources.h"

const char *clkiln_resource_name(clkiln_resource resource)
{
    static const char *const names[CLKILN_RESOURCE_COUNT] = {
        [CLKILN_REGISTERS] = "registers",          [CLKILN_SCALAR_REGISTERS] = "scalar_registers",
        [CLKILN_SPILL_BYTES] = "spill_bytes",      [CLKILN_PRIVATE_BYTES] = "private_bytes",
        [CLKILN_LOCAL_BYTES] = "local_bytes",      [CLKILN_SUBGROUP_SIZE] = "subgroup_size",
        [CLKILN_MAX_GROUP_SIZE] = "max_group_size"};
    return (size_t)resource < KILN_COUNT(names) ? names[resource] : "";
}

clkiln_resources *kiln_untold_resources(kiln_arena *arena, size_t count)
{
    clkiln_resources *rows = kiln_new(arena, KILN_MAX(count, 1), sizeof *rows);
    for (size_t i = 0; rows && i < count; i++)
        for (size_t each = 0; each < KILN_COUNT(rows->figures); each++)
            rows[i].figures[each] = CLKILN_NOT_TOLD;
    return rows;
}

const clkiln_resources *kiln_code_resources(const kiln_codec *wire, const clkiln_resources *rows,
                                            size_t count)
{
    /* A later release may write more figures for each kernel. */
    const size_t width =
        kiln_code_below(wire, rows ? CLKILN_RESOURCE_COUNT : 0, (int)KILN_COUNT(rows->figures) + 1);
    clkiln_resources *read = wire->in && width ? kiln_untold_resources(wire->arena, count) : NULL;
    for (size_t i = 0; i < count * width; i++) {
        const int64_t figure = wire->out && rows ? rows[i / width].figures[i % width] : 0;
        const uint64_t coded = kiln_code_number(wire, (uint64_t)figure);
        if (read)
            read[i / width].figures[i % width] = (int64_t)coded;
    }
    return wire->in ? read : rows;
}
