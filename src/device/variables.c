#include "device/variables.h"

#include "base/driver_variables.h"
#include "device/vendors.h"

#include <stdlib.h>
#include <string.h>

static unsigned readers_for(const clkiln_facts *facts)
{
    if (kiln_is_neo(facts))
        return KILN_READ_BY_INTEL_GPU;
    /* PoCL hands its work for an Intel GPU to that GPU's own compiler. */
    const bool uses_neo = facts->implementation == CLKILN_IMPLEMENTATION_POCL &&
                          facts->vendor == CLKILN_VENDOR_INTEL && facts->type == CLKILN_DEVICE_GPU;
    return kiln_implementations[facts->implementation].variable_readers |
           (uses_neo ? KILN_READ_BY_INTEL_GPU : 0);
}

kiln_strings kiln_device_variables(const clkiln_facts *facts, const kiln_environment *environment,
                                   kiln_arena *arena)
{
    const unsigned readers = readers_for(facts);
    kiln_strings own = {0};
    for (size_t i = 0; i < environment->driver_variables.count; i++)
        if (kiln_readers_of(environment->driver_variables.items[i]) & readers)
            kiln_strings_add(arena, &own, environment->driver_variables.items[i]);
    if (kiln_is_neo(facts))
        kiln_strings_add_all(arena, &own, &environment->neo_variables);
    return own;
}

static const char *first_missing(const kiln_strings *these, const kiln_strings *from)
{
    for (size_t i = 0; i < these->count; i++)
        if (!kiln_strings_have(from, these->items[i]))
            return these->items[i];
    return NULL;
}

const char *kiln_changed_variable(const clkiln_facts *facts, const kiln_environment *environment,
                                  kiln_arena *arena)
{
    const kiln_strings then = kiln_device_variables(facts, environment, arena);
    kiln_strings now = kiln_common_variables(arena, readers_for(facts));
    if (kiln_is_neo(facts)) {
        const kiln_strings further = kiln_neo_variables(arena);
        kiln_strings_add_all(arena, &now, &further);
    }
    const char *changed = first_missing(&now, &then);
    changed = changed ? changed : first_missing(&then, &now);
    return changed ? kiln_variable_name(arena, changed) : NULL;
}

const char *kiln_describe_changed_variable(const clkiln_facts *facts,
                                           const kiln_environment *environment, kiln_arena *arena)
{
    const char *name = kiln_changed_variable(facts, environment, arena);
    return name ? kiln_format(arena, "%s has changed since the handle was opened", name) : NULL;
}

kiln_strings kiln_compiler_identity(const clkiln_facts *facts, const kiln_strings *identity,
                                    kiln_arena *arena)
{
    kiln_strings kept = {0};
    for (size_t i = 0; i + 1 < identity->count; i += 2) {
        const unsigned readers = kiln_readers_of(identity->items[i + 1]);
        if (readers && !(readers & readers_for(facts)))
            continue;
        kiln_strings_add(arena, &kept, identity->items[i]);
        kiln_strings_add(arena, &kept, identity->items[i + 1]);
    }
    return kept;
}

/* ROCm counts a variable as on if it is "true" or starts with a number other than 0. */
bool kiln_rocm_leaves_on(const kiln_strings *variables, const char *name)
{
    const char *value = kiln_variable_value(variables, name);
    return !value || strcmp(value, "true") == 0 || strtol(value, NULL, 10) != 0;
}

bool kiln_rocm_forces_wavefront64(const kiln_strings *variables)
{
    bool is_forced = !kiln_rocm_leaves_on(variables, "GPU_ENABLE_WAVE32_MODE");
    for (size_t i = 0; i < variables->count; i++)
        is_forced |= strstr(variables->items[i], "-mwavefrontsize64") != NULL;
    return is_forced;
}
