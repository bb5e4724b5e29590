#include "failure.h"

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

clkiln_error *unless_failed(clkiln_error *error)
{
    return error->status == CLKILN_OK ? error : NULL;
}

bool check_report(const clkiln_report *report, clkiln_error *error)
{
    if (!report)
        return kiln_fail_memory(error);
    if (report->error.status != CLKILN_OK)
        *error = report->error;
    return report->error.status == CLKILN_OK;
}
