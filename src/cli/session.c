#include "session.h"

#include "terminal.h"

#include <clkiln/cuda.h>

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

bool open_device(opened_device *device, clkiln *kiln, const arguments *args, clkiln_backend backend,
                 clkiln_error *error)
{
    if (args->arch) {
        *device = (opened_device){.target = clkiln_cuda_arch_target(args->arch)};
        return clkiln_device_facts(kiln, device->target, error) != NULL;
    }
    *device = (opened_device){.queue = clkiln_queue_open(kiln, backend, args->device, error)};
    if (device->queue)
        device->target = clkiln_queue_target(device->queue);
    else if (error->status == CLKILN_ERROR_DRIVER)
        error->status = CLKILN_ERROR_NO_DEVICE;
    return device->queue != NULL;
}
