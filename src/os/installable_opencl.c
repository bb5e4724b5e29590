/* For every system whose OpenCL is a loader. */
#include "os/system_opencl.h"

const bool kiln_opencl_has_layers = true;

kiln_system_build kiln_opencl_system_build(void)
{
    return (kiln_system_build){""};
}
