/* Building a program object, and making one from a binary. */
#include "compiler/opencl/opencl.h"

#include "base/driver_variables.h"
#include "source/options.h"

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

cl_int kiln_cl_build(const kiln_device *device, cl_program program, const char *options)
{
    cl_device_id id = device->native;
    kiln_cl_lock(device, KILN_SERIAL_BUILDS);
    const cl_int code = kiln_cl->clBuildProgram(program, 1, &id, options, NULL, NULL);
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
static const char *load_options(const kiln_device *device, const kiln_strings *options,
                                kiln_arena *arena)
{
    const char *joined = kiln_options_join(arena, options);
    if (!device->quirks->binary_loses_uniformity || device->facts.c_version < 200 ||
        !is_c_1_on_rocm(device, joined))
        return joined;
    kiln_strings changed = {0};
    for (size_t i = 0; i < options->count; i++)
        if (!kiln_starts_with(options->items[i], "-cl-std="))
            kiln_strings_add(arena, &changed, options->items[i]);
    /* ROCm refuses the second option under 1.2. The version means nothing to machine code. */
    kiln_strings_add(arena, &changed, "-cl-std=CL2.0");
    kiln_strings_add(arena, &changed, "-cl-uniform-work-group-size");
    return kiln_options_join(arena, &changed);
}

static bool load_binary(const kiln_device *device, void *context, const char *options,
                        kiln_bytes binary, void **program, clkiln_error *error)
{
    cl_device_id id = device->native;
    const unsigned char *data = (const unsigned char *)binary.data;
    cl_int code = CL_SUCCESS;
    cl_program made =
        kiln_cl->clCreateProgramWithBinary(context, 1, &id, &binary.size, &data, NULL, &code);
    if (!kiln_cl_check(code, "clCreateProgramWithBinary", error))
        return false;
    if (!kiln_cl_check(kiln_cl_build(device, made, options), "clBuildProgram", error)) {
        kiln_cl->clReleaseProgram(made);
        return false;
    }
    *program = made;
    return true;
}

bool kiln_cl_load(const kiln_device *device, void *context, const kiln_strings *options,
                  const kiln_artifact *artifact, void **program, clkiln_error *error)
{
    kiln_arena arena = {0};
    const char *joined = load_options(device, options, &arena);
    const bool ok = kiln_arena_ok(&arena, error) &&
                    ((artifact->fast_binary.size &&
                      load_binary(device, context, joined, artifact->fast_binary, program, NULL)) ||
                     load_binary(device, context, joined, artifact->binary, program, error));
    kiln_arena_free(&arena);
    return ok;
}
