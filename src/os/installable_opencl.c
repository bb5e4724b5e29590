/* For every system whose OpenCL is a loader. */
#include "os/system_opencl.h"

#include "os/loaded.h"

#include <stddef.h>

const bool kiln_opencl_has_layers = true;

/* ocl-icd before 2.3, as on RHEL 8 and SLES 15, has no way to take it. */
const char *kiln_loader_obstacle(void)
{
    const kiln_function loader = kiln_loaded_function("libOpenCL.so.1", "clGetPlatformIDs");
    const bool is_old = loader && kiln_code_mentions(loader, "OCL_ICD_DEBUG") &&
                        !kiln_code_mentions(loader, "OPENCL_LAYERS");
    return is_old ? "this system's OpenCL loader cannot load clkiln; put ocl-icd 2.3 or later in "
                    "LD_LIBRARY_PATH"
                  : NULL;
}

kiln_system_build kiln_opencl_system_build(void)
{
    return (kiln_system_build){""};
}
