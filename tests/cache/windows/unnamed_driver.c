/* On Windows a key holds the date of the driver's file, and the fake driver's differs in each
 * build. Without that, the keys are those of Linux. */
#include "os/testing_faults.h"

KILN_WRAP(const char *const *, kiln_compiler_libraries_of, const char *driver_name)
{
    (void)driver_name;
    return NULL;
}
