/* GPU architectures, as NVRTC spells them. */
#include "compiler/nvrtc/calls.h"

#include <stdlib.h>
#include <string.h>

bool kiln_arch_parse(const char *name, kiln_arch *arch, clkiln_error *error)
{
    const bool is_virtual = kiln_starts_with(name, "compute_");
    const char *number = is_virtual || kiln_starts_with(name, "sm_") ? strchr(name, '_') + 1 : "";
    const size_t digits = strspn(number, "0123456789");
    const char *suffix = number + digits;
    if (digits < 2 || digits > 3 || *number == '0' ||
        (*suffix && strcmp(suffix, "a") != 0 && strcmp(suffix, "f") != 0))
        return kiln_fail(error, CLKILN_ERROR_INPUT,
                         "\"%s\" is not a CUDA architecture; name one such as sm_90, sm_90a "
                         "or compute_90",
                         name);
    *arch = (kiln_arch){(int)strtol(number, NULL, 10), is_virtual, suffix};
    const int first = *suffix == 'a' ? 90 : *suffix == 'f' ? 100 : 0;
    return arch->capability >= first ||
           kiln_fail(error, CLKILN_ERROR_INPUT,
                     "\"%s\" is not a CUDA architecture; the suffix %s starts with sm_%d%s", name,
                     suffix, first, suffix);
}

const char *kiln_arch_name(kiln_arena *arena, kiln_arch arch)
{
    return kiln_format(arena, "%s_%d%s", arch.is_virtual ? "compute" : "sm", arch.capability,
                       arch.suffix);
}

/* A cubin runs on later GPUs of its major version, but never between a Tegra and another kind. */
static bool cubin_runs_on(int made_for, int gpu)
{
    static const int tegras[] = {53, 62, 72, 87, 88, 101, 110};
    for (size_t i = 0; i < KILN_COUNT(tegras); i++)
        if (made_for == tegras[i] || gpu == tegras[i])
            return made_for == gpu;
    return made_for / 10 == gpu / 10 && made_for <= gpu;
}

bool kiln_arch_choose(const kiln_nvrtc *nvrtc, kiln_arch *arch, clkiln_error *error)
{
    const int wanted = arch->capability;
    int nearest = 0;
    int nearest_cubin = 0;
    for (int i = 0; i < nvrtc->arch_count && nvrtc->archs[i] <= wanted; i++) {
        nearest = nvrtc->archs[i];
        if (cubin_runs_on(nearest, wanted))
            nearest_cubin = nearest;
    }
    if (nearest == 0 || (nearest != wanted && *arch->suffix))
        return kiln_fail(error, CLKILN_ERROR_UNSUPPORTED,
                         "NVRTC %d.%d (%s) does not know sm_%d%s: it compiles for sm_%d to sm_%d; "
                         "set CUDA_HOME to %s toolkit",
                         nvrtc->major, nvrtc->minor, nvrtc->toolkit->library, wanted, arch->suffix,
                         nvrtc->archs[0], nvrtc->archs[nvrtc->arch_count - 1],
                         nearest == 0 ? "an older" : "a newer");
    arch->is_virtual = arch->is_virtual || nearest_cubin == 0;
    arch->capability = arch->is_virtual ? nearest : nearest_cubin;
    return true;
}
