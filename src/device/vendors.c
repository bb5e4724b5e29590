#include "device/vendors.h"

#include "base/driver_variables.h"
#include "base/error.h"
#include "os/text.h"

#include <ctype.h>
#include <string.h>

const kiln_vendor kiln_vendors[KILN_VENDOR_COUNT] = {
    [CLKILN_VENDOR_UNKNOWN] = {.name = "unknown", .macro = "CLKILN_VENDOR_UNKNOWN"},
    [CLKILN_VENDOR_AMD] = {.name = "AMD",
                           .macro = "CLKILN_VENDOR_AMD",
                           .spellings = {"AMD", "Advanced Micro Devices", "AuthenticAMD"},
                           .id = 0x1002,
                           .use_mad = KILN_ON_GPUS,
                           .use_staggered_indices = KILN_ON_GPUS,
                           .gromacs_macro = "_AMD_SOURCE_",
                           .as_name = "amd-gpu",
                           .as_warp_size = 64},
    [CLKILN_VENDOR_NVIDIA] = {.name = "NVIDIA",
                              .macro = "CLKILN_VENDOR_NVIDIA",
                              .spellings = {"NVIDIA"},
                              .id = 0x10de,
                              .use_inline = KILN_ALWAYS,
                              .gromacs_macro = "_NVIDIA_SOURCE_",
                              .as_name = "nvidia-gpu",
                              .as_warp_size = 32},
    [CLKILN_VENDOR_INTEL] = {.name = "Intel",
                             .macro = "CLKILN_VENDOR_INTEL",
                             .spellings = {"Intel", "GenuineIntel"},
                             .id = 0x8086,
                             .gromacs_macro = "_INTEL_SOURCE_",
                             .as_name = "intel-gpu",
                             .as_warp_size = 32},
    [CLKILN_VENDOR_ARM] = {.name = "ARM",
                           .macro = "CLKILN_VENDOR_ARM",
                           .spellings = {"ARM"},
                           .id = 0x13b5,
                           .use_inline = KILN_ALWAYS,
                           .use_global_fence = KILN_ON_GPUS,
                           .as_name = "arm-gpu",
                           .as_warp_size = 16},
    [CLKILN_VENDOR_QUALCOMM] = {.name = "Qualcomm",
                                .macro = "CLKILN_VENDOR_QUALCOMM",
                                .spellings = {"Qualcomm"},
                                .id = 0x5143,
                                .use_inline = KILN_ALWAYS,
                                .use_mad = KILN_ON_GPUS,
                                .use_global_fence = KILN_ON_GPUS,
                                .as_name = "qualcomm-gpu",
                                .as_warp_size = 64},
    [CLKILN_VENDOR_APPLE] = {.name = "Apple",
                             .macro = "CLKILN_VENDOR_APPLE",
                             .spellings = {"Apple"},
                             .id = 0x106b,
                             .gromacs_macro = "_APPLE_SOURCE_",
                             .as_name = "apple-gpu",
                             .as_warp_size = 32},
};

const kiln_implementation kiln_implementations[KILN_IMPLEMENTATION_COUNT] = {
    [CLKILN_IMPLEMENTATION_UNKNOWN] = {.name = "unknown",
                                       .variable_readers = KILN_READ_BY_ANY,
                                       .rejects_debug_flag = true},
    [CLKILN_IMPLEMENTATION_AMD] = {.name = "AMD",
                                   .spellings = {"AMD"},
                                   .variable_readers = KILN_READ_BY_AMD,
                                   /* ROCm ignores a plain -g. */
                                   .debug_flag = "-Wf,-g",
                                   .tells_private_memory = true,
                                   .multiple_is_subgroup_size = true,
                                   .binary_loses_uniformity = true,
                                   /* Loading makes up for that with other options. */
                                   .binary_loses_options = true},
    [CLKILN_IMPLEMENTATION_NVIDIA] = {.name = "NVIDIA",
                                      .spellings = {"NVIDIA"},
                                      .ignores_line_directives = true,
                                      .debug_flag = "-nv-line-info",
                                      .binary_keeps_argument_info = true,
                                      .compiles_despite_kernels = true,
                                      .link_takes_all_options = true,
                                      .link_spoils_printf = true,
                                      .has_fast_binary = true,
                                      .binary_is_ptx = true,
                                      .tells_private_memory = true,
                                      .multiple_is_subgroup_size = true,
                                      .defines_beat_header = true,
                                      .own_cache_sees_includes = true,
                                      .own_cache_drops_log = true,
                                      .opens_serially = true,
                                      .serial = KILN_SERIAL_NOTHING},
    [CLKILN_IMPLEMENTATION_INTEL] = {.name = "Intel",
                                     .spellings = {"Intel"},
                                     .variable_readers = KILN_READ_BY_INTEL_CPU,
                                     .lists_kernels_of_first_device = true,
                                     .link_takes_all_options = true,
                                     /* The CPU runtime, whose binaries lose that info. */
                                     .has_no_code_for_bad_argument = true,
                                     .own_cache_drops_log = true},
    [CLKILN_IMPLEMENTATION_ARM] = {.name = "ARM", .spellings = {"ARM"}, .debug_flag_since = 200},
    [CLKILN_IMPLEMENTATION_QUALCOMM] = {.name = "Qualcomm",
                                        .spellings = {"Qualcomm"},
                                        .debug_flag_since = 200},
    [CLKILN_IMPLEMENTATION_APPLE] = {.name = "Apple",
                                     .spellings = {"Apple"},
                                     .rejects_debug_flag = true},
    [CLKILN_IMPLEMENTATION_POCL] = {.name = "PoCL",
                                    .spellings = {"Portable Computing Language", "PoCL"},
                                    .variable_readers = KILN_READ_BY_POCL,
                                    .binary_keeps_argument_info = true,
                                    .own_cache_sees_includes = true,
                                    /* Both are faults of version 7.1. */
                                    .binary_loses_multiple = true,
                                    .binary_spoils_variables = true,
                                    .link_log_needs_callback = true,
                                    .binary_is_costly = true,
                                    .misses_local_memory_since = 4,
                                    .subgroup_is_first_dimension = true,
                                    .cpu_kernels_are_free = true},
    [CLKILN_IMPLEMENTATION_RUSTICL] = {.name = "rusticl",
                                       .spellings = {"rusticl"},
                                       .variable_readers = KILN_READ_BY_RUSTICL,
                                       .debug_flag_since = 310,
                                       .binary_needs_lone_device = true,
                                       .rebuild_adds_kernels = true,
                                       .tells_private_memory = true,
                                       .binary_loses_options = true,
                                       .own_cache_drops_log = true},
    [CLKILN_IMPLEMENTATION_CLOVER] = {.name = "Clover",
                                      .spellings = {"Clover"},
                                      .variable_readers = KILN_READ_BY_CLOVER,
                                      .rejects_debug_flag = true},
    [CLKILN_IMPLEMENTATION_OCLGRIND] = {.name = "Oclgrind",
                                        .spellings = {"Oclgrind"},
                                        .variable_readers = KILN_READ_BY_OCLGRIND,
                                        .serial = KILN_SERIAL_PROGRAMS,
                                        .links_at_kernel_creation = true,
                                        .aborts_on_extern_variable = true,
                                        .defines_beat_header = true,
                                        .ignores_line_directives = true,
                                        .rejects_debug_flag = true},
    [CLKILN_IMPLEMENTATION_NVRTC] = {.name = "NVRTC", .variable_readers = KILN_READ_BY_NVRTC},
};

bool kiln_is_neo(const clkiln_facts *facts)
{
    return facts->implementation == CLKILN_IMPLEMENTATION_INTEL && facts->type == CLKILN_DEVICE_GPU;
}

const char *kiln_binary_suffix(const char *binary)
{
    /* PTX starts with a comment. */
    return kiln_starts_with(binary, "//") ? "ptx" : "bin";
}

/* Both caches ignore headers, and step aside only when they suspect some. */
bool kiln_own_cache_hides_edits(const clkiln_facts *facts, kiln_bytes source, bool has_include_dirs)
{
    if (kiln_is_neo(facts))
        return !kiln_find_text(source.data, source.data + source.size, "#include");
    return facts->implementation == CLKILN_IMPLEMENTATION_RUSTICL && !has_include_dirs;
}

/* Matches only a whole word, since "ARM" is also part of "Harmony". */
static bool names_any(const char *text, const char *const *spellings)
{
    for (; *spellings; spellings++)
        for (const char *at = text; (at = kiln_find_ignoring_case(at, *spellings)); at++)
            if ((at == text || !isalpha((unsigned char)at[-1])) &&
                !isalpha((unsigned char)at[strlen(*spellings)]))
                return true;
    return false;
}

/* The text is tried before the id: PoCL gives an AMD processor Intel's id. */
clkiln_vendor kiln_vendor_of(const char *vendor_text, unsigned vendor_id)
{
    for (int vendor = 1; vendor < KILN_VENDOR_COUNT; vendor++)
        if (names_any(vendor_text, kiln_vendors[vendor].spellings))
            return (clkiln_vendor)vendor;
    for (int vendor = 1; vendor < KILN_VENDOR_COUNT; vendor++)
        if (kiln_vendors[vendor].id == vendor_id)
            return (clkiln_vendor)vendor;
    return CLKILN_VENDOR_UNKNOWN;
}

clkiln_implementation kiln_implementation_of(const char *platform_name,
                                             const char *platform_version)
{
    /* POCL_PLATFORM_NAME_OVERRIDE gives PoCL any name. */
    if (names_any(platform_version, kiln_implementations[CLKILN_IMPLEMENTATION_POCL].spellings))
        return CLKILN_IMPLEMENTATION_POCL;
    for (int known = 1; known < KILN_IMPLEMENTATION_COUNT; known++)
        if (names_any(platform_name, kiln_implementations[known].spellings))
            return (clkiln_implementation)known;
    return CLKILN_IMPLEMENTATION_UNKNOWN;
}

const char *clkiln_vendor_name(clkiln_vendor vendor)
{
    return kiln_vendors[(size_t)vendor < KILN_VENDOR_COUNT ? vendor : 0].name;
}

const char *clkiln_implementation_name(clkiln_implementation implementation)
{
    const bool is_known = (size_t)implementation < KILN_IMPLEMENTATION_COUNT;
    return kiln_implementations[is_known ? implementation : 0].name;
}

const char *clkiln_device_type_name(clkiln_device_type type)
{
    static const char *const names[KILN_DEVICE_TYPE_COUNT] = {"other", "CPU", "GPU", "accelerator"};
    return names[(size_t)type < KILN_COUNT(names) ? type : 0];
}
