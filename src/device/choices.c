#include "device/choices.h"

#include "device/profile.h"
#include "device/vendors.h"

#include <string.h>

typedef struct chooser {
    kiln_choices *out;
    kiln_arena *arena;
    const clkiln_request *request;
    kiln_profile profile;
    bool is_gromacs;
    bool is_clblast;
} chooser;

static bool is_gpu_of(const clkiln_facts *facts, clkiln_vendor vendor)
{
    return facts->vendor == vendor && facts->type == CLKILN_DEVICE_GPU;
}

static void define(const chooser *state, const char *name, int value)
{
    (void)KILN_PUSH(state->arena, &state->out->defines,
                    (clkiln_define){.name = name, .kind = CLKILN_DEFINE_INTEGER, .integer = value});
}

static void define_if(const chooser *state, const char *name, bool condition)
{
    if (condition)
        define(state, name, 1);
}

static void note(const chooser *state, const char *text)
{
    kiln_strings_add(state->arena, &state->out->notes, text);
}

static bool check_precision(const clkiln_facts *facts, clkiln_precision precision,
                            clkiln_error *error)
{
    const bool is_double =
        precision == CLKILN_PRECISION_DOUBLE || precision == CLKILN_PRECISION_COMPLEX_DOUBLE;
    const bool is_half = precision == CLKILN_PRECISION_HALF;
    if (!is_double && !is_half && precision != CLKILN_PRECISION_NONE &&
        precision != CLKILN_PRECISION_SINGLE && precision != CLKILN_PRECISION_COMPLEX_SINGLE)
        return kiln_fail(error, CLKILN_ERROR_INPUT, "%d is not a clkiln_precision", (int)precision);
    if ((is_double && !facts->has_double) || (is_half && !facts->has_half))
        return kiln_fail(error, CLKILN_ERROR_UNSUPPORTED,
                         "%s has no %s precision (%s); choose single precision or another device",
                         facts->name, is_half ? "half" : "double",
                         is_half ? "cl_khr_fp16" : "cl_khr_fp64");
    return true;
}

static bool choose_c_version(const chooser *state, clkiln_error *error)
{
    const clkiln_facts *real = &state->profile.real;
    const int asked = state->request->c_version;
    if (asked != 0 && asked != CLKILN_C_HIGHEST && asked != 110 && asked != 120 && asked != 200 &&
        asked != 300 && asked != 310)
        return kiln_fail(error, CLKILN_ERROR_INPUT,
                         "%d is not an OpenCL C version; choose 110, 120, 200, 300, 310 or the "
                         "highest",
                         asked);
    if (real->backend == CLKILN_BACKEND_OPENCL && asked > real->c_version)
        return kiln_fail(error, CLKILN_ERROR_UNSUPPORTED, "%s has OpenCL C %d.%d, not %d.%d",
                         real->name, real->c_version / 100, real->c_version / 10 % 10, asked / 100,
                         asked / 10 % 10);
    state->out->settings.c_version = asked == CLKILN_C_HIGHEST ? real->c_version : asked;
    return true;
}

static clkiln_math choose_math(const chooser *state, bool may_be_fast)
{
    const clkiln_facts *assumed = &state->profile.assumed;
    clkiln_math math = state->request->math;
    if (math == CLKILN_MATH_AUTO)
        math = state->is_gromacs ? CLKILN_MATH_FAST : CLKILN_MATH_DEFAULT;
    const bool is_intel = is_gpu_of(assumed, CLKILN_VENDOR_INTEL) ||
                          (assumed->implementation == CLKILN_IMPLEMENTATION_INTEL &&
                           assumed->type != CLKILN_DEVICE_GPU);
    if (math == CLKILN_MATH_FAST && state->is_gromacs && is_intel) {
        note(state, "fast math is left out: the GROMACS convention never uses it on Intel");
        return CLKILN_MATH_DEFAULT;
    }
    return math == CLKILN_MATH_FAST && !may_be_fast ? CLKILN_MATH_DEFAULT : math;
}

static bool decide(const chooser *state, clkiln_switch override, kiln_scope scope)
{
    if (override != CLKILN_AUTO)
        return override == CLKILN_ON;
    return scope == KILN_ALWAYS ||
           (scope == KILN_ON_GPUS && state->profile.assumed.type == CLKILN_DEVICE_GPU);
}

/* clkiln's macro is always defined, as 0 or 1. CLBlast's is defined only if the switch is on. */
static void define_switch(const chooser *state, const char *name, const char *clblast_name,
                          bool is_on)
{
    define(state, name, is_on);
    define_if(state, clblast_name, is_on && state->is_clblast);
}

static void define_own(const chooser *state)
{
    static const char *const type_macros[KILN_DEVICE_TYPE_COUNT] = {
        "CLKILN_DEVICE_OTHER", "CLKILN_DEVICE_CPU", "CLKILN_DEVICE_GPU",
        "CLKILN_DEVICE_ACCELERATOR"};
    const kiln_vendor *vendor = &kiln_vendors[state->profile.assumed.vendor];
    const clkiln_overrides *with = &state->profile.overrides;
    const kiln_settings *settings = &state->out->settings;
    /* Plain "inline" does not link on NVIDIA without optimisation. */
    const bool is_optimized =
        !settings->no_optimization && !kiln_strings_have(&settings->raw_options, "-cl-opt-disable");
    define(state, vendor->macro, 1);
    define(state, type_macros[state->profile.assumed.type], 1);
    define_switch(state, "CLKILN_USE_INLINE", "USE_INLINE_KEYWORD",
                  is_optimized && decide(state, with->use_inline, vendor->use_inline));
    define_switch(state, "CLKILN_USE_MAD", "USE_CL_MAD",
                  settings->math != CLKILN_MATH_STRICT &&
                      decide(state, with->use_mad, vendor->use_mad));
    define_switch(state, "CLKILN_USE_STAGGERED_INDICES", "USE_STAGGERED_INDICES",
                  decide(state, with->use_staggered_indices, vendor->use_staggered_indices));
    define_switch(state, "CLKILN_USE_GLOBAL_FENCE", "GLOBAL_MEM_FENCE",
                  decide(state, with->use_global_fence, vendor->use_global_fence));
    if (state->request->precision)
        define(state, "CLKILN_PRECISION", (int)state->request->precision);
}

/* Shuffles need the vendor's own compiler, whatever device is assumed. */
static void define_shuffles(const chooser *state)
{
    enum { VOLTA = 70 };
    const clkiln_facts *assumed = &state->profile.assumed;
    const clkiln_facts *real = &state->profile.real;
    const bool is_single = state->request->precision == CLKILN_PRECISION_SINGLE;
    const char *kind = NULL;
    bool is_possible = false;
    if (assumed->type == CLKILN_DEVICE_GPU && assumed->has_intel_subgroups &&
        (is_single || state->request->precision == CLKILN_PRECISION_HALF)) {
        kind = "SUBGROUP_SHUFFLING_INTEL";
        is_possible = real->has_intel_subgroups;
    } else if (is_gpu_of(assumed, CLKILN_VENDOR_NVIDIA) && is_single) {
        kind = assumed->compute_capability >= VOLTA ? "SUBGROUP_SHUFFLING_NVIDIA_POST_VOLTA"
                                                    : "SUBGROUP_SHUFFLING_NVIDIA_PRE_VOLTA";
        is_possible = real->implementation == CLKILN_IMPLEMENTATION_NVIDIA ||
                      real->implementation == CLKILN_IMPLEMENTATION_NVRTC;
    }
    define_if(state, "USE_SUBGROUP_SHUFFLING", is_possible);
    define_if(state, kind, is_possible);
    if (kind && !is_possible)
        note(state, kiln_format(state->arena,
                                "USE_SUBGROUP_SHUFFLING and %s are left out: this driver lacks the "
                                "vendor's built-ins",
                                kind));
}

static void follow_clblast(const chooser *state)
{
    const kiln_profile *profile = &state->profile;
    if (state->request->precision)
        define(state, "PRECISION", (int)state->request->precision);
    define_if(state, "RELAX_WORKGROUP_SIZE", profile->assumed.vendor == CLKILN_VENDOR_QUALCOMM);
    define_shuffles(state);
    kiln_settings *settings = &state->out->settings;
    if (!settings->c_version && !kiln_has_option(&settings->raw_options, "-cl-std=") &&
        profile->real.backend == CLKILN_BACKEND_OPENCL)
        settings->c_version =
            profile->assumed.has_intel_subgroups && profile->real.c_version >= 120 ? 120 : 110;
    if (state->request->routine && *state->request->routine)
        define(state, kiln_format(state->arena, "ROUTINE_%s", state->request->routine), 1);
}

static void follow_gromacs(const chooser *state)
{
    const clkiln_facts *assumed = &state->profile.assumed;
    const char *macro = kiln_vendors[assumed->vendor].gromacs_macro;
    define_if(state, macro, macro && assumed->type == CLKILN_DEVICE_GPU);
}

bool kiln_asks_for_wavefront64(const kiln_strings *options)
{
    for (size_t i = 0; i < options->count; i++)
        if (kiln_starts_with(options->items[i], "-Wf,") &&
            strstr(options->items[i], "-mwavefrontsize64"))
            return true;
    return false;
}

static bool assumes_warp_size(const chooser *state)
{
    return state->profile.overrides.warp_size ||
           (state->request->as_device && *state->request->as_device);
}

static void choose_warp_size(const chooser *state, bool force_wavefront64)
{
    const kiln_profile *profile = &state->profile;
    state->out->warp_size = profile->assumed.warp_size;
    /* ROCm answers the probe with the device's own width, whatever the kernel was compiled for. */
    if ((!state->out->warp_size || !assumes_warp_size(state)) &&
        profile->real.implementation == CLKILN_IMPLEMENTATION_AMD &&
        kiln_asks_for_wavefront64(&state->out->settings.raw_options))
        state->out->warp_size = KILN_WIDE_WAVEFRONT;
    if (!force_wavefront64 || !is_gpu_of(&profile->assumed, CLKILN_VENDOR_AMD))
        return;
    state->out->settings.wavefront64 = profile->real.implementation == CLKILN_IMPLEMENTATION_AMD &&
                                       is_gpu_of(&profile->real, CLKILN_VENDOR_AMD);
    if (!state->out->settings.wavefront64)
        note(state, "-Wf,-mwavefrontsize64 is left out: only AMD's own driver takes it");
    /* On another driver the GPU's wavefront does not change, so it is still probed. */
    if (!profile->overrides.warp_size &&
        (state->out->settings.wavefront64 || state->out->warp_size))
        state->out->warp_size = KILN_WIDE_WAVEFRONT;
}

/* GROMACS's own probe gives 64 on Intel GPUs whose widest sub-group is 32. So there its macro gets
 * the result of a probe, and only clkiln's macro gets the known size. */
static void name_warp_size(const chooser *state)
{
    kiln_choices *out = state->out;
    if (state->is_gromacs && out->warp_size && !assumes_warp_size(state) &&
        kiln_is_neo(&state->profile.real)) {
        define(state, "CLKILN_WARP_SIZE", out->warp_size);
        out->warp_size = 0;
    } else {
        kiln_strings_add(state->arena, &out->warp_names, "CLKILN_WARP_SIZE");
    }
    if (state->is_gromacs)
        kiln_strings_add(state->arena, &out->warp_names, "WARP_SIZE_TEST");
}

bool kiln_choose(kiln_choices *choices, const clkiln_facts *facts, const clkiln_request *request,
                 clkiln_conventions conventions, const kiln_environment *environment,
                 kiln_arena *arena, clkiln_error *error)
{
    chooser state = {.out = choices,
                     .arena = arena,
                     .request = request,
                     .is_gromacs = conventions == CLKILN_CONVENTIONS_GROMACS,
                     .is_clblast = conventions == CLKILN_CONVENTIONS_CLBLAST};
    if ((unsigned)request->math > CLKILN_MATH_FAST)
        return kiln_fail(error, CLKILN_ERROR_INPUT, "%d is not a clkiln_math", (int)request->math);
    if (!kiln_profile_make(&state.profile, facts, request, error) ||
        !check_precision(&state.profile.real, request->precision, error) ||
        !choose_c_version(&state, error))
        return false;
    kiln_settings *settings = &choices->settings;
    settings->implementation = state.profile.real.implementation;
    settings->math = choose_math(&state, !environment->disable_fast_math);
    settings->request_flags = request->flags;
    settings->is_opencl_source = request->file && kiln_ends_with(request->file, ".cl");
    settings->has_parts = request->link_count > 0;
    settings->no_optimization = environment->no_optimization;
    settings->debug = environment->debug;
    settings->verbose = environment->verbose;
    settings->save_temporaries = environment->dump_files;
    choose_warp_size(&state, environment->force_wavefront64);
    name_warp_size(&state);
    define_own(&state);
    if (state.is_gromacs)
        follow_gromacs(&state);
    if (state.is_clblast)
        follow_clblast(&state);
    return true;
}
