#include "device/profile.h"

#include "base/error.h"
#include "device/vendors.h"

#include <string.h>

static bool assume_device(clkiln_facts *facts, const char *name, clkiln_error *error)
{
    enum { CURRENT_NVIDIA = 90 };
    for (int vendor = 1; vendor < KILN_VENDOR_COUNT; vendor++) {
        if (strcmp(name, kiln_vendors[vendor].as_name) != 0)
            continue;
        facts->vendor = (clkiln_vendor)vendor;
        facts->type = CLKILN_DEVICE_GPU;
        facts->warp_size = kiln_vendors[vendor].as_warp_size;
        facts->has_intel_subgroups = vendor == CLKILN_VENDOR_INTEL;
        if (vendor == CLKILN_VENDOR_NVIDIA && !facts->compute_capability)
            facts->compute_capability = CURRENT_NVIDIA;
        return true;
    }
    return kiln_fail(error, CLKILN_ERROR_INPUT,
                     "cannot build as \"%s\"; choose amd-gpu, nvidia-gpu, intel-gpu, arm-gpu, "
                     "qualcomm-gpu or apple-gpu",
                     name);
}

static int number_or(int override, int detected)
{
    return override == CLKILN_GENERIC ? 0 : override ? override : detected;
}

static bool switch_or(clkiln_switch override, bool detected)
{
    return override == CLKILN_AUTO ? detected : override == CLKILN_ON;
}

static void apply(clkiln_facts *facts, const clkiln_overrides *with)
{
    facts->vendor = (clkiln_vendor)number_or(with->vendor, (int)facts->vendor);
    facts->implementation =
        (clkiln_implementation)number_or(with->implementation, (int)facts->implementation);
    facts->type = (clkiln_device_type)number_or(with->type, (int)facts->type);
    facts->c_version = number_or(with->c_version, facts->c_version);
    facts->compute_capability = number_or(with->compute_capability, facts->compute_capability);
    facts->warp_size = number_or(with->warp_size, facts->warp_size);
    facts->has_half = switch_or(with->has_half, facts->has_half);
    facts->has_double = switch_or(with->has_double, facts->has_double);
    facts->has_intel_subgroups = switch_or(with->has_intel_subgroups, facts->has_intel_subgroups);
}

static bool check(const clkiln_overrides *with, clkiln_error *error)
{
    enum { SWITCHES = CLKILN_OFF + 1, LARGE = 1 << 16 };
    const struct {
        const char *name;
        int value;
        int lowest;
        int limit;
    } members[] = {
        {"vendor", with->vendor, CLKILN_GENERIC, KILN_VENDOR_COUNT},
        {"implementation", with->implementation, CLKILN_GENERIC, KILN_IMPLEMENTATION_COUNT},
        {"type", with->type, CLKILN_GENERIC, KILN_DEVICE_TYPE_COUNT},
        {"c_version", with->c_version, 0, LARGE},
        {"compute_capability", with->compute_capability, CLKILN_GENERIC, LARGE},
        {"warp_size", with->warp_size, 0, LARGE},
        {"has_half", (int)with->has_half, 0, SWITCHES},
        {"has_double", (int)with->has_double, 0, SWITCHES},
        {"has_intel_subgroups", (int)with->has_intel_subgroups, 0, SWITCHES},
        {"use_inline", (int)with->use_inline, 0, SWITCHES},
        {"use_mad", (int)with->use_mad, 0, SWITCHES},
        {"use_staggered_indices", (int)with->use_staggered_indices, 0, SWITCHES},
        {"use_global_fence", (int)with->use_global_fence, 0, SWITCHES},
    };
    for (size_t i = 0; i < KILN_COUNT(members); i++)
        if (members[i].value < members[i].lowest || members[i].value >= members[i].limit)
            return kiln_fail(error, CLKILN_ERROR_INPUT, "clkiln_overrides.%s cannot be %d",
                             members[i].name, members[i].value);
    return true;
}

bool kiln_profile_make(kiln_profile *profile, const clkiln_facts *facts,
                       const clkiln_request *request, clkiln_error *error)
{
    profile->real = profile->assumed = *facts;
    if (!kiln_adopt_struct(&profile->overrides, sizeof profile->overrides, request->overrides,
                           "clkiln_overrides", error) ||
        !check(&profile->overrides, error) ||
        (request->as_device && *request->as_device &&
         !assume_device(&profile->assumed, request->as_device, error)))
        return false;
    apply(&profile->real, &profile->overrides);
    apply(&profile->assumed, &profile->overrides);
    return true;
}
