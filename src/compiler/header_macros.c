/* The macros that compilers' built-in headers test or define. */
#include "compiler/compiler.h"

#include "device/vendors.h"

#include <string.h>

/* Passing every define as an option would not work: -DT=3 breaks NVRTC's header, and options cannot
 * hold every value. So the names are listed, with spaces between them. */

/* From Clang's opencl-c.h, on which drivers build. Names that bring in a type, such as cl_khr_fp16,
 * are left out: a device has them already, or its header fails with them. */
static const char opencl_tests[] =
    "cl_amd_media_ops cl_amd_media_ops2 cl_arm_integer_dot_product_int8 "
    "cl_arm_integer_dot_product_accumulate_int8 cl_arm_integer_dot_product_accumulate_int16 "
    "cl_arm_integer_dot_product_accumulate_saturate_int8 cl_ext_float_atomics cl_intel_subgroups "
    "cl_intel_subgroups_short cl_khr_extended_bit_ops cl_khr_global_int32_base_atomics "
    "cl_khr_global_int32_extended_atomics cl_khr_int64_base_atomics cl_khr_int64_extended_atomics "
    "cl_khr_local_int32_base_atomics cl_khr_local_int32_extended_atomics cl_khr_mipmap_image "
    "cl_khr_mipmap_image_writes cl_khr_subgroup_ballot cl_khr_subgroup_clustered_reduce "
    "cl_khr_subgroup_extended_types cl_khr_subgroup_non_uniform_arithmetic "
    "cl_khr_subgroup_non_uniform_vote cl_khr_subgroup_rotate cl_khr_subgroup_shuffle "
    "cl_khr_subgroup_shuffle_relative cl_khr_subgroups __opencl_c_atomic_order_seq_cst "
    "__opencl_c_atomic_scope_all_devices __opencl_c_atomic_scope_device "
    "__opencl_c_ext_fp32_global_atomic_add __opencl_c_ext_fp32_global_atomic_min_max "
    "__opencl_c_ext_fp32_local_atomic_add __opencl_c_ext_fp32_local_atomic_min_max "
    "__opencl_c_integer_dot_product_input_4x8bit "
    "__opencl_c_integer_dot_product_input_4x8bit_packed __opencl_c_subgroups "
    "__opencl_c_work_group_collective_functions ";

/* The language's constants. Macros that a header defines for its own use, as PoCL's does `step` and
 * `length`, are not listed, so programs may define them. */
static const char opencl_defines[] =
    "__OPENCL_VERSION__ NULL MAXFLOAT HUGE_VAL HUGE_VALF INFINITY NAN FP_ILOGB0 FP_ILOGBNAN "
    "CHAR_BIT CHAR_MAX CHAR_MIN SCHAR_MAX SCHAR_MIN UCHAR_MAX SHRT_MAX SHRT_MIN USHRT_MAX INT_MAX "
    "INT_MIN UINT_MAX LONG_MAX LONG_MIN ULONG_MAX FLT_DIG FLT_MANT_DIG FLT_MAX_10_EXP FLT_MAX_EXP "
    "FLT_MIN_10_EXP FLT_MIN_EXP FLT_RADIX FLT_MAX FLT_MIN FLT_EPSILON DBL_DIG DBL_MANT_DIG "
    "DBL_MAX_10_EXP DBL_MAX_EXP DBL_MIN_10_EXP DBL_MIN_EXP DBL_RADIX DBL_MAX DBL_MIN DBL_EPSILON "
    "HALF_DIG HALF_MANT_DIG HALF_MAX_10_EXP HALF_MAX_EXP HALF_MIN_10_EXP HALF_MIN_EXP HALF_RADIX "
    "HALF_MAX HALF_MIN HALF_EPSILON M_E M_E_F M_E_H M_LOG2E M_LOG2E_F M_LOG2E_H M_LOG10E "
    "M_LOG10E_F M_LOG10E_H M_LN2 M_LN2_F M_LN2_H M_LN10 M_LN10_F M_LN10_H M_PI M_PI_F M_PI_H "
    "M_PI_2 M_PI_2_F M_PI_2_H M_PI_4 M_PI_4_F M_PI_4_H M_1_PI M_1_PI_F M_1_PI_H M_2_PI M_2_PI_F "
    "M_2_PI_H M_2_SQRTPI M_2_SQRTPI_F M_2_SQRTPI_H M_SQRT2 M_SQRT2_F M_SQRT2_H M_SQRT1_2 "
    "M_SQRT1_2_F M_SQRT1_2_H CLK_LOCAL_MEM_FENCE CLK_GLOBAL_MEM_FENCE CLK_IMAGE_MEM_FENCE "
    "CLK_ADDRESS_NONE CLK_ADDRESS_CLAMP CLK_ADDRESS_CLAMP_TO_EDGE CLK_ADDRESS_REPEAT "
    "CLK_ADDRESS_MIRRORED_REPEAT CLK_NORMALIZED_COORDS_FALSE CLK_NORMALIZED_COORDS_TRUE "
    "CLK_FILTER_NEAREST CLK_FILTER_LINEAR ";

/* From NVRTC 13.0's header, without the names that describe a host compiler. */
static const char nvrtc_tests[] =
    "NDEBUG CUDA_API_PER_THREAD_DEFAULT_STREAM CUDA_ENABLE_DEPRECATED "
    "CUDA_FORCE_CDP1_IF_SUPPORTED __CDPRT_SUPPRESS_SYNC_DEPRECATION_WARNING __CUDACC_EWP__ "
    "__CUDACC_RDC__ __CUDACC_RTC_MINIMAL__ __CUDA_ARCH_FAMILY_SPECIFIC__ __CUDA_ARCH_SPECIFIC__ "
    "__CUDA_ARCH_FEAT_SM90_ALL __CUDA_ARCH_FEAT_SM100_ALL __CUDA_ARCH_FEAT_SM101_ALL "
    "__NV_DISABLE_128_ATOMICS __NV_LEGACY_LAUNCH __NV_NO_VECTOR_DEPRECATION_DIAG "
    "__STDC_WANT_IEC_60559_FUNCS_EXT__ ";

static const char nvrtc_defines[] =
    "assert va_arg va_copy va_end va_start CUDART_VERSION CUDARTAPI __CUDACC__ __CUDA_ARCH__ "
    "__CUDA_ARCH_LIST__ __align__ __block_size__ __builtin_align__ __cluster_dims__ __constant__ "
    "__device__ __forceinline__ __global__ __grid_constant__ __host__ __inline_hint__ "
    "__launch_bounds__ __managed__ __maxnreg__ __shared__ NV_IF_TARGET NV_IF_ELSE_TARGET "
    "NV_DISPATCH_TARGET ";

/* OpenCL C that is compiled as CUDA gets NVRTC's header and then clkiln's. */
static const char shim_tests[] = "NDEBUG __FAST_RELAXED_MATH__";

typedef struct header {
    const char *tests;
    const char *defines;
    bool takes_any_option; /* -U, and a -D with any value; OpenCL drivers do not */
} header;

static header header_of(const clkiln_facts *device, const kiln_compiler_setup *setup)
{
    if (kiln_implementations[device->implementation].defines_beat_header)
        return (header){opencl_tests, "", false};
    if (device->backend == CLKILN_BACKEND_OPENCL)
        return (header){opencl_tests, opencl_defines, false};
    return setup->unit_flags & KILN_UNIT_OPENCL_AS_CUDA
               ? (header){shim_tests, opencl_defines, false}
               : (header){nvrtc_tests, nvrtc_defines, true};
}

static void drop(kiln_defines *defines, const char *name)
{
    size_t kept = 0;
    for (size_t i = 0; i < defines->count; i++)
        if (strcmp(defines->items[i].name, name) != 0)
            defines->items[kept++] = defines->items[i];
    defines->count = kept;
}

static bool has_special_name(const header *own, const kiln_defines *defines)
{
    for (size_t i = 0; i < defines->count; i++)
        if (!kiln_starts_with(defines->items[i].name, "CLKILN_") &&
            (kiln_has_word(own->tests, defines->items[i].name) ||
             kiln_has_word(own->defines, defines->items[i].name)))
            return true;
    return false;
}

static void pass_as_option(kiln_arena *arena, const header *own, const kiln_define *define,
                           kiln_defines *early, kiln_compiler_setup *setup)
{
    kiln_strings_add(arena, &setup->options,
                     own->takes_any_option
                         ? kiln_format(arena, "-D%s=%s", define->head, define->value)
                         : kiln_format(arena, "-D%s", define->name));
    /* The preamble must not see a define that follows it. */
    kiln_define removal = {define->name, define->name, NULL};
    *early = kiln_defines_merge(arena, &(kiln_defines){&removal, 1, 1}, early);
}

/* As an option it would cause a warning, which fails a build under -Werror. */
static void yield_to_header(kiln_arena *arena, const kiln_define *define,
                            kiln_compiler_setup *setup)
{
    if (define->value)
        setup->prologue = kiln_format(arena, "%s#ifndef %s\n#define %s %s\n#endif\n",
                                      setup->prologue ? setup->prologue : "", define->name,
                                      define->head, define->value);
    kiln_strings_format(arena, &setup->notes,
                        "if the compiler defines %s itself, a define cannot replace or "
                        "remove it; use #undef in the source",
                        define->name);
}

void kiln_defines_meet_header(kiln_arena *arena, const clkiln_facts *device, kiln_defines *early,
                              kiln_defines *late, kiln_compiler_setup *setup)
{
    const header own = header_of(device, setup);
    if (!has_special_name(&own, early) && !has_special_name(&own, late))
        return;
    const kiln_defines in_force = kiln_defines_merge(arena, early, late);
    for (size_t i = 0; i < in_force.count; i++) {
        const kiln_define *define = &in_force.items[i];
        if (kiln_has_word(own.defines, define->name) && (define->value || own.takes_any_option)) {
            yield_to_header(arena, define, setup);
            drop(early, define->name);
            drop(late, define->name);
        } else if (define->value && kiln_has_word(own.tests, define->name) &&
                   !kiln_has_word(device->extensions, define->name)) {
            pass_as_option(arena, &own, define, early, setup);
        }
    }
}
