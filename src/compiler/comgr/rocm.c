/* What ROCm's OpenCL driver says of a GPU, and what it makes of a build's options. */
#include "compiler/comgr/comgr.h"

#include "base/driver_variables.h"
#include "device/variables.h"
#include "device/vendors.h"

#include <stdlib.h>
#include <string.h>

const char kiln_rocm_extensions[] =
    "cl_khr_fp64 cl_khr_global_int32_base_atomics cl_khr_global_int32_extended_atomics "
    "cl_khr_local_int32_base_atomics cl_khr_local_int32_extended_atomics "
    "cl_khr_int64_base_atomics cl_khr_int64_extended_atomics cl_khr_3d_image_writes "
    "cl_khr_byte_addressable_store cl_khr_fp16 cl_khr_gl_sharing cl_amd_device_attribute_query "
    "cl_amd_media_ops cl_amd_media_ops2 cl_khr_image2d_from_buffer cl_khr_subgroups "
    "cl_khr_depth_images cl_amd_copy_buffer_p2p cl_amd_assembly_program";

static const char passed_on[] =
    "-w -Werror -cl-denorms-are-zero -cl-fast-relaxed-math -cl-finite-math-only "
    "-cl-fp32-correctly-rounded-divide-sqrt -cl-mad-enable -cl-no-signed-zeros "
    "-cl-single-precision-constant -cl-strict-aliasing -cl-uniform-work-group-size "
    "-cl-unsafe-math-optimizations -g";

/* ROCm takes these, and they leave its code as it is. Most are for the compilers that it had
 * before comgr. Each is written without a value, and "-fno-x" as "-fx". */
static const char without_effect[] =
    "-aa -apt -be -bfo -binary_is_spirv -buildlog -cg -cl -cl-internal-kernel -cl-kernel-arg-info "
    "-create-library -dump-flags -dump-prefix -ebb -enable-link-options -falias -fbin-amdil "
    "-fbin-as -fbin-bif30 -fbin-cg -fbin-disasm -fbin-encrypt -fbin-exe -fbin-llvmir -fbin-source "
    "-fdebug-call -fdef-res-id -fdisable-avx -fdiv2fmul -fe -fe-gen-spirv -fenable-dump "
    "-ffma-enable -fforce-jit -fforce-llvm -flib-no-inline -fmacro-call -fmad-enable "
    "-fmulti-level-call -fonly-bin-source -force-wave-size-32 -force-wgp-mode -fper-pointer-uav "
    "-frontend -fstack-uav -fuse-jit -fuser-no-inline -ilcth -ilkth -ilsth -just-kernel -kernel "
    "-kernel-cache -kernel-cache-enforce-miss -kernel-cache-wipe -legacy -licm -liveness "
    "-lower-atomics -lower-pipe-builtins -m32 -m64 -mem2reg -memcombine-max-vec-gen -mfast-fma "
    "-mfast-fmaf -msmall-global-objects -print-compile-phases -prt-opt-liveness -round-trip-spirv "
    "-save-temps -save-temps-all -sc-xnack-iommu -scopt -scras -slc -spir-std -SRAE-threshold "
    "-srt -stack-alignment -time -unroll-allow-partial -unroll-count -unroll-threshold "
    "-use-debugil -use-link -use-opt -verify-hwspir -verify-lwspir -wgs -wokth -xnack";

typedef struct parser {
    kiln_arena *arena;
    kiln_strings both_steps;
    kiln_strings preprocessor;
    const char *standard;
    const char *optimization;
    const char *code_object_version; /* NULL leaves the compiler's own */
    bool has_images;
} parser;

/* 9 for gfx90a, and 11 for gfx1100. */
static int generation_of(const kiln_device *device)
{
    const char *digits = device->arch + strlen("gfx");
    return strcspn(digits, ":") > 3 ? (digits[0] - '0') * 10 + digits[1] - '0' : digits[0] - '0';
}

static bool has_narrow_wavefronts(const kiln_device *device)
{
    return generation_of(device) >= 10 &&
           kiln_rocm_leaves_on(&device->variables, "GPU_ENABLE_WAVE32_MODE");
}

int kiln_rocm_warp_size(const kiln_device *device)
{
    return generation_of(device) >= 10 && !kiln_rocm_forces_wavefront64(&device->variables)
               ? 32
               : KILN_WIDE_WAVEFRONT;
}

/* Only a value that starts with a double quote may hold spaces. It loses its quotes. */
static const char *take_value(kiln_arena *arena, const char **at)
{
    const char *quote = **at == '"' ? strchr(*at + 1, '"') : NULL;
    const kiln_bytes value = quote ? (kiln_bytes){*at + 1, (size_t)(quote - *at - 1)}
                                   : (kiln_bytes){*at, strcspn(*at, " ")};
    *at = quote ? quote + 1 : *at + value.size;
    return kiln_copy_bytes(arena, value).data;
}

/* Returns NULL at the end. -D, -I and -x come joined to their values. */
static const char *take_option(kiln_arena *arena, const char **at)
{
    const char *start = *at += strspn(*at, " ");
    if (!kiln_starts_with_any(start, (const char *const[]){"-D", "-I", "-x ", NULL}))
        return *start ? take_value(arena, at) : NULL;
    *at += 2 + strspn(start + 2, " ");
    return kiln_format(arena, "%.2s%s", start, take_value(arena, at));
}

static bool is_without_effect(kiln_arena *arena, const char *option)
{
    const char *negated = strlen(option) > 2 ? kiln_after(option + 2, "no-") : NULL;
    const char *plain = negated ? kiln_format(arena, "%.2s%s", option, negated) : option;
    return kiln_has_word(without_effect, kiln_variable_name(arena, plain)) ||
           kiln_starts_with_any(plain, (const char *const[]){"-Wh,", "-fsc-", "-xclc", NULL});
}

/* ROCm turns the commas of -Wf and -Wb into spaces, and passes on the result as one option. */
static const char *without_commas(kiln_arena *arena, const char *list)
{
    kiln_text text = {.arena = arena};
    for (; *list; list++)
        kiln_text_append(&text, *list == ',' ? " " : list, 1);
    return kiln_text_bytes(&text).data;
}

static void add_llvm_option(kiln_arena *arena, kiln_strings *list, const char *option)
{
    kiln_strings_add(arena, list, "-mllvm");
    kiln_strings_add(arena, list, option);
}

static bool read_setting(parser *state, const char *option)
{
    if (kiln_starts_with(option, "-cl-std="))
        state->standard = kiln_after(option, "-cl-std=");
    else if (strcmp(option, "-cl-opt-disable") == 0)
        state->optimization = "-O0";
    else if (kiln_starts_with(option, "-O"))
        state->optimization = option[2] ? kiln_format(state->arena, "%.3s", option) : "-O3";
    else if (kiln_has_word("-code-object-version=4 -code-object-version=5", option))
        state->code_object_version = strchr(option, '=') + 1;
    else if (kiln_has_word("-mimage-support -mno-image-support", option))
        state->has_images = !kiln_starts_with(option, "-mno-");
    else
        return is_without_effect(state->arena, option);
    return true;
}

static bool read_option(parser *state, const char *option)
{
    kiln_arena *arena = state->arena;
    kiln_strings *both = &state->both_steps;
    if ((kiln_starts_with(option, "-D") || kiln_starts_with(option, "-I")) && option[2])
        kiln_strings_add(arena, &state->preprocessor, option);
    else if (kiln_has_word(passed_on, option) || kiln_starts_with(option, "-fsanitize="))
        kiln_strings_add(arena, both, option);
    else if (kiln_starts_with(option, "-Wf,"))
        kiln_strings_add(arena, both, without_commas(arena, option + strlen("-Wf,")));
    else if (kiln_starts_with(option, "-Wb,"))
        add_llvm_option(arena, both, without_commas(arena, option + strlen("-Wb,")));
    else if (strcmp(option, "-fuse-native") == 0)
        add_llvm_option(arena, both, "-amdgpu-use-native=all");
    else if (kiln_starts_with(option, "-fuse-native="))
        add_llvm_option(arena, both, kiln_format(arena, "-amdgpu-%s", option + strlen("-f")));
    else
        return read_setting(state, option);
    return true;
}

/* ROCm drops an application's -g, but not one from its variables. */
static bool read_options(parser *state, const char *text, bool keeps_debugging, clkiln_error *error)
{
    for (const char *option; text && (option = take_option(state->arena, &text));)
        if ((keeps_debugging || strcmp(option, "-g") != 0) && !read_option(state, option))
            return kiln_arena_ok(state->arena, error) &&
                   kiln_fail(error, CLKILN_ERROR_COMPILE,
                             "AMD's OpenCL does not take the option \"%s\"", option);
    return true;
}

/* OpenCL C 1.0 and 1.1 are compiled as 1.2. */
static bool choose_language(const char *standard, kiln_comgr_options *options, clkiln_error *error)
{
    const bool is_2_0 = strcmp(standard, "CL2.0") == 0;
    options->language = is_2_0 ? KILN_COMGR_OPENCL_2_0 : KILN_COMGR_OPENCL_1_2;
    return is_2_0 || kiln_has_word("CL1.0 CL1.1 CL1.2", standard) ||
           kiln_fail(error, CLKILN_ERROR_COMPILE,
                     "AMD's OpenCL does not take -cl-std=%s; it has CL1.2 and CL2.0", standard);
}

static kiln_strings options_of_both_steps(const parser *state, const kiln_device *device)
{
    kiln_arena *arena = state->arena;
    kiln_strings list = {0};
    kiln_strings_add(arena, &list, state->optimization);
    kiln_strings_add(arena, &list, "-cl-kernel-arg-info");
    kiln_strings_add_all(arena, &list, &state->both_steps);
    if (generation_of(device) < 10 ||
        !kiln_rocm_leaves_on(&device->variables, "GPU_ENABLE_WGP_MODE"))
        kiln_strings_add(arena, &list, "-mcumode");
    if (!has_narrow_wavefronts(device))
        kiln_strings_add(arena, &list, "-mwavefrontsize64");
    if (state->code_object_version)
        kiln_strings_format(arena, &list, "-mcode-object-version=%s", state->code_object_version);
    return list;
}

/* Clang's header defines cl_khr_depth_images itself. */
static const char *extensions_option(kiln_arena *arena)
{
    kiln_strings names = {0};
    const char *rest = kiln_rocm_extensions;
    for (const char *name; (name = take_option(arena, &rest));)
        if (strcmp(name, "cl_khr_depth_images") != 0)
            kiln_strings_add(arena, &names, name);
    return kiln_format(arena, "-cl-ext=+%s", kiln_strings_join(arena, &names, ",+"));
}

static void add_macros(const parser *state, const kiln_device *device, kiln_comgr_options *options)
{
    kiln_arena *arena = state->arena;
    kiln_strings *list = &options->compile;
    kiln_strings_add_all(arena, list, &state->preprocessor);
    kiln_strings_format(arena, list, "-D__OPENCL_VERSION__=%d",
                        generation_of(device) >= 9 ? 200 : 120);
    /* The precompiled header hides the macro that Clang defines for this option. */
    if (kiln_strings_have(&state->both_steps, "-cl-fast-relaxed-math"))
        kiln_strings_add(arena, list, "-D__FAST_RELAXED_MATH__=1");
    if (state->has_images)
        kiln_strings_add(arena, list, "-D__IMAGE_SUPPORT__=1");
    /* The driver gives the size of the GPU's largest buffer, which no architecture decides. */
    if (options->language == KILN_COMGR_OPENCL_2_0)
        kiln_strings_add(arena, list, "-DCL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE=1073741824");
    kiln_strings_add(arena, list, "-Xclang");
    kiln_strings_add(arena, list, extensions_option(arena));
}

bool kiln_rocm_translate_options(const kiln_comgr *comgr, const kiln_device *device,
                                 const char *given, kiln_arena *arena, kiln_comgr_options *options,
                                 clkiln_error *error)
{
    const bool is_rocm_6_or_later = comgr->major > 2 || comgr->minor >= 6;
    parser state = {.arena = arena,
                    .standard = "CL1.2",
                    .optimization = "-O3",
                    .code_object_version = is_rocm_6_or_later ? "5" : NULL,
                    .has_images = true};
    const kiln_strings *variables = &device->variables;
    if (!read_options(&state, given, false, error) ||
        !read_options(&state, kiln_variable_value(variables, "AMD_OCL_BUILD_OPTIONS"), true,
                      error) ||
        !read_options(&state, kiln_variable_value(variables, "AMD_OCL_BUILD_OPTIONS_APPEND"), true,
                      error) ||
        !choose_language(state.standard, options, error))
        return false;
    options->compile = options_of_both_steps(&state, device);
    add_macros(&state, device, options);
    add_llvm_option(arena, &options->compile, "-amdgpu-prelink");
    options->generate_code = options_of_both_steps(&state, device);
    add_llvm_option(arena, &options->generate_code, "-amdgpu-internalize-symbols");
    return kiln_arena_ok(arena, error);
}
