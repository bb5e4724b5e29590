/* Identifies a driver's compiler, where its version strings do not. */
#include "runtime/opencl/calls.h"

#include "base/files.h"
#include "os/library.h"
#include "os/vendor_files.h"

static void collect_once(void *collector, const char *path)
{
    if (!kiln_strings_have(&((kiln_collector *)collector)->list, path))
        kiln_collect(collector, path);
}

static kiln_hash fingerprint(kiln_arena *arena, const char *driver, const char *const *libraries)
{
    kiln_collector files = {.arena = arena};
    if (!kiln_list_library_candidates(driver, libraries, collect_once, &files))
        arena->failed = true;
    kiln_text prints = {.arena = arena};
    kiln_put_fingerprint(&prints, driver);
    for (size_t i = 0; i < files.list.count; i++)
        kiln_put_fingerprint(&prints, files.list.items[i]);
    return kiln_hash_of(kiln_text_bytes(&prints));
}

void kiln_cl_identify_compiler(kiln_device *device, cl_platform_id platform)
{
    kiln_arena scratch = {0};
    const char *driver = kiln_cl_driver_library(&scratch, platform);
    const char *const *libraries =
        *driver ? kiln_compiler_libraries_of(kiln_path_base(driver)) : NULL;
    if (libraries) {
        const kiln_hex hex = kiln_hash_hex(fingerprint(&scratch, driver, libraries));
        kiln_device_identify(device, "the compiler's library", kiln_copy(&device->arena, hex.text));
    }
    device->arena.failed |= scratch.failed;
    kiln_arena_free(&scratch);
}
