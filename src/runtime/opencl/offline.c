/* An architecture that its vendor's compiler builds for, with no driver. Its facts are completed by
 * a survey, so that only a worker has to load that compiler. */
#include "runtime/opencl/calls.h"

#include "base/driver_variables.h"
#include "compiler/offline.h"
#include "device/variables.h"

#include <string.h>

/* It starts the address. That of a real device starts with a path, or with "". */
static const char address_mark[] = "no driver";

static void identify(kiln_device *device, const kiln_offline_compiler *offline,
                     const kiln_environment *environment)
{
    kiln_arena *arena = &device->arena;
    kiln_arena scratch = {0};
    const kiln_hash files = kiln_offline_fingerprint(device->library, environment, &scratch);
    arena->failed |= scratch.failed;
    kiln_arena_free(&scratch);
    kiln_device_identify(device, "the GPU architecture", device->arch);
    kiln_device_identify(device, offline->name, kiln_copy(arena, kiln_hash_hex(files).text));
    kiln_device_identify(device, "clkiln's handling of this compiler", offline->revision);
    kiln_cl_identify_by_variables(device, &device->variables);
}

bool kiln_cl_describe_arch(kiln_device *device, const kiln_environment *environment,
                           clkiln_error *error)
{
    const kiln_offline_compiler *offline = kiln_offline_compiler_for(device->arch);
    const char *hosts_library = ((const kiln_cl_state *)device->driver)->hosts_library;
    device->library = hosts_library
                          ? hosts_library
                          : kiln_offline_find(offline, environment, &device->arena, error);
    if (!device->library)
        return false;
    device->compiler = offline->compiler;
    device->quirks = &kiln_implementations[offline->implementation];
    device->facts = (clkiln_facts){.backend = CLKILN_BACKEND_OPENCL,
                                   .vendor = offline->vendor,
                                   .implementation = offline->implementation,
                                   .type = CLKILN_DEVICE_GPU,
                                   .name = device->arch,
                                   .platform = offline->name,
                                   .driver_version = "",
                                   .extensions = ""};
    device->spirv_version = offline->spirv_version;
    device->address_bits =
        offline->has_short_pointers && offline->has_short_pointers(device->arch) ? 32 : 64;
    device->variables = kiln_device_variables(&device->facts, environment, &device->arena);
    identify(device, offline, environment);
    kiln_text address = {.arena = &device->arena};
    kiln_put_string(&address, address_mark);
    kiln_put_string(&address, device->arch);
    kiln_put_string(&address, device->library);
    device->address = kiln_text_bytes(&address);
    return true;
}

bool kiln_cl_reopen_arch(kiln_cl_state *state, kiln_bytes address, clkiln_target *target)
{
    kiln_reader in = {.rest = address};
    if (strcmp(kiln_get_string(&in), address_mark) != 0)
        return false;
    *target = (clkiln_target){.backend = CLKILN_BACKEND_OPENCL, .arch = kiln_get_string(&in)};
    state->hosts_library = kiln_get_string(&in);
    return true;
}
