#include "os/cause.h"

#include <errno.h>

static const struct {
    int number;
    kiln_cause cause;
} causes[] = {
    {EIO, KILN_CAUSE_OTHER},
    {ENOENT, KILN_CAUSE_MISSING},
    {ENOTDIR, KILN_CAUSE_NOT_A_DIRECTORY},
    {EACCES, KILN_CAUSE_DENIED},
    {EPERM, KILN_CAUSE_REFUSED},
    {ENAMETOOLONG, KILN_CAUSE_BAD_PATH},
    {ELOOP, KILN_CAUSE_BAD_PATH},
    {EILSEQ, KILN_CAUSE_BAD_PATH},
    {ENOEXEC, KILN_CAUSE_NOT_A_PROGRAM},
    {EFBIG, KILN_CAUSE_TOO_LARGE},
    {ENOMEM, KILN_CAUSE_NO_MEMORY},
};

kiln_cause kiln_last_cause(void)
{
    for (size_t i = 0; i < sizeof causes / sizeof *causes; i++)
        if (causes[i].number == errno)
            return causes[i].cause;
    return KILN_CAUSE_OTHER;
}

bool kiln_set_cause(kiln_cause cause)
{
    size_t row = 0;
    while (causes[row].cause != cause)
        row++;
    errno = causes[row].number;
    return false;
}

bool kiln_cause_is_absence(void)
{
    return errno == ENOENT || errno == ENOTDIR;
}
