/* The options that each OpenCL driver accepts for what a request means. */
#include "compiler/opencl/opencl.h"

static void add_if(kiln_arena *arena, kiln_compiler_setup *setup, const char *option,
                   bool condition)
{
    if (condition)
        kiln_strings_add(arena, &setup->options, option);
}

static void add_debugging(const kiln_device *device, const kiln_settings *settings,
                          kiln_arena *arena, kiln_compiler_setup *setup)
{
    const kiln_implementation *driver = &kiln_implementations[settings->implementation];
    const bool is_nvidia = settings->implementation == CLKILN_IMPLEMENTATION_NVIDIA;
    const bool takes_flag =
        !driver->rejects_debug_flag && device->facts.c_version >= driver->debug_flag_since;
    /* ROCm ignores a plain -g, so the user's own gets the flag that works as well. */
    const bool loses_own_flag = settings->implementation == CLKILN_IMPLEMENTATION_AMD &&
                                kiln_strings_have(&settings->raw_options, "-g");
    add_if(arena, setup, driver->debug_flag ? driver->debug_flag : "-g",
           (settings->debug && takes_flag) || loses_own_flag);
    if (settings->debug && !takes_flag)
        kiln_strings_add(arena, &setup->notes,
                         "-g is left out: this driver is not known to take it");
    add_if(arena, setup, "-cl-nv-verbose", settings->verbose && is_nvidia);
    add_if(arena, setup, "-save-temps",
           settings->save_temporaries && settings->implementation == CLKILN_IMPLEMENTATION_AMD);
}

static const char *what_needs_source(const kiln_settings *settings, const kiln_strings *options)
{
    if (settings->debug || kiln_strings_have(options, "-g"))
        return "debug info needs a build from source";
    if (kiln_has_option(options, "-save-temps"))
        return "-save-temps needs a build from source";
    if (kiln_strings_have(options, "-cl-kernel-arg-info") &&
        !kiln_implementations[settings->implementation].binary_keeps_argument_info)
        return "this driver keeps argument info only in a build from source";
    return NULL;
}

kiln_strings kiln_probe_options(const kiln_strings *options, kiln_arena *arena)
{
    static const char *const harmless[] = {
        "-w", "-Werror", "-Wall", "-Wno-", "-cl-nv-verbose", "-save-temps", "-cl-kernel-arg-info",
        NULL};
    kiln_strings kept = {0};
    for (size_t i = 0; i < options->count; i++)
        if (!kiln_starts_with_any(options->items[i], harmless))
            kiln_strings_add(arena, &kept, options->items[i]);
    return kept;
}

bool kiln_cl_set_up(const kiln_device *device, const kiln_settings *settings, kiln_arena *arena,
                    kiln_compiler_setup *setup, clkiln_error *error)
{
    /* An older driver's table of functions has no clCompileProgram(). */
    if (settings->has_parts && device->facts.c_version < 120)
        return kiln_fail(error, CLKILN_ERROR_UNSUPPORTED, "%s cannot link: that needs OpenCL 1.2",
                         device->facts.name);
    /* There is no -cl-std for 1.0. */
    if (settings->c_version >= 110 && !kiln_has_option(&settings->raw_options, "-cl-std="))
        kiln_strings_format(arena, &setup->options, "-cl-std=CL%d.%d", settings->c_version / 100,
                            settings->c_version / 10 % 10);
    add_if(arena, setup, "-cl-fast-relaxed-math", settings->math == CLKILN_MATH_FAST);
    add_if(arena, setup, "-cl-denorms-are-zero", settings->math == CLKILN_MATH_FAST);
    add_if(arena, setup, "-cl-opt-disable", settings->no_optimization);
    add_if(arena, setup, "-Wf,-mwavefrontsize64", settings->wavefront64);
    add_debugging(device, settings, arena, setup);
    kiln_strings_add_all(arena, &setup->options, &settings->raw_options);
    setup->prologue =
        settings->math == CLKILN_MATH_STRICT ? "#pragma OPENCL FP_CONTRACT OFF\n" : "";
    setup->needs_source = what_needs_source(settings, &setup->options);
    return kiln_arena_ok(arena, error);
}
