/* What the files of the OpenCL runtime share. */
#ifndef KILN_RUNTIME_OPENCL_CALLS_H
#define KILN_RUNTIME_OPENCL_CALLS_H

#include "compiler/opencl/opencl.h"
#include "runtime/runtime.h"

bool kiln_cl_describe(kiln_device *device, const kiln_environment *environment,
                      clkiln_error *error);
/* The file of the driver that `platform` belongs to, however the loader found it; or "". */
const char *kiln_cl_driver_library(kiln_arena *arena, cl_platform_id platform);
void kiln_cl_find_address(kiln_device *device, cl_platform_id platform);
bool kiln_cl_reopen(void *driver, kiln_bytes address, clkiln_target *target, clkiln_error *error);

#endif
