#include "os/testing_denial.h"

#include "os/windows/wide.h"

kiln_descriptor kiln_open_exclusively(const char *path)
{
    kiln_wide_path wide;
    return kiln_widen_path(path, &wide)
               ? kiln_descriptor_of(
                     CreateFileW(wide.text, GENERIC_READ, 0, NULL, OPEN_EXISTING, 0, NULL))
               : 0;
}
