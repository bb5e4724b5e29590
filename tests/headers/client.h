/* Uses each public header and macro. check-msvc compiles it as C and as C++. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <stdbool.h>
#include <stdint.h>

#pragma GCC poison __attribute__ __typeof__ typeof __extension__ __asm__ __restrict__ __inline__
#pragma GCC poison __int128 __auto_type _Atomic _Complex ssize_t

#include <clkiln/mpi.h>
#include <clkiln/run.h>

clkiln_status use(cl_context context, cl_device_id device, clkiln_function *function)
{
    const int value = CLKILN_GENERIC;
#ifdef __cplusplus
    clkiln_options options{};
    options.log_file = stderr;
    const clkiln_request request{};
    clkiln_build(clkiln_open(&options, nullptr), context, device, &request, nullptr);
    const clkiln_arg argument = CLKILN_VALUE(value);
    return clkiln_launch_points(function, 1, &argument, 1, nullptr);
#else
    clkiln *kiln = clkiln_open(CLKILN_OPTIONS(.log_file = stderr), NULL);
    clkiln_build(kiln, context, device,
                 CLKILN_REQUEST(.file = "a.cl", .overrides = CLKILN_OVERRIDES(.warp_size = 32)),
                 NULL);
    return clkiln_launch_points(function, 1, CLKILN_ARGS(CLKILN_VALUE(value)), NULL);
#endif
}
