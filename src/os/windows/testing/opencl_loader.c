/* The OpenCL.dll of the tests under Wine. Khronos's loader ignores its variables in an elevated
 * process, which each of Wine's claims to be, and Wine's own opencl.dll has no drivers or layers.
 *
 * This one takes the first driver in OCL_ICD_FILENAMES, and without one the opencl.dll that
 * CLKILN_TEST_WINE_OPENCL names. It puts the layers of OPENCL_LAYERS above that, the last on top.
 */
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#include "os/opencl.h"

#include <stdbool.h>
#include <stddef.h>
#include <wchar.h>

#define EXPORTED_CALLS(X)                                                                          \
    KILN_OPENCL_CALLS(X)                                                                           \
    X(clCreateContextFromType)                                                                     \
    X(clCreateSubDevices)                                                                          \
    X(clGetExtensionFunctionAddress)                                                               \
    X(clReleaseEvent)                                                                              \
    X(clRetainCommandQueue)                                                                        \
    X(clRetainContext)                                                                             \
    X(clRetainKernel)                                                                              \
    X(clRetainMemObject)                                                                           \
    X(clRetainProgram)

typedef void (*function)(void);
enum { ENTRIES = sizeof(cl_icd_dispatch) / sizeof(function), MOST_LAYERS = 8, MOST_PLATFORMS = 32 };

typedef union table {
    cl_icd_dispatch calls;
    function entries[ENTRIES];
} table;

static table tables[1 + MOST_LAYERS];
static table *top = tables;

static function function_of(HMODULE library, const char *name)
{
    return library ? (function)GetProcAddress(library, name) : NULL;
}

/* Stops when `take` returns true, and returns whether it did. */
static bool load_each(const wchar_t *variable, bool (*take)(HMODULE))
{
    static wchar_t list[32768];
    if (!GetEnvironmentVariableW(variable, list, ARRAYSIZE(list)))
        return false;
    for (wchar_t *name = list, *end = list; end; name = end ? end + 1 : NULL) {
        end = wcschr(name, L';');
        if (end)
            *end = L'\0';
        if (*name && take(LoadLibraryW(name)))
            return true;
    }
    return false;
}

/* As in any loader, the driver is asked only once. */
static cl_platform_id platforms[MOST_PLATFORMS];
static cl_uint platform_count;

static cl_int list_platforms(cl_uint room, cl_platform_id *found, cl_uint *count)
{
    for (cl_uint i = 0; found && i < room && i < platform_count; i++)
        found[i] = platforms[i];
    if (count)
        *count = platform_count;
    return platform_count ? CL_SUCCESS : CL_PLATFORM_NOT_FOUND_KHR;
}

static bool take_driver(HMODULE library)
{
    typedef function find_fn(const char *name);
    typedef cl_int list_fn(cl_uint room, cl_platform_id * found, cl_uint * count);
    find_fn *find = (find_fn *)function_of(library, "clGetExtensionFunctionAddress");
    list_fn *list = find ? (list_fn *)find("clIcdGetPlatformIDsKHR") : NULL;
    if (list && list(MOST_PLATFORMS, platforms, &platform_count) == CL_SUCCESS)
        top->calls = **(const cl_icd_dispatch *const *)*platforms;
    platform_count = platform_count < MOST_PLATFORMS ? platform_count : MOST_PLATFORMS;
    top->calls.clGetPlatformIDs = list_platforms;
    return list != NULL;
}

static bool take_exports(HMODULE library)
{
#define TAKE(name) top->calls.name = (__typeof__(top->calls.name))function_of(library, #name);
    EXPORTED_CALLS(TAKE)
    return true;
}

static bool take_layer(HMODULE library)
{
    typedef cl_int describe_fn(cl_uint name, size_t room, void *value, size_t *size);
    typedef cl_int init_fn(cl_uint count, const table *below, cl_uint *own_count,
                           const table **own);
    enum { LAYER_API_VERSION = 0x4240 };
    describe_fn *describe = (describe_fn *)function_of(library, "clGetLayerInfo");
    init_fn *init = (init_fn *)function_of(library, "clInitLayer");
    cl_uint version = 0;
    cl_uint count = 0;
    const table *own = NULL;
    if (!describe || !init || describe(LAYER_API_VERSION, sizeof version, &version, NULL) ||
        init(ENTRIES, top, &count, &own))
        return false;
    for (size_t i = 0; i < ENTRIES; i++)
        top[1].entries[i] = i < count && own->entries[i] ? own->entries[i] : top->entries[i];
    return ++top == tables + MOST_LAYERS;
}

static BOOL CALLBACK start(INIT_ONCE *once, void *parameter, void **context)
{
    (void)once, (void)parameter, (void)context;
    if (!load_each(L"OCL_ICD_FILENAMES", take_driver))
        load_each(L"CLKILN_TEST_WINE_OPENCL", take_exports);
    load_each(L"OPENCL_LAYERS", take_layer);
    return TRUE;
}

static function entry_at(size_t offset)
{
    static INIT_ONCE once = INIT_ONCE_STATIC_INIT;
    InitOnceExecuteOnce(&once, start, NULL, NULL);
    return top->entries[offset / sizeof(function)];
}

/* On 64-bit Windows each argument of these calls takes one word, and the caller removes them. So
 * one signature passes any call on; the longest has ten. */
typedef uintptr_t word;
#define PARAMETERS word a, word b, word c, word d, word e, word f, word g, word h, word i, word j
#define FORWARD(name)                                                                              \
    __declspec(dllexport) word forward_##name(PARAMETERS) __asm__(#name);                          \
    word forward_##name(PARAMETERS)                                                                \
    {                                                                                              \
        const function target = entry_at(offsetof(cl_icd_dispatch, name));                         \
        return ((word(*)(PARAMETERS))target)(a, b, c, d, e, f, g, h, i, j);                        \
    }
EXPORTED_CALLS(FORWARD)
