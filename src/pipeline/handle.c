#include "pipeline/handle.h"

#include "compiler/offline.h"
#include "runtime/runtime.h"

#include <stdlib.h>
#include <string.h>

bool kiln_check_handle(const clkiln *kiln, clkiln_error *error)
{
    return kiln || kiln_fail(error, CLKILN_ERROR_INPUT, "the handle is NULL: clkiln_open() failed");
}

void *kiln_handle_driver(clkiln *kiln, clkiln_backend backend, clkiln_error *error)
{
    const kiln_runtime *runtime =
        kiln_check_handle(kiln, error) ? kiln_runtime_for(backend, error) : NULL;
    if (!runtime)
        return NULL;
    kiln_mutex_lock(&kiln->lock);
    if (!kiln->drivers[backend])
        kiln->drivers[backend] = runtime->start(&kiln->environment, error);
    void *driver = kiln->drivers[backend];
    kiln_mutex_unlock(&kiln->lock);
    return driver;
}

static kiln_device *find_or_add_device(clkiln *kiln, const kiln_runtime *runtime,
                                       clkiln_target target, clkiln_error *error)
{
    for (kiln_device *device = kiln->devices; device; device = device->next)
        if (device->runtime == runtime && device->native == target.device &&
            strcmp(device->arch, target.arch ? target.arch : "") == 0)
            return device;
    kiln_device *device = kiln_calloc(1, sizeof *device, error);
    if (!device || !kiln_device_open(device, runtime, kiln->drivers[target.backend], target,
                                     &kiln->environment, error)) {
        free(device);
        return NULL;
    }
    if (!device->native && target.backend == CLKILN_BACKEND_OPENCL &&
        !kiln_survey_arch(&kiln->cache, &kiln->pool, device, error)) {
        kiln_device_close(device);
        free(device);
        return NULL;
    }
    device->next = kiln->devices;
    return kiln->devices = device;
}

/* Any architecture of the vendor leads to its compiler, which need not know it. */
static clkiln_target some_target_of(clkiln_vendor vendor)
{
    if (vendor == CLKILN_VENDOR_NVIDIA)
        return (clkiln_target){.backend = CLKILN_BACKEND_CUDA, .arch = "sm_90"};
    return (clkiln_target){.backend = CLKILN_BACKEND_OPENCL,
                           .arch = vendor == CLKILN_VENDOR_AMD ? KILN_AMD_ARCH_PREFIX : ""};
}

const clkiln_compiler *kiln_handle_compiler(clkiln *kiln, clkiln_vendor vendor, clkiln_error *error)
{
    if (vendor != CLKILN_VENDOR_AMD && vendor != CLKILN_VENDOR_INTEL &&
        vendor != CLKILN_VENDOR_NVIDIA) {
        kiln_fail(error, CLKILN_ERROR_INPUT, "only AMD, Intel and NVIDIA have such a compiler");
        return NULL;
    }
    const clkiln_target target = some_target_of(vendor);
    void *driver = kiln_handle_driver(kiln, target.backend, error);
    if (!driver)
        return NULL;
    kiln_device device;
    kiln_mutex_lock(&kiln->lock);
    if (!kiln->compilers[vendor] &&
        kiln_device_open(&device, kiln_runtime_for(target.backend, NULL), driver, target,
                         &kiln->environment, error)) {
        kiln->compilers[vendor] =
            kiln_survey_compiler(&kiln->cache, &kiln->pool, &device, &kiln->compiler_arena, error);
        kiln_device_close(&device);
    }
    const clkiln_compiler *compiler = kiln->compilers[vendor];
    kiln_mutex_unlock(&kiln->lock);
    return compiler;
}

/* A misspelt name of any vendor ends up with Intel's compiler. */
static void list_other_vendors(clkiln *kiln, clkiln_error *error)
{
    static const clkiln_vendor others[] = {CLKILN_VENDOR_AMD, CLKILN_VENDOR_NVIDIA};
    for (size_t i = 0; i < KILN_COUNT(others); i++) {
        const clkiln_compiler *compiler = kiln_handle_compiler(kiln, others[i], NULL);
        if (compiler)
            kiln_append_archs(error, compiler);
        else
            kiln_error_append(error, "; %s's are named like %s", clkiln_vendor_name(others[i]),
                              others[i] == CLKILN_VENDOR_AMD ? "gfx90a" : "sm_90");
    }
}

kiln_device *kiln_handle_device(clkiln *kiln, clkiln_target *target, clkiln_error *error)
{
    void *driver = kiln_handle_driver(kiln, target->backend, error);
    const kiln_runtime *runtime = driver ? kiln_runtime_for(target->backend, error) : NULL;
    if (!runtime || !runtime->bind(driver, target, error))
        return NULL;
    kiln_mutex_lock(&kiln->lock);
    kiln_device *device = find_or_add_device(kiln, runtime, *target, error);
    kiln_mutex_unlock(&kiln->lock);
    if (!device && error && target->backend == CLKILN_BACKEND_OPENCL && target->arch &&
        kiln_offline_compiler_for(target->arch)->vendor == CLKILN_VENDOR_INTEL &&
        (error->status == CLKILN_ERROR_INPUT || error->status == CLKILN_ERROR_NO_DEVICE))
        list_other_vendors(kiln, error);
    return device;
}
