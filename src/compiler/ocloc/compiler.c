/* Intel's ocloc, which is the compiler of its GPU driver without the driver. */
#include "compiler/ocloc/compile.h"
#include "compiler/ocloc/families.h"
#include "compiler/ocloc/library.h"
#include "compiler/opencl/opencl.h"

#include <string.h>

/* Reads "skl, kbl, gen9, version or ...". A name such as gen9 or xe-hpg stands for several
 * devices, and would give an archive of binaries. */
static void add_archs(const char *list, kiln_arena *arena, kiln_strings *archs)
{
    static const char *const of_several[] = {"gen", "xe", NULL};
    for (bool has_more = true; has_more;) {
        list += strspn(list, ", ");
        const size_t size = strcspn(list, ", \r\n");
        const char *name = kiln_copy_bytes(arena, (kiln_bytes){list, size}).data;
        list += size;
        if (*name && *list != ' ' && !kiln_starts_with_any(name, of_several) &&
            !kiln_strings_have(archs, name))
            kiln_strings_add(arena, archs, name);
        has_more = *list == ',';
    }
}

/* Only the help has all the names in every release. It has two lists; dg2 may be in the second. */
static kiln_strings known_archs(const kiln_ocloc *ocloc)
{
    static const char heading[] = "<device_type> can be:";
    kiln_strings archs = {0};
    for (const char *at = kiln_ocloc_help(ocloc, "compile"); (at = strstr(at, heading));) {
        at += strlen(heading);
        add_archs(at, ocloc->arena, &archs);
    }
    return archs;
}

static const char *extensions_of(const kiln_ocloc *ocloc, const char *arch)
{
    if (!ocloc->is_early)
        return kiln_ocloc_query(ocloc, "CL_DEVICE_EXTENSIONS", arch);
    const kiln_strings extensions = kiln_intel_early_extensions(arch, ocloc->arena);
    return kiln_strings_join(ocloc->arena, &extensions, " ");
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
    return kiln_arena_ok(arena, error);
}

const kiln_compiler kiln_ocloc_compiler = {.prefers_worker = true,
                                           .set_up = kiln_cl_set_up,
                                           .compile = kiln_ocloc_compile,
                                           .probe = kiln_ocloc_probe,
                                           .survey = survey};
