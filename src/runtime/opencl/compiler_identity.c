/* Identifies a driver's compiler, where its version strings do not. */
#include "runtime/opencl/describe.h"

#include "base/files.h"
#include "base/fingerprint.h"

/* Patch releases of ROCm share one version, and Intel's compiler is a package of its own. */
static const struct {
    const char *driver; /* the start of its file's name */
    const char *libraries[16];
} compilers[] = {
    {"libamdocl", {"libamd_comgr.so.2", "libamd_comgr.so.3", "libamd_comgr.so.4"}},
    {"libigdrcl",
     {"libigc.so.1", "libigc.so.2", "libigc.so.3", "libigdfcl.so.1", "libigdfcl.so.2",
      "libigdfcl.so.3", "libopencl-clang.so.14", "libopencl-clang.so.15", "libopencl-clang.so.16",
      "libopencl-clang.so.17", "libopencl-clang2.so.15", "libopencl-clang2.so.16",
      "libopencl-clang2.so.17"}},
};

static kiln_hash fingerprint(kiln_arena *arena, const char *driver, const char *const *libraries)
{
    const kiln_strings files = kiln_library_candidates(arena, driver, libraries);
    kiln_text prints = {.arena = arena};
    kiln_put_fingerprint(&prints, driver);
    for (size_t i = 0; i < files.count; i++)
        kiln_put_fingerprint(&prints, files.items[i]);
    return kiln_hash_of(kiln_text_bytes(&prints));
}

const char *kiln_cl_compiler_fingerprint(kiln_arena *arena, cl_platform_id platform)
{
    kiln_arena scratch = {0};
    const char *driver = kiln_cl_driver_library(&scratch, platform);
    const char *text = NULL;
    for (size_t i = 0; driver && i < KILN_COUNT(compilers); i++)
        if (kiln_starts_with(kiln_path_base(driver), compilers[i].driver))
            text = kiln_copy(
                arena, kiln_hash_hex(fingerprint(&scratch, driver, compilers[i].libraries)).text);
    arena->failed |= scratch.failed;
    kiln_arena_free(&scratch);
    return text;
}
