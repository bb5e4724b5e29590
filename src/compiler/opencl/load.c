/* Building a program object, and making one from a binary. */
#include "compiler/opencl/opencl.h"

#include "base/driver_variables.h"

#include <string.h>

void kiln_cl_lock(const kiln_device *device, kiln_serial calls)
{
    if (device->quirks->serial == calls)
        kiln_mutex_lock(device->driver);
}

void kiln_cl_unlock(const kiln_device *device, kiln_serial calls)
{
    if (device->quirks->serial == calls)
        kiln_mutex_unlock(device->driver);
}

cl_int kiln_cl_build(const kiln_device *device, cl_program program, const kiln_cl_devices *devices,
                     const char *options)
{
    kiln_cl_lock(device, KILN_SERIAL_BUILDS);
    const cl_int code = kiln_cl->clBuildProgram(program, (cl_uint)devices->count, devices->items,
                                                options, NULL, NULL);
    kiln_cl_unlock(device, KILN_SERIAL_BUILDS);
    return code;
}

/* ROCm puts the options of its variables after ours. The last version counts, and 1.2 is the
 * default. */
static bool is_c_1_on_rocm(const kiln_device *device, const char *options)
{
    static const char flag[] = "-cl-std=CL";
    const char *const parts[] = {
        options, kiln_variable_value(&device->variables, "AMD_OCL_BUILD_OPTIONS"),
        kiln_variable_value(&device->variables, "AMD_OCL_BUILD_OPTIONS_APPEND")};
    char major = '1';
    for (size_t i = 0; i < KILN_COUNT(parts); i++)
        for (const char *at = parts[i]; at && (at = strstr(at, flag)); at++)
            major = at[sizeof flag - 1];
    return major == '1';
}

/* The options that make a binary behave as its source did when compiled with `options`. */
static const char *load_options(const kiln_device *device, const char *options, kiln_arena *arena)
{
    if (!device->quirks->binary_loses_uniformity || device->facts.c_version < 200 ||
        !is_c_1_on_rocm(device, options))
        return options;
    kiln_text changed = {.arena = arena};
    for (const char *at = options; at && *at; at += strspn(at, " ")) {
        const int size = (int)strcspn(at, " ");
        if (!kiln_starts_with(at, "-cl-std="))
            kiln_text_format(&changed, "%.*s ", size, at);
        at += size;
    }
    /* ROCm refuses the second option under 1.2. The version means nothing to machine code. */
    kiln_text_add(&changed, "-cl-std=CL2.0 -cl-uniform-work-group-size");
    return kiln_text_bytes(&changed).data;
}

typedef struct binaries {
    size_t *sizes;
    const unsigned char **data;
} binaries;

/* Returns whether any of them is a fast one. */
static bool choose_binaries(binaries chosen, const kiln_artifact *artifacts, size_t count,
                            bool may_be_fast)
{
    bool has_fast = false;
    for (size_t i = 0; i < count; i++) {
        const bool is_fast = may_be_fast && artifacts[i].fast_binary.size;
        const kiln_bytes binary = is_fast ? artifacts[i].fast_binary : artifacts[i].binary;
        chosen.sizes[i] = binary.size;
        chosen.data[i] = (const unsigned char *)binary.data;
        has_fast |= is_fast;
    }
    return has_fast;
}

static bool load_binaries(const kiln_device *device, void *context, const kiln_cl_devices *devices,
                          const char *options, binaries chosen, void **program, clkiln_error *error)
{
    cl_int code = CL_SUCCESS;
    cl_program made = kiln_cl->clCreateProgramWithBinary(
        context, (cl_uint)devices->count, devices->items, chosen.sizes, chosen.data, NULL, &code);
    if (!kiln_cl_check(code, "clCreateProgramWithBinary", error))
        return false;
    if (!kiln_cl_check(kiln_cl_build(device, made, devices, options), "clBuildProgram", error)) {
        kiln_cl->clReleaseProgram(made);
        return false;
    }
    *program = made;
    return true;
}

bool kiln_cl_load_all(const kiln_device *device, void *context, const kiln_cl_devices *devices,
                      const char *options, const kiln_artifact *artifacts, void **program,
                      clkiln_error *error)
{
    kiln_arena arena = {0};
    options = load_options(device, options, &arena);
    const binaries chosen = {kiln_new(&arena, devices->count, sizeof *chosen.sizes),
                             kiln_new(&arena, devices->count, sizeof *chosen.data)};
    bool ok = kiln_arena_ok(&arena, error);
    if (ok && !(choose_binaries(chosen, artifacts, devices->count, true) &&
                load_binaries(device, context, devices, options, chosen, program, NULL))) {
        choose_binaries(chosen, artifacts, devices->count, false);
        ok = load_binaries(device, context, devices, options, chosen, program, error);
    }
    kiln_arena_free(&arena);
    return ok;
}

bool kiln_cl_load(const kiln_device *device, void *context, const char *options,
                  const kiln_artifact *artifact, void **program, clkiln_error *error)
{
    cl_device_id id = device->native;
    return kiln_cl_load_all(device, context, &(kiln_cl_devices){&id, 1, 1}, options, artifact,
                            program, error);
}
