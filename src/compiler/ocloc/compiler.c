/* Intel's ocloc, which is the compiler of its GPU driver without the driver. */
#include "compiler/ocloc/compile.h"
#include "compiler/ocloc/families.h"
#include "compiler/ocloc/library.h"
#include "compiler/opencl/opencl.h"

#include <string.h>

/* Only the help has the names in every release: "skl, kbl, gen9." A name such as gen9 or xe-hpg
 * stands for several devices, and would give an archive of binaries. */
static kiln_strings known_archs(const kiln_ocloc *ocloc)
{
    static const char heading[] = "All supported acronyms:";
    static const char *const of_several[] = {"gen", "xe", NULL};
    kiln_strings archs = {0};
    const char *list = kiln_after(strstr(kiln_ocloc_help(ocloc, "ids"), heading), heading);
    for (size_t size; list && (size = strcspn(list += strspn(list, ", "), ",.\n")); list += size)
        if (!kiln_starts_with_any(list, of_several))
            kiln_strings_format(ocloc->arena, &archs, "%.*s", (int)size, list);
    /* Some releases take this name without listing it. */
    if (kiln_strings_have(&archs, "dg2-g10") && !kiln_strings_have(&archs, "dg2"))
        kiln_strings_add(ocloc->arena, &archs, "dg2");
    return archs;
}

static const char *extensions_of(const kiln_ocloc *ocloc, const char *arch)
{
    return ocloc->is_early ? kiln_intel_early_extensions(arch, ocloc->arena)
                           : kiln_ocloc_query(ocloc, "CL_DEVICE_EXTENSIONS", arch);
}

static bool survey(const kiln_device *device, kiln_arena *arena, kiln_survey *found,
                   clkiln_error *error)
{
    /* The driver gives every GPU OpenCL C 3.0, and sub-groups of up to 32. */
    enum { C_VERSION = 300, WIDEST_SUBGROUP = 32 };
    kiln_ocloc ocloc;
    if (!kiln_ocloc_open(&ocloc, device, arena, error))
        return false;
    *found = (kiln_survey){.version = kiln_ocloc_query(&ocloc, "OCL_DRIVER_VERSION", NULL),
                           .archs = known_archs(&ocloc)};
    if (kiln_strings_have(&found->archs, device->arch)) {
        found->extensions = extensions_of(&ocloc, device->arch);
        found->has_double = kiln_has_word(found->extensions, "cl_khr_fp64");
        found->c_version = C_VERSION;
        found->warp_size = WIDEST_SUBGROUP;
    }
    return kiln_arena_ok(arena, error) &&
           (found->archs.count ||
            kiln_fail(error, CLKILN_ERROR_NO_DEVICE,
                      "%s lists no architecture; clkiln needs ocloc 22.28 or later",
                      device->library));
}

const kiln_compiler kiln_ocloc_compiler = {.prefers_worker = true,
                                           .set_up = kiln_cl_set_up,
                                           .compile = kiln_ocloc_compile,
                                           .link = kiln_ocloc_link,
                                           .probe = kiln_ocloc_probe,
                                           .survey = survey};
