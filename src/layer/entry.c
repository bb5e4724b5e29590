/* What an OpenCL loader calls. To a loader with layers this library is a layer. To one without, it
 * is a driver that has no platform. The types are written out because older headers lack them. */
#include "layer/calls.h"
#include "layer/inherit.h"
#include "layer/routes.h"
#include "os/attributes.h"
#include "os/icd_loader.h"
#include "os/library.h"
#include "os/process.h"

#include <stdlib.h>
#include <string.h>

typedef cl_int CL_API_CALL init_fn(cl_uint count, const cl_icd_dispatch *target, cl_uint *own_count,
                                   const cl_icd_dispatch **own_table);

init_fn clInitLayer;
cl_int CL_API_CALL clInitLayerWithProperties(cl_uint count, const cl_icd_dispatch *target,
                                             cl_uint *own_count, const cl_icd_dispatch **own_table,
                                             const cl_ulong *properties);
cl_int CL_API_CALL clDeinitLayer(void);
cl_int CL_API_CALL clGetLayerInfo(cl_uint name, size_t room, void *value, size_t *size);

KILN_ON_LOADING static void on_loading(void)
{
    kiln_protect_driver_choice();
}

/* This is a loader's first call to a layer. */
cl_int CL_API_CALL clGetLayerInfo(cl_uint name, size_t room, void *value, size_t *size)
{
    kiln_restore_driver_choice();
    enum { LAYER_API_VERSION = 0x4240, LAYER_NAME = 0x4241 };
    static const cl_uint version = 100;
    static const char own_name[] = "clkiln " KILN_VERSION;
    kiln_answer answer = {.code = CL_SUCCESS, .value = {own_name, sizeof own_name}};
    if (name == LAYER_API_VERSION)
        answer.value = (kiln_bytes){(const char *)&version, sizeof version};
    else if (name != LAYER_NAME)
        answer.code = CL_INVALID_VALUE;
    return kiln_give_answer((kiln_query){.room = room, .value = value, .size = size}, answer);
}

/* A worker's host holds the lock on what the worker compiles. */
static bool is_in_worker(void)
{
    char *path = kiln_executable_path();
    const bool is_worker = path && strncmp(kiln_path_base(path), kiln_worker_file_name,
                                           strlen(kiln_worker_file_name)) == 0;
    free(path);
    return is_worker;
}

/* Of several copies of the layer only the first to be loaded works, as that is the one that the
 * library finds by its name. Returns that copy's clInitLayer(), or NULL if it is this one. */
static init_fn *earlier_copy(void)
{
    const kiln_function first = kiln_loaded_function(kiln_layer_file_name, "clInitLayer");
    const bool is_other =
        first && kiln_loaded_name(first) != kiln_loaded_name((kiln_function)earlier_copy);
    return is_other ? (init_fn *)first : NULL;
}

/* After a failure the loader leaves the layer out. It fills our empty entries from `target`. */
static cl_int CL_API_CALL init(cl_uint count, const cl_icd_dispatch *target, cl_uint *own_count,
                               const cl_icd_dispatch **own_table)
{
    if (!target || !own_count || !own_table || count < KILN_NEEDED_ENTRIES)
        return CL_INVALID_VALUE;
    if (is_in_worker())
        return CL_INVALID_OPERATION;
    init_fn *const earlier = earlier_copy();
    if (earlier)
        return earlier(count, target, own_count, own_table);
    *own_count = count < KILN_ALL_ENTRIES ? count : KILN_ALL_ENTRIES;
    *own_table = kiln_serve_as_layer(target, *own_count);
    kiln_keep_for_children("OPENCL_LAYERS");
    return *own_table ? CL_SUCCESS : CL_INVALID_OPERATION;
}

cl_int CL_API_CALL clInitLayer(cl_uint count, const cl_icd_dispatch *target, cl_uint *own_count,
                               const cl_icd_dispatch **own_table)
{
    return init(count, target, own_count, own_table);
}

/* No property is defined yet, and refusing a later one would only turn the cache off. */
cl_int CL_API_CALL clInitLayerWithProperties(cl_uint count, const cl_icd_dispatch *target,
                                             cl_uint *own_count, const cl_icd_dispatch **own_table,
                                             const cl_ulong *properties)
{
    (void)properties;
    return init(count, target, own_count, own_table);
}

/* Nothing ends here: another loader may still use the layer, and the first one is kept loaded. */
cl_int CL_API_CALL clDeinitLayer(void)
{
    return CL_SUCCESS;
}

/* This is a loader's first call to a driver. Given no function, it passes the driver over. A
 * loader has no way to say whether it has layers, but one that does has their variable's name. */
void *CL_API_CALL clGetExtensionFunctionAddress(const char *name)
{
    const kiln_function loader = KILN_CALLER();
    kiln_restore_driver_choice();
    if (!name || strcmp(name, "clIcdGetPlatformIDsKHR") != 0 || is_in_worker())
        return NULL;
    if (!kiln_code_mentions(loader, "OPENCL_LAYERS") && !earlier_copy())
        kiln_serve_in_drivers(loader);
    kiln_keep_for_children("OCL_ICD_FILENAMES");
    return NULL;
}
