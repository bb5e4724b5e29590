/* Stands for a system that has an OpenCL of its own. SYSTEM_BUILD is its version. */
#include "os/system_opencl.h"

#include <stdio.h>
#include <stdlib.h>

const bool kiln_opencl_has_layers = false;

kiln_system_build kiln_opencl_system_build(void)
{
    const char *version = getenv("SYSTEM_BUILD");
    kiln_system_build build;
    snprintf(build.text, sizeof build.text, "%s", version ? version : "");
    return build;
}

const char *kiln_loader_obstacle(void)
{
    return NULL;
}
