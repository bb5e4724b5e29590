#include "session.h"

#include "terminal.h"

#include <stdlib.h>

static void forget_variable(const arguments *args, const char *name)
{
    const char *prefixes[] = {"CLKILN_", "GMX_OCL_", args->handle.env_prefix};
    for (size_t i = 0; i < COUNT(prefixes) && prefixes[i]; i++)
        unsetenv(format_text("%s%s", prefixes[i], name));
}

void forget_overridden_variables(const arguments *args)
{
    if (args->handle.jobs)
        forget_variable(args, "JOBS");
    if (args->names_timeout)
        forget_variable(args, "TIMEOUT");
    if (args->device)
        forget_variable(args, "DEVICE");
    if (args->handle.no_cache)
        forget_variable(args, "NO_CACHE");
    if (args->handle.cache_dir)
        forget_variable(args, "CACHE_DIR");
    /* These are for trying out a kernel, and must not change what is shipped. */
    if (args->command == COMMAND_EMBED) {
        forget_variable(args, "FILE_PATH");
        forget_variable(args, "BUILD_OPTIONS");
    }
}

/* Failures are printed from their reports instead. */
static void log_message(void *user, clkiln_log_level level, const char *text)
{
    (void)user;
    if (level != CLKILN_LOG_ERROR)
        print_message(level == CLKILN_LOG_WARNING ? "warning: " : "", text);
}

clkiln *open_handle(const arguments *args, clkiln_conventions conventions, clkiln_error *error)
{
    clkiln_options options = args->handle;
    options.conventions = conventions;
    options.log = log_message;
    return clkiln_open(&options, error);
}

bool session_open_device(session *open, const arguments *args, clkiln_error *error)
{
    if (args->arch) {
        open->target = (clkiln_target){.backend = CLKILN_BACKEND_CUDA, .arch = args->arch};
        return clkiln_device_facts(open->kiln, open->target, error) != NULL;
    }
    open->queue = clkiln_queue_open(open->kiln, args->backend, args->device, error);
    if (open->queue)
        open->target = clkiln_queue_target(open->queue);
    else if (error->status == CLKILN_ERROR_DRIVER)
        error->status = CLKILN_ERROR_NO_DEVICE;
    return open->queue != NULL;
}

void session_close(session *open)
{
    clkiln_queue_close(open->queue);
    clkiln_close(open->kiln);
    *open = (session){0};
}
