/* What the files of the OpenCL runtime share. */
#ifndef KILN_RUNTIME_OPENCL_CALLS_H
#define KILN_RUNTIME_OPENCL_CALLS_H

#include "compiler/opencl/opencl.h"
#include "runtime/runtime.h"

typedef struct kiln_cl_state {
    kiln_mutex lock;           /* first, as kiln_cl_lock() knows no more of this */
    const char *hosts_library; /* in a worker, the compiler that its host has found; or NULL */
} kiln_cl_state;

void kiln_cl_identify_by_variables(kiln_device *device, const kiln_strings *variables);
bool kiln_cl_describe(kiln_device *device, const kiln_environment *environment,
                      clkiln_error *error);
/* The file of the driver that `platform` belongs to, however the loader found it; or "". */
const char *kiln_cl_driver_library(kiln_arena *arena, cl_platform_id platform);
void kiln_cl_find_address(kiln_device *device, cl_platform_id platform);
bool kiln_cl_reopen(kiln_bytes address, clkiln_target *target, clkiln_error *error);

/* The same for an architecture. The second returns false if the address is a real device's. */
bool kiln_cl_describe_arch(kiln_device *device, const kiln_environment *environment,
                           clkiln_error *error);
bool kiln_cl_reopen_arch(kiln_cl_state *state, kiln_bytes address, clkiln_target *target);

#endif
