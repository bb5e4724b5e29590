/* What the driver makes of a program without clkiln. */
#ifndef TEST_BARE_H
#define TEST_BARE_H

#include "support/opencl.h"

#include <limits.h>

enum { DOES_NOT_BUILD = INT_MIN };

/* The driver behind Wine knows neither drives nor this process's working directory. */
static inline bool driver_finds_our_files(void)
{
    return !kiln_tools_are_foreign();
}

static inline void need_driver_to_find_our_files(void)
{
    if (!driver_finds_our_files())
        skip();
}

/* What the kernel `k` stores. */
static inline int value_to_driver(test_device device, const char *source, const char *options)
{
    cl_program program = clCreateProgramWithSource(device.context, 1, &source, NULL, NULL);
    assert_non_null(program);
    const int value = clBuildProgram(program, 1, &device.id, options, NULL, NULL) == CL_SUCCESS
                          ? run_kernel(device, program, "k")
                          : DOES_NOT_BUILD;
    clReleaseProgram(program);
    return value;
}

#endif
