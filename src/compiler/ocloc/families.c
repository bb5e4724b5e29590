#include "compiler/ocloc/families.h"

#include "os/text.h"

#include <string.h>

enum {
    FUSED_UNITS = 1 << 0,
    DOUBLES = 1 << 1,
    LONG_ATOMICS = 1 << 2,
    IMAGES = 1 << 3,
    OPENCL_2 = 1 << 4, /* the features of OpenCL 2.1 */
    FORWARD_PROGRESS = 1 << 5,
    MOTION_ESTIMATION = 1 << 6,
    LOCAL_BLOCKS = 1 << 7,
    XE = 1 << 8, /* Xe-HP or later */
    MATRICES = 1 << 9,
    XE_HPC = 1 << 10,
    PIPES = 1 << 11,

    CORE = LONG_ATOMICS | OPENCL_2, /* all but the Atoms have these */
    EARLY_CORE = CORE | IMAGES | FORWARD_PROGRESS | PIPES,
    XE_LPG = CORE | IMAGES | LOCAL_BLOCKS | FUSED_UNITS | XE
};

typedef struct family {
    const char *archs; /* a pattern */
    int local_kib;
    unsigned traits;
} family;

/* The first match counts. No early release knows the families that have no traits here. */
static const family families[] = {
    {"bdw", 64, EARLY_CORE | DOUBLES},
    {"@(skl|kbl|cfl|whl|aml|cml)", 64, EARLY_CORE | DOUBLES | MOTION_ESTIMATION},
    {"@(apl|bxt|glk)", 64, IMAGES | DOUBLES | MOTION_ESTIMATION},
    {"icl*", 64, EARLY_CORE | MOTION_ESTIMATION | LOCAL_BLOCKS},
    {"@(lkf|ehl|jsl)", 64, IMAGES | LOCAL_BLOCKS},
    {"@(tgl|rkl|adl|rpl|dg1)*", 64, CORE | IMAGES | LOCAL_BLOCKS | FUSED_UNITS},
    {"@(dg2|acm|ats)*", 64, XE_LPG | MATRICES},
    {"@(mtl|arl)*", 64, XE_LPG | DOUBLES},
    {"pvc*", 128, CORE | DOUBLES | FORWARD_PROGRESS | LOCAL_BLOCKS | XE | MATRICES | XE_HPC},
    {"nvl?(-)p*", 192, 0},
    {"@(bmg|lnl|ptl|wcl|nvl)*", 128, 0},
    {"cri*", 384, 0},
};

typedef struct offer {
    unsigned needs; /* traits */
    const char *names;
} offer;

/* In the driver's order. */
static const offer extensions[] = {
    {0, "cl_khr_byte_addressable_store cl_khr_device_uuid cl_khr_fp16 "
        "cl_khr_global_int32_base_atomics cl_khr_global_int32_extended_atomics cl_khr_icd "
        "cl_khr_local_int32_base_atomics cl_khr_local_int32_extended_atomics "
        "cl_intel_command_queue_families cl_intel_subgroups cl_intel_required_subgroup_size "
        "cl_intel_subgroups_short cl_khr_spir cl_intel_accelerator cl_intel_driver_diagnostics "
        "cl_khr_priority_hints cl_khr_throttle_hints cl_khr_create_command_queue "
        "cl_intel_subgroups_char cl_intel_subgroups_long cl_khr_il_program "
        "cl_intel_mem_force_host_memory cl_khr_subgroup_extended_types "
        "cl_khr_subgroup_non_uniform_vote cl_khr_subgroup_ballot "
        "cl_khr_subgroup_non_uniform_arithmetic cl_khr_subgroup_shuffle "
        "cl_khr_subgroup_shuffle_relative cl_khr_subgroup_clustered_reduce "
        "cl_intel_device_attribute_query cl_khr_suggested_local_work_size "
        "cl_intel_split_work_group_barrier"},
    {DOUBLES, "cl_khr_fp64"},
    {FORWARD_PROGRESS, "cl_khr_subgroups"},
    {OPENCL_2 | MOTION_ESTIMATION, "cl_intel_spirv_device_side_avc_motion_estimation"},
    {OPENCL_2 | IMAGES, "cl_intel_spirv_media_block_io"},
    {OPENCL_2, "cl_intel_spirv_subgroups cl_khr_spirv_no_integer_wrap_decoration "
               "cl_intel_unified_shared_memory"},
    {OPENCL_2 | IMAGES, "cl_khr_mipmap_image cl_khr_mipmap_image_writes"},
    {IMAGES, "cl_intel_planar_yuv cl_intel_packed_yuv"},
    {MOTION_ESTIMATION, "cl_intel_motion_estimation cl_intel_device_side_avc_motion_estimation "
                        "cl_intel_advanced_motion_estimation"},
    {LONG_ATOMICS, "cl_khr_int64_base_atomics cl_khr_int64_extended_atomics"},
    {IMAGES, "cl_khr_image2d_from_buffer cl_khr_depth_images cl_khr_3d_image_writes "
             "cl_intel_media_block_io"},
    {MATRICES, "cl_intel_bfloat16_conversions"},
    {0, "cl_intel_sharing_format_query"},
    {XE, "cl_intel_create_buffer_with_properties cl_intel_dot_accumulate"},
    {LOCAL_BLOCKS, "cl_intel_subgroup_local_block_io"},
    {XE_HPC, "cl_khr_subgroup_named_barrier cl_intel_subgroup_extended_block_read"},
    {MATRICES, "cl_intel_subgroup_matrix_multiply_accumulate "
               "cl_intel_subgroup_split_matrix_multiply_accumulate"},
};

static const offer features_of_c_3[] = {
    {0, "__opencl_c_int64"},
    {IMAGES, "__opencl_c_3d_image_writes __opencl_c_images __opencl_c_read_write_images"},
    {OPENCL_2, "__opencl_c_atomic_order_acq_rel __opencl_c_atomic_order_seq_cst "
               "__opencl_c_atomic_scope_all_devices __opencl_c_atomic_scope_device "
               "__opencl_c_generic_address_space __opencl_c_program_scope_global_variables "
               "__opencl_c_work_group_collective_functions __opencl_c_subgroups"},
    {PIPES, "__opencl_c_pipes"},
    {DOUBLES, "__opencl_c_fp64"},
};

static family family_of(const char *arch)
{
    for (size_t i = 0; i < KILN_COUNT(families); i++)
        if (kiln_matches_pattern(families[i].archs, arch))
            return families[i];
    return (family){0};
}

int64_t kiln_intel_local_bytes(const char *arch)
{
    return (int64_t)family_of(arch).local_kib * 1024;
}

bool kiln_intel_has_fused_units(const char *arch)
{
    return family_of(arch).traits & FUSED_UNITS;
}

bool kiln_intel_has_short_pointers(const char *arch)
{
    const unsigned traits = family_of(arch).traits;
    return traits && !(traits & OPENCL_2);
}

static void add_offers(const char *arch, const offer *offers, size_t count, kiln_arena *arena,
                       kiln_strings *names)
{
    const unsigned lacking = ~family_of(arch).traits;
    for (size_t i = 0; i < count; i++)
        for (const char *at = offers[i].names; *at && !(offers[i].needs & lacking);) {
            const size_t size = strcspn(at, " ");
            kiln_strings_format(arena, names, "%.*s", (int)size, at);
            at += size + strspn(at + size, " ");
        }
}

const char *kiln_intel_early_extensions(const char *arch, kiln_arena *arena)
{
    kiln_strings names = {0};
    add_offers(arch, extensions, KILN_COUNT(extensions), arena, &names);
    return kiln_strings_join(arena, &names, " ");
}

const char *kiln_intel_early_extensions_option(const char *arch, const char *options,
                                               kiln_arena *arena)
{
    static const char flag[] = "-cl-std=CL";
    const char *version = kiln_after(strstr(options, flag), flag);
    kiln_strings names = {0};
    add_offers(arch, extensions, KILN_COUNT(extensions), arena, &names);
    if (version && *version == '2')
        kiln_strings_add(arena, &names, "cl_khr_3d_image_writes");
    if (version && *version == '3')
        add_offers(arch, features_of_c_3, KILN_COUNT(features_of_c_3), arena, &names);
    return kiln_format(arena, "-cl-ext=-all,+%s", kiln_strings_join(arena, &names, ",+"));
}
