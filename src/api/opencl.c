/* The public functions that name OpenCL's types. */
#include "compiler/opencl/opencl.h"

#include "api/build.h"
#include "device/select.h"
#include "pipeline/handle.h"

#include <string.h>

clkiln_target clkiln_opencl_target(cl_context context, cl_device_id device)
{
    return (clkiln_target){.backend = CLKILN_BACKEND_OPENCL, .context = context, .device = device};
}

cl_program clkiln_build(clkiln *kiln, cl_context context, cl_device_id device,
                        const clkiln_request *request, clkiln_report **report)
{
    return kiln_build_program(kiln, clkiln_opencl_target(context, device), request, report);
}

cl_program clkiln_batch_take_program(clkiln_batch *batch, size_t index)
{
    return kiln_batch_take(batch, index, CLKILN_BACKEND_OPENCL, NULL);
}

static bool fail_for_lack_of_devices(kiln_arena *arena, const kiln_cl_platforms *platforms,
                                     clkiln_error *error)
{
    kiln_strings names = {0};
    for (size_t i = 0; i < platforms->count; i++)
        kiln_strings_add(arena, &names,
                         kiln_cl_platform_text(arena, platforms->items[i], CL_PLATFORM_NAME, NULL));
    const char *listed = kiln_strings_join(arena, &names, ", ");
    if (!kiln_arena_ok(arena, error))
        return false;
    if (!platforms->count)
        return kiln_fail(
            error, CLKILN_ERROR_NO_DEVICE,
            "no OpenCL platform was found; install your GPU's driver, or PoCL "
            "(pocl-opencl-icd) to use the CPU, and check OCL_ICD_VENDORS if it is set");
    return kiln_fail(error, CLKILN_ERROR_NO_DEVICE, "no OpenCL device was found on: %s%s", listed,
                     strstr(listed, "Portable Computing Language")
                         ? ". PoCL lists none when it cannot write its own cache, as with a "
                           "read-only home directory; set POCL_CACHE_DIR to a writable place"
                         : "");
}

static kiln_candidate describe_platform(kiln_arena *arena, cl_platform_id platform)
{
    const char *name = kiln_cl_platform_text(arena, platform, CL_PLATFORM_NAME, NULL);
    return (kiln_candidate){
        name,
        kiln_format(arena, "%s %s",
                    kiln_cl_platform_text(arena, platform, CL_PLATFORM_VENDOR, NULL),
                    kiln_cl_platform_text(arena, platform, CL_PLATFORM_VERSION, NULL)),
        CLKILN_DEVICE_OTHER};
}

static kiln_candidate describe_device(kiln_arena *arena, cl_device_id device)
{
    cl_platform_id platform = NULL;
    kiln_cl_device_value(device, CL_DEVICE_PLATFORM, sizeof platform, &platform, NULL);
    const kiln_candidate host =
        platform ? describe_platform(arena, platform) : (kiln_candidate){"", "", 0};
    return (kiln_candidate){kiln_cl_device_text(arena, device, CL_DEVICE_NAME, NULL),
                            kiln_format(arena, "%s %s %s",
                                        kiln_cl_device_text(arena, device, CL_DEVICE_VENDOR, NULL),
                                        host.name, host.also_named),
                            kiln_cl_device_type(device, NULL)};
}

/* A choice such as "gpu" matches a platform whose first device has that type. */
static bool narrow_platforms(kiln_arena *arena, kiln_cl_platforms *platforms, kiln_setting choice,
                             clkiln_error *error)
{
    kiln_candidate *candidates = kiln_new(arena, platforms->count, sizeof *candidates);
    for (size_t i = 0; candidates && i < platforms->count; i++) {
        kiln_cl_devices devices = {0};
        kiln_cl_list_devices(arena, platforms->items[i], &devices);
        candidates[i] = describe_platform(arena, platforms->items[i]);
        if (devices.count)
            candidates[i].type = kiln_cl_device_type(devices.items[0], NULL);
    }
    size_t chosen = 0;
    if (!kiln_arena_ok(arena, error) ||
        !kiln_select(candidates, platforms->count, choice, "platform", &chosen, error))
        return false;
    *platforms = (kiln_cl_platforms){platforms->items + chosen, 1, 1};
    return true;
}

static bool list_devices(kiln_arena *arena, kiln_setting platform, kiln_cl_devices *devices,
                         clkiln_error *error)
{
    kiln_cl_platforms platforms = kiln_cl_list_platforms(arena);
    if (platform.value && platforms.count && !narrow_platforms(arena, &platforms, platform, error))
        return false;
    for (size_t i = 0; i < platforms.count; i++)
        kiln_cl_list_devices(arena, platforms.items[i], devices);
    return devices->count ? kiln_arena_ok(arena, error)
                          : fail_for_lack_of_devices(arena, &platforms, error);
}

size_t clkiln_list_devices(clkiln *kiln, cl_device_id *devices, size_t capacity,
                           clkiln_error *error)
{
    (void)kiln;
    kiln_arena arena = {0};
    kiln_cl_devices all = {0};
    const size_t count = list_devices(&arena, (kiln_setting){0}, &all, error) ? all.count : 0;
    for (size_t i = 0; devices && i < count && i < capacity; i++)
        devices[i] = all.items[i];
    kiln_arena_free(&arena);
    return count;
}

static cl_device_id choose(kiln_arena *arena, const kiln_environment *environment,
                           const char *choice, clkiln_error *error)
{
    kiln_cl_devices devices = {0};
    if (!list_devices(arena, environment->platform, &devices, error))
        return NULL;
    kiln_candidate *candidates = kiln_new(arena, devices.count, sizeof *candidates);
    size_t count = 0;
    for (size_t i = 0; candidates && i < devices.count; i++) {
        candidates[count] = describe_device(arena, devices.items[i]);
        if (!environment->force_cpu || candidates[count].type == CLKILN_DEVICE_CPU)
            devices.items[count++] = devices.items[i];
    }
    size_t chosen = 0;
    const bool ok =
        kiln_arena_ok(arena, error) &&
        (count || kiln_fail(error, CLKILN_ERROR_NO_DEVICE,
                            "FORCE_CPU is set, but no OpenCL device is a CPU; install PoCL")) &&
        kiln_select(candidates, count, kiln_device_choice(environment, choice), "device", &chosen,
                    error);
    return ok && chosen < devices.count ? devices.items[chosen] : NULL;
}

cl_device_id clkiln_select_device(clkiln *kiln, const char *choice, clkiln_error *error)
{
    if (!kiln_check_handle(kiln, error))
        return NULL;
    kiln_arena arena = {0};
    cl_device_id device = choose(&arena, &kiln->environment, choice, error);
    kiln_arena_free(&arena);
    return device;
}
