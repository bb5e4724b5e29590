#include "session.h"

#include "failure.h"
#include "memory.h"
#include "terminal.h"

#include <clkiln/clkiln.h>
#include <stdlib.h>
#include <string.h>

/* Errors are left out here, because the commands print them from their reports. */
static void log_message(void *user, clkiln_log_level level, const char *text)
{
    (void)user;
    if (level != CLKILN_LOG_ERROR)
        print_message(level == CLKILN_LOG_WARNING ? "warning: " : "", text);
}

clkiln *open_handle(const arguments *args, const settings *shared, clkiln_error *error)
{
    clkiln_options options = args->handle;
    options.conventions = shared->conventions;
    options.defines = shared->handle_defines;
    options.define_count = shared->handle_define_count;
    options.log = log_message;
    return clkiln_open(&options, error);
}

/* `id` is NULL if `error` says why there is no device. */
static bool open_opencl(opened_device *device, cl_device_id id, clkiln_error *error)
{
    *device = (opened_device){0};
    if (!id)
        return false;
    cl_platform_id platform = NULL;
    cl_int code = clGetDeviceInfo(id, CL_DEVICE_PLATFORM, sizeof platform, &platform, NULL);
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                                (cl_context_properties)platform, 0};
    if (code == CL_SUCCESS)
        device->target =
            clkiln_opencl_target(clCreateContext(properties, 1, &id, NULL, NULL, &code), id);
    return code == CL_SUCCESS || kiln_fail_driver(error, CLKILN_ERROR_NO_DEVICE,
                                                  platform ? "clCreateContext" : "clGetDeviceInfo",
                                                  code, clkiln_opencl_error_name(code));
}

static bool open_cuda(opened_device *device, clkiln_queue *queue)
{
    *device = (opened_device){.target = clkiln_queue_target(queue), .cuda = queue};
    return queue != NULL;
}

bool open_device(opened_device *device, clkiln *kiln, const arguments *args, clkiln_backend backend,
                 clkiln_error *error)
{
    const bool is_open =
        backend == CLKILN_BACKEND_CUDA
            ? open_cuda(device, clkiln_queue_open(kiln, backend, args->device, error))
            : open_opencl(device, clkiln_select_device(kiln, args->device, error), error);
    if (!is_open && error->status == CLKILN_ERROR_DRIVER)
        error->status = CLKILN_ERROR_NO_DEVICE;
    return is_open;
}

bool open_device_at(opened_device *device, clkiln *kiln, clkiln_backend backend, size_t index,
                    clkiln_error *error)
{
    if (backend == CLKILN_BACKEND_CUDA)
        return open_cuda(device, clkiln_queue_open_at(kiln, backend, index, error));
    cl_device_id *ids = allocate(index + 1, sizeof *ids);
    clkiln_list_devices(kiln, ids, index + 1, error);
    return open_opencl(device, ids[index], error);
}

void close_device(opened_device *device)
{
    if (device->cuda)
        clkiln_queue_close(device->cuda);
    else if (device->target.context)
        clReleaseContext(device->target.context);
}

/* For a GPU that NVRTC does not know, the library takes an earlier architecture. That is right for
 * warming the GPU's cache, but a check would pass a misspelt name with another's figures. */
static bool check_nvrtc_knows(clkiln *kiln, const char *arch, clkiln_error *error)
{
    const clkiln_compiler *nvrtc = clkiln_find_compiler(kiln, CLKILN_VENDOR_NVIDIA, error);
    if (!nvrtc)
        return false;
    const kiln_strings known = {.items = (const char **)nvrtc->archs, .count = nvrtc->arch_count};
    const long capability = strtol(arch + strcspn(arch, "0123456789"), NULL, 10);
    if (kiln_strings_have(&known, format_text("sm_%ld", capability)))
        return true;
    return refuse(error, "unknown architecture \"%s\"; NVRTC %s knows %s", arch, nvrtc->version,
                  checked(kiln_strings_join(&command_arena, &known, ", ")));
}

bool check_archs(clkiln *kiln, const arguments *args, clkiln_error *error)
{
    for (size_t i = 0; i < args->archs.count; i++) {
        const clkiln_target target = clkiln_arch_target(args->archs.items[i]);
        if (!clkiln_device_facts(kiln, target, error) ||
            (target.backend == CLKILN_BACKEND_CUDA && args->command->id == COMMAND_BUILD &&
             !check_nvrtc_knows(kiln, target.arch, error)))
            return false;
    }
    return true;
}
