/* What the parts of clkiln/run.h on OpenCL share. */
#ifndef KILN_RUN_OPENCL_CALLS_H
#define KILN_RUN_OPENCL_CALLS_H

#include "api/run/runner.h"
#include "compiler/opencl/opencl.h"

#define CALL(error, call, ...) kiln_cl_check(kiln_cl->call(__VA_ARGS__), #call, (error))
/* For the clGet*Info() functions: the object or objects, the query, then where the answer goes. */
#define ASK(error, answer, call, ...)                                                              \
    CALL(error, call, __VA_ARGS__, sizeof(answer), &(answer), NULL)

extern const kiln_kernel_runner kiln_opencl_kernels;
extern const kiln_memory_runner kiln_opencl_memory;

#endif
