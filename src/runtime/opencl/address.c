/* How a worker finds the same device as its host. The worker's loader may list other drivers
 * than the host's did: the CUDA toolkit's cuts OCL_ICD_FILENAMES at its first colon, in place, and
 * an application may set the loader's variables and then unset them. */
#include "runtime/opencl/calls.h"

#include "os/environment.h"
#include "os/library.h"
#include "runtime/opencl/layers.h"

#include <string.h>

/* Each object of an installable driver starts with a pointer to the driver's table of functions.
 * The entry looked at here is one that clkiln's layer never replaces. */
const char *kiln_cl_driver_library(kiln_arena *arena, cl_platform_id platform)
{
    if (!strstr(kiln_cl_platform_text(arena, platform, CL_PLATFORM_EXTENSIONS, NULL), "cl_khr_icd"))
        return "";
    const cl_icd_dispatch *table = *(const cl_icd_dispatch *const *)platform;
    const char *library =
        table ? kiln_take(arena, kiln_library_holding((void (*)(void))table->clCreateBuffer))
              : NULL;
    return library ? library : "";
}

/* One library may have several platforms of one name. `known` is one of them, or NULL. */
static kiln_cl_devices list_devices(kiln_arena *arena, const char *library, const char *name,
                                    cl_platform_id known)
{
    const kiln_cl_platforms platforms = kiln_cl_list_platforms(arena);
    kiln_cl_devices devices = {0};
    for (size_t i = 0; i < platforms.count; i++) {
        cl_platform_id platform = platforms.items[i];
        if (platform == known ||
            (strcmp(kiln_cl_platform_text(arena, platform, CL_PLATFORM_NAME, NULL), name) == 0 &&
             strcmp(kiln_cl_driver_library(arena, platform), library) == 0))
            kiln_cl_list_devices(arena, platform, &devices);
    }
    return devices;
}

/* An address is the driver's library, the platform's name, the device's index there, and the
 * layers to go through. A sub-device is not listed, and so has no address. */
void kiln_cl_find_address(kiln_device *device, cl_platform_id platform)
{
    kiln_text address = {.arena = &device->arena};
    const char *library = kiln_cl_driver_library(&device->arena, platform);
    const kiln_cl_devices devices =
        list_devices(&device->arena, library, device->facts.platform, platform);
    const kiln_strings layers =
        kiln_cl_lower_layers ? *kiln_cl_lower_layers : kiln_cl_loaded_layers(&device->arena);
    device->layers = kiln_cl_identify_layers(&device->arena, &layers);
    for (size_t i = 0; i < devices.count && !address.size; i++)
        if (devices.items[i] == device->native) {
            kiln_put_string(&address, library);
            kiln_put_string(&address, device->facts.platform);
            kiln_put_number(&address, i);
            kiln_put_strings(&address, &layers);
        }
    device->address = kiln_text_bytes(&address);
}

/* Khronos's loader and the CUDA toolkit's read the first variable, and ocl-icd the second. Loading
 * no other driver saves time too. If the library is not a driver itself, another one loads it, and
 * the loader's settings are left alone so that it finds that one. */
static void load_only(const char *library)
{
    static const kiln_symbol entry = {"clGetExtensionFunctionAddress", 0, false};
    void (*function)(void) = NULL;
    if (!*library || kiln_load_symbols(library, &entry, 1, &function))
        return;
    kiln_set_variable("OCL_ICD_FILENAMES", library);
    kiln_set_variable("OCL_ICD_VENDORS", library);
}

bool kiln_cl_reopen(kiln_bytes address, clkiln_target *target, clkiln_error *error)
{
    kiln_reader in = {.rest = address};
    const char *library = kiln_get_string(&in);
    const char *platform = kiln_get_string(&in);
    const uint64_t index = kiln_get_number(&in);
    kiln_arena arena = {0};
    const kiln_strings layers = kiln_get_strings(&in, &arena);
    load_only(library);
    kiln_cl_ask_for_layers(&arena, &layers);
    const kiln_cl_devices devices = list_devices(&arena, library, platform, NULL);
    cl_device_id device = !in.failed && index < devices.count ? devices.items[index] : NULL;
    bool has_layers = !arena.failed;
    for (size_t i = 0; i < layers.count; i++)
        has_layers &= kiln_cl_is_layer(layers.items[i]);
    kiln_arena_free(&arena);
    if (!device)
        return kiln_fail(error, CLKILN_ERROR_NO_DEVICE, "the device is not there");
    if (!has_layers)
        return kiln_fail(error, CLKILN_ERROR_NO_DEVICE,
                         "its OpenCL loader does not load the layers that this process has");
    *target =
        (clkiln_target){CLKILN_BACKEND_OPENCL, kiln_cl_make_context(device, error), device, NULL};
    /* These are what a GPU in exclusive mode answers. */
    if (error->driver_code == CL_DEVICE_NOT_AVAILABLE || error->driver_code == CL_INVALID_DEVICE)
        error->status = CLKILN_ERROR_NO_DEVICE;
    return target->context != NULL;
}
