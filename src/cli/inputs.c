#include "inputs.h"

#include "manifest.h"
#include "os/text.h"

#include <string.h>

bool plan_make(plan *into, const arguments *args, clkiln_error *error)
{
    plan_start(into, args);
    if (!args->operands.count && !args->manifests.count)
        return refuse(error, "no kernel file was named; name one, or give --manifest FILE");
    for (size_t i = 0; i < args->operands.count; i++) {
        const char *name = args->operands.items[i];
        const char *suffix = strrchr(name, '.');
        if (suffix && kiln_equal_ignoring_case(suffix, ".json"))
            return refuse(error, "%s is not a kernel file; for a manifest, write --manifest %s",
                          name, name);
        const settings file = {.request.file = name};
        if (!plan_add(into, &(const settings *){&file}, 1, error))
            return false;
    }
    for (size_t i = 0; i < into->count; i++)
        into->programs[i].file_was_typed = true;
    for (size_t i = 0; i < args->manifests.count; i++)
        if (!manifest_read(into, args->manifests.items[i], error))
            return false;
    return true;
}
