#include "layer/patch.h"

#include "base/text.h"
#include "os/environment.h"
#include "os/icd_loader.h"
#include "os/library.h"

#include <stdatomic.h>
#include <string.h>

enum { MOST_PLATFORMS = 64 };

/* Several platforms may share a table. The first of them has what was replaced in it. */
typedef struct patched_platform {
    cl_platform_id id;
    const kiln_table *table;
    kiln_table replaced;
} patched_platform;

static patched_platform platforms[MOST_PLATFORMS];
static atomic_size_t platform_count;

const kiln_table *kiln_unpatched(const kiln_table *table, size_t entry)
{
    for (size_t i = 0, count = platform_count; i < count; i++)
        if (platforms[i].table == table)
            return platforms[i].replaced.entries[entry] ? &platforms[i].replaced : table;
    return NULL;
}

cl_platform_id kiln_patched_platform(size_t index)
{
    return index < platform_count ? platforms[index].id : NULL;
}

/* A table does not tell its length, but it has at least the entries of its platform's version. */
static size_t sure_entries(cl_platform_id platform)
{
    static const struct {
        const char *version;
        size_t entries;
    } lengths[] = {{"OpenCL 3.0", KILN_ENTRY(clSetContextDestructorCallback) + 1},
                   {"OpenCL 2.2", KILN_ENTRY(clCreateBufferWithProperties)},
                   {"OpenCL 2.1", KILN_ENTRY(clSetProgramReleaseCallback)},
                   {"OpenCL 1.2", KILN_NEEDED_ENTRIES}};
    char version[1024] = "";
    kiln_table_of(platform)->calls.clGetPlatformInfo(platform, CL_PLATFORM_VERSION,
                                                     sizeof version - 1, version, NULL);
    for (size_t i = 0; kiln_starts_with(version, "OpenCL ") && i < KILN_COUNT(lengths); i++)
        if (strcmp(version, lengths[i].version) >= 0)
            return lengths[i].entries;
    return 0;
}

/* The hooks work only together, so a table that refuses one gets all its entries back. */
static void replace_entries(const patched_platform *platform, const kiln_table *hooks)
{
    const kiln_function *own = platform->replaced.entries;
    bool ok = true;
    for (size_t i = 0; ok && i < KILN_ALL_ENTRIES; i++)
        ok = !own[i] || kiln_replace_function(&platform->table->entries[i], hooks->entries[i]);
    for (size_t i = 0; !ok && i < KILN_ALL_ENTRIES; i++)
        if (own[i])
            kiln_replace_function(&platform->table->entries[i], own[i]);
}

static void patch_platform(cl_platform_id id, const kiln_table *hooks)
{
    for (size_t i = 0; i < platform_count; i++)
        if (platforms[i].id == id)
            return;
    const kiln_table *table = id ? kiln_table_of(id) : NULL;
    const size_t entries = table ? sure_entries(id) : 0;
    if (!entries || platform_count == MOST_PLATFORMS)
        return;
    patched_platform *platform = &platforms[platform_count];
    platform->id = id;
    platform->table = table;
    for (size_t i = 0; i < entries; i++)
        if (hooks->entries[i] && !kiln_unpatched(table, i))
            platform->replaced.entries[i] = table->entries[i];
    platform_count++;
    replace_entries(platform, hooks);
}

static void patch_driver(void *hooks, const char *library)
{
    typedef cl_int CL_API_CALL list_fn(cl_uint room, cl_platform_id * ids, cl_uint * count);
    static const kiln_symbol entry = {"clGetExtensionFunctionAddress", 0, false};
    void *(CL_API_CALL * look_up)(const char *) = NULL;
    if (kiln_load_symbols(library, &entry, 1, &look_up) ||
        kiln_loaded_function(library, "clkiln_private_leave_alone"))
        return;
    void *address = look_up("clIcdGetPlatformIDsKHR");
    list_fn *list = NULL;
    memcpy(&list, &address, sizeof list);
    cl_platform_id ids[MOST_PLATFORMS] = {0};
    cl_uint count = 0;
    if (!list || list(0, NULL, &count) != CL_SUCCESS || !count || count > MOST_PLATFORMS ||
        list(count, ids, NULL) != CL_SUCCESS)
        return;
    for (cl_uint i = 0; i < count; i++)
        patch_platform(ids[i], hooks);
}

/* The loader is in the middle of starting, so it cannot be asked. This takes the same drivers in
 * the same order. Older loaders put no slash between the registry and its files' names. */
void kiln_patch_drivers(kiln_function loader, const kiln_table *hooks)
{
    kiln_list_cut_variable("OCL_ICD_FILENAMES", patch_driver, (void *)hooks);
    const char *registry = kiln_get_variable("OCL_ICD_VENDORS");
    registry = registry ? registry : kiln_usual_driver_registry;
    if (kiln_ends_with(registry, "/") || kiln_code_mentions(loader, "%s/%s"))
        kiln_list_registered(registry, ".icd", false, patch_driver, (void *)hooks);
}
