/* The architectures that comgr knows. Its LLVM can crash on any other name. */
#include "compiler/comgr/comgr.h"

#include <string.h>

bool kiln_comgr_list_archs(const kiln_comgr *comgr, kiln_arena *arena, kiln_strings *archs,
                           clkiln_error *error)
{
    size_t count = 0;
    if (!KILN_COMGR_CALL(comgr, error, get_isa_count, &count))
        return false;
    for (size_t i = 0; i < count; i++) {
        const char *isa = NULL;
        if (!KILN_COMGR_CALL(comgr, error, get_isa_name, i, &isa))
            return false;
        /* ROCm's OpenCL builds for one processor, and never for a family. */
        const char *arch = kiln_after(isa, KILN_COMGR_TRIPLE);
        if (arch && !kiln_ends_with(arch, "-generic"))
            kiln_strings_add(arena, archs, kiln_copy(arena, arch));
    }
    return kiln_arena_ok(arena, error);
}

/* `settings` is like ":sramecc+:xnack-". Each feature may be set once. */
static bool are_among(const kiln_comgr *comgr, kiln_comgr_handle features, const char *settings,
                      kiln_arena *arena)
{
    while (*settings == ':') {
        const size_t size = strcspn(++settings, ":+-");
        const char *name = kiln_copy_bytes(arena, (kiln_bytes){settings, size}).data;
        settings += size;
        if ((*settings != '+' && *settings != '-') || strstr(++settings, name) ||
            !kiln_comgr_look_up(comgr, features, name, arena))
            return false;
    }
    return !*settings;
}

static bool has_features(const kiln_comgr *comgr, const char *processor, const char *settings,
                         kiln_arena *arena)
{
    kiln_comgr_handle isa;
    if (comgr->get_isa_metadata(kiln_format(arena, KILN_COMGR_TRIPLE "%s", processor), &isa) !=
        KILN_COMGR_SUCCESS)
        return false;
    kiln_comgr_handle features;
    const bool has_any = comgr->metadata_lookup(isa, "Features", &features) == KILN_COMGR_SUCCESS;
    const bool has_all = has_any && are_among(comgr, features, settings, arena);
    if (has_any)
        (void)comgr->destroy_metadata(features);
    (void)comgr->destroy_metadata(isa);
    return has_all;
}

bool kiln_comgr_knows_arch(const kiln_comgr *comgr, const kiln_strings *archs, const char *arch,
                           kiln_arena *arena)
{
    const size_t size = strcspn(arch, ":");
    const char *processor = kiln_copy_bytes(arena, (kiln_bytes){arch, size}).data;
    return kiln_strings_have(archs, processor) &&
           (!arch[size] || has_features(comgr, processor, arch + size, arena));
}
