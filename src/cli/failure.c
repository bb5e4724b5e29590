#include "failure.h"

#include <stdarg.h>

exit_status exit_status_of(clkiln_status status)
{
    switch (status) {
    case CLKILN_OK:
        return EXIT_DONE;
    case CLKILN_ERROR_INPUT:
    case CLKILN_ERROR_NOT_FOUND:
    case CLKILN_ERROR_LIMIT:
    case CLKILN_ERROR_UNSUPPORTED:
        return EXIT_BAD_INPUT;
    case CLKILN_ERROR_NO_DEVICE:
        return EXIT_NO_DEVICE;
    default:
        return EXIT_FAILED;
    }
}

bool refuse(clkiln_error *error, const char *format, ...)
{
    if (error->status != CLKILN_OK)
        return false;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error->status = CLKILN_ERROR_INPUT;
    return false;
}
