#include "base/driver_variables.h"

#include "os/environment.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *prefix;
    unsigned reader;
} common[] = {
    {"AMD_COMGR_DRIVER_OPTIONS_APPEND=", KILN_READ_BY_AMD},
    {"AMD_OCL_", KILN_READ_BY_AMD},
    {"GPU_ENABLE_LC=", KILN_READ_BY_AMD},
    {"GPU_ENABLE_WAVE32_MODE=", KILN_READ_BY_AMD},
    {"GPU_ENABLE_WGP_MODE=", KILN_READ_BY_AMD},
    {"HSA_OVERRIDE_GFX_VERSION=", KILN_READ_BY_AMD},
    {"CL_CONFIG_", KILN_READ_BY_INTEL_CPU},
    {"IGC_", KILN_READ_BY_INTEL_GPU},
    {"InjectApiBuildOptions=", KILN_READ_BY_INTEL_GPU},
    {"InjectInternalBuildOptions=", KILN_READ_BY_INTEL_GPU},
    {"NEOReadDebugKeys=", KILN_READ_BY_INTEL_GPU},
    {"POCL_BINARY_SPECIALIZE_WG=", KILN_READ_BY_POCL},
    {"POCL_BITCODE_FINALIZER=", KILN_READ_BY_POCL},
    {"POCL_CUDA_GPU_ARCH=", KILN_READ_BY_POCL},
    {"POCL_EXTRA_BUILD_FLAGS=", KILN_READ_BY_POCL},
    {"POCL_FORCE_PARALLEL_OUTER_LOOP=", KILN_READ_BY_POCL},
    {"POCL_FULL_REPLICATION_THRESHOLD=", KILN_READ_BY_POCL},
    {"POCL_IGNORE_CL_STD=", KILN_READ_BY_POCL},
    {"POCL_KERNELLIB_NAME=", KILN_READ_BY_POCL},
    {"POCL_LLVM_", KILN_READ_BY_POCL},
    {"POCL_PREGION_", KILN_READ_BY_POCL},
    {"POCL_VECTORIZER_", KILN_READ_BY_POCL},
    {"POCL_WILOOPS_", KILN_READ_BY_POCL},
    {"POCL_WORK_GROUP_", KILN_READ_BY_POCL},
    {"CLOVER_", KILN_READ_BY_CLOVER},
    {"CLVK_CLSPV_", KILN_READ_BY_CLVK},
    {"NVRTC_", KILN_READ_BY_NVRTC},
    {"OCLGRIND_BUILD_OPTIONS=", KILN_READ_BY_OCLGRIND},
    {"RUSTICL_FEATURES=", KILN_READ_BY_RUSTICL},
};

unsigned kiln_readers_of(const char *variable)
{
    for (size_t i = 0; i < KILN_COUNT(common); i++)
        if (*variable == *common[i].prefix && kiln_starts_with(variable, common[i].prefix))
            return common[i].reader;
    return 0;
}

static int compare_strings(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static kiln_strings sorted(kiln_strings list)
{
    if (list.count)
        qsort(list.items, list.count, sizeof *list.items, compare_strings);
    return list;
}

kiln_strings kiln_common_variables(kiln_arena *arena, unsigned readers)
{
    /* Every hit comes here, and the first letter rules out most variables. */
    bool is_initial[UCHAR_MAX + 1] = {false};
    for (size_t i = 0; i < KILN_COUNT(common); i++)
        is_initial[(unsigned char)*common[i].prefix] |= (common[i].reader & readers) != 0;
    kiln_strings found = {0};
    for (const char *const *entry = kiln_all_variables(); *entry; entry++)
        if (is_initial[(unsigned char)**entry] && (kiln_readers_of(*entry) & readers))
            kiln_strings_add(arena, &found, kiln_copy(arena, *entry));
    return sorted(found);
}

/* NEO has hundreds of debug keys, which change with each release. All are in camel case, as hardly
 * any other variable is. Those that start with AUBDump only say what to record, and where. */
static bool may_be_debug_key(const char *variable)
{
    const size_t word = strcspn(variable, "_=");
    return strcspn(variable, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") < word &&
           strcspn(variable, "abcdefghijklmnopqrstuvwxyz") < word &&
           !kiln_starts_with(variable, "AUBDump");
}

/* NEO reads each of its settings under "NEO_OCL_" and "NEO_" as well as by its bare name. */
static bool is_read_by_neo(const char *variable, bool reads_debug_keys)
{
    static const char *const harmless[] = {"NEO_CACHE_", "NEO_L0_", NULL};
    static const char *const always[] = {"NEO_",
                                         "EnableLEO=",
                                         "ONEAPI_PVC_SEND_WAR_WA=",
                                         "OverrideDefaultFP64Settings=",
                                         "ZET_ENABLE_PROGRAM_DEBUGGING=",
                                         NULL};
    if (kiln_starts_with_any(variable, always))
        return !kiln_starts_with_any(variable, harmless);
    return reads_debug_keys && may_be_debug_key(variable) && !kiln_readers_of(variable);
}

kiln_strings kiln_neo_variables(kiln_arena *arena)
{
    const bool reads_debug_keys = getenv("NEOReadDebugKeys") || getenv("NEO_NEOReadDebugKeys") ||
                                  getenv("NEO_OCL_NEOReadDebugKeys");
    kiln_strings found = {0};
    for (const char *const *entry = kiln_all_variables(); *entry; entry++)
        if (is_read_by_neo(*entry, reads_debug_keys))
            kiln_strings_add(arena, &found, kiln_copy(arena, *entry));
    return sorted(found);
}

const char *kiln_variable_name(kiln_arena *arena, const char *variable)
{
    return kiln_copy_bytes(arena, (kiln_bytes){variable, strcspn(variable, "=")}).data;
}

const char *kiln_variable_value(const kiln_strings *variables, const char *name)
{
    for (size_t i = 0; i < variables->count; i++)
        if (kiln_starts_with(variables->items[i], name) && variables->items[i][strlen(name)] == '=')
            return variables->items[i] + strlen(name) + 1;
    return NULL;
}
