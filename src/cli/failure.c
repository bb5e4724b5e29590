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

bool fail(clkiln_error *error, clkiln_status status, const char *format, ...)
{
    if (error->status != CLKILN_OK)
        return false;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error->status = status;
    return false;
}

bool check_report(const clkiln_report *report, clkiln_error *error)
{
    if (!report)
        return fail(error, CLKILN_ERROR_MEMORY, "out of memory");
    if (report->error.status != CLKILN_OK)
        *error = report->error;
    return report->error.status == CLKILN_OK;
}
