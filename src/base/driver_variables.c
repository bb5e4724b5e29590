#include "base/driver_variables.h"

#include "os/cause.h"
#include "os/environment.h"
#include "os/spelling.h"
#include "os/text.h"

#include <stdlib.h>
#include <string.h>

static const struct {
    unsigned reader;
    const char *prefixes[14]; /* the list ends with NULL */
} common[] = {
    {KILN_READ_BY_AMD,
     {"AMD_COMGR_DRIVER_OPTIONS_APPEND=", "AMD_OCL_", "GPU_ENABLE_LC=", "GPU_ENABLE_WAVE32_MODE=",
      "GPU_ENABLE_WGP_MODE=", "HSA_OVERRIDE_GFX_VERSION="}},
    {KILN_READ_BY_INTEL_CPU, {"CL_CONFIG_"}},
    {KILN_READ_BY_INTEL_GPU,
     {"IGC_", "InjectApiBuildOptions=", "InjectInternalBuildOptions=", "NEOReadDebugKeys="}},
    {KILN_READ_BY_POCL,
     {"POCL_BINARY_SPECIALIZE_WG=", "POCL_BITCODE_FINALIZER=", "POCL_CUDA_GPU_ARCH=",
      "POCL_EXTRA_BUILD_FLAGS=", "POCL_FORCE_PARALLEL_OUTER_LOOP=",
      "POCL_FULL_REPLICATION_THRESHOLD=", "POCL_IGNORE_CL_STD=", "POCL_KERNELLIB_NAME=",
      "POCL_LLVM_", "POCL_PREGION_", "POCL_VECTORIZER_", "POCL_WILOOPS_", "POCL_WORK_GROUP_"}},
    {KILN_READ_BY_CLOVER, {"CLOVER_"}},
    {KILN_READ_BY_CLVK, {"CLVK_CLSPV_"}},
    {KILN_READ_BY_NVRTC, {"NVRTC_"}},
    {KILN_READ_BY_OCLGRIND, {"OCLGRIND_BUILD_OPTIONS="}},
    {KILN_READ_BY_RUSTICL, {"RUSTICL_FEATURES="}},
};

/* A driver finds its variable however the system lets a user spell the name. */
static bool starts_with(const char *variable, const char *prefix)
{
    if (!kiln_variable_names_ignore_case)
        return *variable == *prefix && kiln_starts_with(variable, prefix);
    return kiln_find_ignoring_case(variable, prefix) == variable;
}

static bool starts_with_any(const char *variable, const char *const *prefixes)
{
    while (*prefixes && !starts_with(variable, *prefixes))
        prefixes++;
    return *prefixes;
}

unsigned kiln_readers_of(const char *variable)
{
    for (size_t i = 0; i < KILN_COUNT(common); i++)
        if (starts_with_any(variable, common[i].prefixes))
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

/* A key that lacked a variable could find a stale program. */
static const char *const *all_variables(kiln_arena *arena)
{
    kiln_set_cause(KILN_CAUSE_OTHER);
    const char *const *all = kiln_all_variables();
    arena->failed |= kiln_last_cause() == KILN_CAUSE_NO_MEMORY;
    return all;
}

kiln_strings kiln_common_variables(kiln_arena *arena, unsigned readers)
{
    /* Every hit comes here, and the first two letters rule out most variables. Their case
     * does not count. */
    uint32_t seconds[32] = {0};
    for (size_t i = 0; i < KILN_COUNT(common); i++)
        for (const char *const *at = common[i].prefixes; *at && common[i].reader & readers; at++)
            seconds[**at & 31] |= 1U << ((*at)[1] & 31);
    kiln_strings found = {0};
    for (const char *const *entry = all_variables(arena); *entry; entry++)
        if (**entry && seconds[**entry & 31] >> ((*entry)[1] & 31) & 1 &&
            kiln_readers_of(*entry) & readers)
            kiln_strings_add(arena, &found, kiln_copy(arena, *entry));
    return sorted(found);
}

/* NEO has hundreds of debug keys, which change with each release. All are in camel case, as hardly
 * any other variable is. Those that start with AUBDump only say what to record, and where.
 * Where names ignore case, only an underscore tells that a name is not one. */
static bool may_be_debug_key(const char *variable)
{
    const size_t word = strcspn(variable, "_=");
    if (kiln_variable_names_ignore_case && word && variable[word] == '=')
        return !starts_with(variable, "AUBDump");
    return strcspn(variable, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") < word &&
           strcspn(variable, "abcdefghijklmnopqrstuvwxyz") < word &&
           !starts_with(variable, "AUBDump");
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
    if (starts_with_any(variable, always))
        return !starts_with_any(variable, harmless);
    return reads_debug_keys && may_be_debug_key(variable) && !kiln_readers_of(variable);
}

/* NEO reads these even in a privileged process, where kiln_get_variable() finds none. */
static bool asks_for_debug_keys(const char *variable)
{
    static const char *const switches[] = {
        "NEOReadDebugKeys=", "NEO_NEOReadDebugKeys=", "NEO_OCL_NEOReadDebugKeys=", NULL};
    return (*variable | ('a' - 'A')) == 'n' && starts_with_any(variable, switches);
}

kiln_strings kiln_neo_variables(kiln_arena *arena)
{
    bool reads_debug_keys = false;
    for (const char *const *entry = all_variables(arena); *entry; entry++)
        reads_debug_keys |= asks_for_debug_keys(*entry);
    kiln_strings found = {0};
    for (const char *const *entry = all_variables(arena); *entry; entry++)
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
        if (starts_with(variables->items[i], name) && variables->items[i][strlen(name)] == '=')
            return variables->items[i] + strlen(name) + 1;
    return NULL;
}
