#include "pipeline/spirv.h"

#include "task/key.h"

#include <inttypes.h>

static const char *text_setting_of(const clkiln_request *request, const kiln_option_lists *own,
                                   kiln_arena *arena)
{
    const kiln_defines defines = kiln_defines_merge(arena, &own->defines, &(kiln_defines){0});
    for (size_t i = 0; i < defines.count; i++)
        if (defines.items[i].value)
            return kiln_format(arena, "the define %s", defines.items[i].name);
    if (own->forced_includes.count)
        return "-include";
    if (request->preamble && *request->preamble)
        return "a preamble";
    if (request->routine && *request->routine)
        return "a routine";
    if (request->precision)
        return "a precision";
    /* It is a pragma. */
    return request->math == CLKILN_MATH_STRICT ? "strict math" : NULL;
}

static const char *name_of(const kiln_device *device, kiln_arena *arena)
{
    const clkiln_facts *facts = &device->facts;
    return facts->backend == CLKILN_BACKEND_CUDA
               ? "CUDA"
               : kiln_format(arena, "%s (%s %s)", facts->name, facts->platform,
                             facts->driver_version);
}

bool kiln_spirv_plan_make(kiln_spirv_plan *plan, const kiln_device *device,
                          const clkiln_request *request, const kiln_option_lists *own,
                          kiln_arena *arena, clkiln_error *error)
{
    if (device)
        *plan = (kiln_spirv_plan){.text_setting = text_setting_of(request, own, arena),
                                  .device = name_of(device, arena),
                                  .version = device->spirv_version,
                                  .address_bits = device->address_bits};
    return kiln_specs_take(&plan->specs, request->specs, request->spec_count, arena, error);
}

static bool check_device(const kiln_spirv_plan *plan, const kiln_spirv *module, const char *name,
                         clkiln_error *error)
{
    if (!plan->version)
        return kiln_fail(error, CLKILN_ERROR_UNSUPPORTED,
                         "%s takes no SPIR-V, which %s is; build its source, or choose another "
                         "device",
                         plan->device, name);
    const int highest = plan->version / 10 % 10;
    if (module->version > plan->version)
        return kiln_fail(error, CLKILN_ERROR_UNSUPPORTED,
                         "%s takes SPIR-V up to 1.%d, and %s is 1.%d; make it for that version, as "
                         "with llvm-spirv --spirv-max-version=1.%d",
                         plan->device, highest, name, module->version / 10 % 10, highest);
    return module->address_bits == plan->address_bits ||
           kiln_fail(error, CLKILN_ERROR_UNSUPPORTED,
                     "%s has %d-bit addresses, and %s is SPIR-V for %d bits", plan->device,
                     plan->address_bits, name, module->address_bits);
}

bool kiln_spirv_fit(const kiln_spirv_plan *plan, const kiln_snapshot *snapshot, clkiln_error *error)
{
    kiln_spirv *module = kiln_snapshot_spirv(snapshot);
    const char *name = snapshot->parts[KILN_PART_MAIN]->file->name;
    return (!plan->device || check_device(plan, module, name, error)) &&
           kiln_specs_apply(&plan->specs, module, name, error);
}

static kiln_bytes id_of(const uint32_t *id)
{
    return (kiln_bytes){(const char *)id, sizeof *id};
}

/* Returns the ids as text too: ", 1, 2". */
static const char *gather_ids(kiln_map *ids, const kiln_snapshot *snapshot)
{
    kiln_text list = {.arena = snapshot->reader.arena};
    for (size_t i = 0; i < snapshot->nodes.count; i++) {
        kiln_spirv *module = snapshot->nodes.items[i]->spirv;
        for (size_t c = 0; module && c < module->constants.count; c++) {
            const uint32_t *id = &module->constants.items[c].id;
            if (!kiln_map_get(ids, id_of(id)))
                kiln_text_format(&list, ", %" PRIu32, *id);
            kiln_map_set(list.arena, ids, id_of(id), module);
        }
    }
    return kiln_text_bytes(&list).data;
}

static bool check_ids(const kiln_specs *specs, const kiln_snapshot *snapshot, clkiln_error *error)
{
    if (!kiln_has_spirv(snapshot))
        return kiln_fail(
            error, CLKILN_ERROR_INPUT,
            "only SPIR-V has specialization constants; for source text, give a define");
    kiln_map ids = {0};
    const char *known = gather_ids(&ids, snapshot);
    if (!kiln_arena_ok(snapshot->reader.arena, error))
        return false;
    for (size_t i = 0; i < specs->count; i++)
        if (!kiln_map_get(&ids, id_of(&specs->items[i].id)))
            return kiln_fail(error, CLKILN_ERROR_INPUT,
                             "the SPIR-V has no specialization constant %" PRIu32 "; it has %s",
                             specs->items[i].id, *known ? known + 2 : "none");
    return true;
}

static size_t count_modules(const kiln_snapshot *snapshot)
{
    size_t count = 0;
    for (size_t i = 0; i < snapshot->nodes.count; i++)
        count += snapshot->nodes.items[i]->spirv != NULL;
    return count;
}

bool kiln_spirv_check_program(const kiln_spirv_plan *plan, const kiln_snapshot *snapshot,
                              clkiln_error *error)
{
    if (plan->text_setting && kiln_is_all_spirv(snapshot))
        return kiln_fail(error, CLKILN_ERROR_INPUT,
                         "%s cannot act on SPIR-V, which is compiled already; leave it out, or set "
                         "a specialization constant",
                         plan->text_setting);
    return !plan->specs.count || check_ids(&plan->specs, snapshot, error);
}

bool kiln_has_spirv(const kiln_snapshot *snapshot)
{
    return count_modules(snapshot) > 0;
}

bool kiln_is_all_spirv(const kiln_snapshot *snapshot)
{
    return snapshot->nodes.count && count_modules(snapshot) == snapshot->nodes.count;
}

kiln_strings kiln_spirv_options(const kiln_strings *options, kiln_arena *arena)
{
    kiln_strings kept = {0};
    for (size_t i = 0; i < options->count; i++)
        if (!kiln_starts_with(options->items[i], "-D"))
            kiln_strings_add(arena, &kept, options->items[i]);
    return kept;
}

void kiln_spirv_add_to_key(kiln_text *ingredients, const kiln_spirv *module)
{
    kiln_arena *arena = ingredients->arena;
    kiln_map added = {0};
    for (size_t i = 0; i < module->constants.count; i++) {
        const kiln_spirv_constant *constant = &module->constants.items[i];
        if (!constant->is_set || kiln_map_get(&added, id_of(&constant->id)))
            continue;
        kiln_map_set(arena, &added, id_of(&constant->id), arena);
        kiln_key_add(ingredients,
                     kiln_format(arena, "specialization constant %" PRIu32, constant->id),
                     kiln_bytes_of(kiln_format(arena, "%" PRIx64, kiln_spirv_get(constant))));
    }
}
