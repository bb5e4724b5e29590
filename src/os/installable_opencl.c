/* For every system whose OpenCL is a loader. */
#include "os/system_opencl.h"

#include "os/loaded.h"

const bool kiln_opencl_has_layers = true;

bool kiln_has_old_ocl_icd(void)
{
    const kiln_function loader = kiln_loaded_function("libOpenCL.so.1", "clGetPlatformIDs");
    return loader && kiln_code_mentions(loader, "OCL_ICD_DEBUG") &&
           !kiln_code_mentions(loader, "OPENCL_LAYERS");
}

kiln_system_build kiln_opencl_system_build(void)
{
    return (kiln_system_build){""};
}
