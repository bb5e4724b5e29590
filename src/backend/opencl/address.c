/* How a worker finds the very device that its host has. */
#include "backend/opencl/opencl.h"

#include "base/files.h"

#include <CL/cl_icd.h>
#include <dlfcn.h>

/* Each object of an installable driver starts with a pointer to the driver's table of functions. */
const char *kiln_cl_driver_library(kiln_arena *arena, cl_platform_id platform)
{
    const cl_icd_dispatch *table = *(const cl_icd_dispatch *const *)platform;
    Dl_info found;
    if (!table || !dladdr(__extension__(void *) table->clBuildProgram, &found) || !found.dli_fname)
        return NULL;
    return kiln_path_real(arena, found.dli_fname);
}

/* The platform's place and the device's place in it. A sub-device is in no list, and has none. */
void kiln_cl_find_address(kiln_device *device, cl_platform_id platform)
{
    kiln_text address = {.arena = &device->arena};
    const kiln_cl_platforms platforms = kiln_cl_list_platforms(&device->arena);
    kiln_cl_devices devices = {0};
    kiln_cl_list_devices(&device->arena, platform, &devices);
    for (size_t p = 0; p < platforms.count; p++)
        for (size_t d = 0; platforms.items[p] == platform && d < devices.count && !address.size;
             d++)
            if (devices.items[d] == device->native) {
                kiln_put_number(&address, p);
                kiln_put_number(&address, d);
            }
    device->address = kiln_text_bytes(&address);
}

bool kiln_cl_reopen(void *driver, kiln_bytes address, clkiln_target *target, clkiln_error *error)
{
    (void)driver;
    kiln_reader in = {.rest = address};
    const uint64_t platform = kiln_get_number(&in);
    const uint64_t index = kiln_get_number(&in);
    kiln_arena arena = {0};
    const kiln_cl_platforms platforms = kiln_cl_list_platforms(&arena);
    kiln_cl_devices devices = {0};
    if (!in.failed && platform < platforms.count)
        kiln_cl_list_devices(&arena, platforms.items[platform], &devices);
    cl_device_id device = index < devices.count ? devices.items[index] : NULL;
    kiln_arena_free(&arena);
    if (!device)
        return kiln_fail(error, CLKILN_ERROR_NO_DEVICE, "the device is not there");
    *target = clkiln_opencl_target(kiln_cl_make_context(device, error), device);
    return target->context != NULL;
}
