/* What the loader needs to take this library for a driver. */
#include "fake_icd/fake.h"

cl_icd_dispatch dispatch;

static cl_int get_platform_info(cl_platform_id platform, cl_platform_info name, size_t capacity,
                                void *value, size_t *size)
{
    reply to = {capacity, value, size};
    switch (name) {
    case FAKE_PLATFORM_LIVE_OBJECTS:
        return ANSWER(to, size_t, live_objects());
    case FAKE_PLATFORM_FAILED_CALLS:
        return ANSWER(to, size_t, failed_calls());
    case CL_PLATFORM_ICD_SUFFIX_KHR:
        return answer_text(to, "FAKE");
    case CL_PLATFORM_EXTENSIONS:
        return answer_text(to, "cl_khr_icd");
    case CL_PLATFORM_PROFILE:
        return answer_text(to, "FULL_PROFILE");
    default:
        break;
    }
    const char *text = name == CL_PLATFORM_NAME      ? platform->name
                       : name == CL_PLATFORM_VENDOR  ? platform->vendor
                       : name == CL_PLATFORM_VERSION ? platform->version
                                                     : NULL;
    cl_int code = text ? injected_failure("clGetPlatformInfo") : CL_INVALID_VALUE;
    return code ? code : answer_text(to, text);
}

static cl_int get_platforms(cl_uint capacity, cl_platform_id *found, cl_uint *count)
{
    const char *devices = kiln_get_variable("FAKE_ICD_DEVICES");
    cl_uint total = devices && strcmp(devices, "no-platform") == 0 ? 0 : PLATFORM_COUNT;
    for (cl_uint i = 0; found && i < total && i < capacity; i++)
        found[i] = &platforms[i];
    if (count)
        *count = total;
    return total ? CL_SUCCESS : CL_PLATFORM_NOT_FOUND_KHR;
}

static void *find_function(const char *name)
{
    if (strcmp(name, "clIcdGetPlatformIDsKHR") == 0)
        return KILN_ADDRESS_OF(get_platforms);
    if (strcmp(name, "clGetPlatformInfo") == 0)
        return KILN_ADDRESS_OF(get_platform_info);
    return NULL;
}

static void *find_platform_function(cl_platform_id platform, const char *name)
{
    (void)platform;
    return find_function(name);
}

KILN_EXPORTED void *clGetExtensionFunctionAddress(const char *func_name)
{
    return find_function(func_name);
}

KILN_ON_LOADING static void fill_dispatch(void)
{
    dispatch.clGetPlatformInfo = get_platform_info;
    dispatch.clGetExtensionFunctionAddress = find_function;
    dispatch.clGetExtensionFunctionAddressForPlatform = find_platform_function;
    add_device_calls();
    add_context_calls();
    add_program_calls();
    add_link_calls();
    add_kernel_calls();
    add_queue_calls();
}
