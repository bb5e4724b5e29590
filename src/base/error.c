#include "base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

KILN_PRINTF(3, 0)
static void record(clkiln_error *error, clkiln_status status, const char *format, va_list arguments)
{
    if (!error)
        return;
    /* It is built in a copy, because an argument may be the message that is being replaced. */
    clkiln_error made = {.status = status};
    (void)vsnprintf(made.message, sizeof made.message, format, arguments);
    *error = made;
}

bool kiln_fail(clkiln_error *error, clkiln_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    record(error, status, format, arguments);
    va_end(arguments);
    return false;
}

bool kiln_fail_errno(clkiln_error *error, clkiln_status status, const char *format, ...)
{
    const int saved = errno;
    const kiln_cause_text cause = kiln_describe_cause();
    va_list arguments;
    va_start(arguments, format);
    record(error, kiln_last_cause() == KILN_CAUSE_NO_MEMORY ? CLKILN_ERROR_MEMORY : status, format,
           arguments);
    va_end(arguments);
    kiln_error_append(error, ": %s", cause.text);
    errno = saved;
    return false;
}

bool kiln_fail_driver(clkiln_error *error, clkiln_status status, const char *call, int code,
                      const char *name)
{
    if (!error)
        return false;
    kiln_fail(error, status, "%s failed: %s", call, name);
    error->driver_code = code;
    (void)snprintf(error->driver_error, sizeof error->driver_error, "%s", name);
    return false;
}

void kiln_error_append(clkiln_error *error, const char *format, ...)
{
    if (!error)
        return;
    const size_t used = strlen(error->message);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(error->message + used, sizeof error->message - used, format, arguments);
    va_end(arguments);
}

bool kiln_fail_memory(clkiln_error *error)
{
    return kiln_fail(error, CLKILN_ERROR_MEMORY, "out of memory");
}

void *kiln_calloc(size_t count, size_t size, clkiln_error *error)
{
    void *memory = calloc(count, size);
    if (!memory)
        kiln_fail_memory(error);
    return memory;
}

bool kiln_adopt_struct(void *ours, size_t our_size, const void *theirs, const char *type,
                       clkiln_error *error)
{
    enum { LARGEST_PLAUSIBLE = 4096 };
    memset(ours, 0, our_size);
    if (!theirs)
        return true;
    const size_t size = *(const size_t *)theirs;
    if (size <= sizeof size || size > LARGEST_PLAUSIBLE || size % sizeof size != 0)
        return kiln_fail(error, CLKILN_ERROR_INPUT, "%s.size is %zu; set it to sizeof(%s)", type,
                         size, type);
    for (size_t at = our_size; at < size; at++)
        if (((const char *)theirs)[at] != 0)
            return kiln_fail(error, CLKILN_ERROR_INPUT,
                             "%s sets a member that clkiln " KILN_VERSION " lacks; upgrade clkiln",
                             type);
    memcpy(ours, theirs, KILN_MIN(size, our_size));
    return true;
}
