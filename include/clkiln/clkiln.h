/* clkiln for OpenCL: kernel source in, a ready cl_program out.
 *
 *     clkiln *kiln = clkiln_open(CLKILN_OPTIONS(.app = "heat", .log_file = stderr), NULL);
 *     cl_program program = clkiln_build(kiln, context, device,
 *                                       CLKILN_REQUEST(.file = "heat.cl"), NULL);
 */
#ifndef CLKILN_CLKILN_H
#define CLKILN_CLKILN_H

#include <clkiln/batch.h>
#include <clkiln/cache.h>

/* Any version will do. These are the Khronos headers' own defaults, without their notice. */
#ifndef CL_TARGET_OPENCL_VERSION
#ifdef CL_HPP_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION CL_HPP_TARGET_OPENCL_VERSION
#else
#define CL_TARGET_OPENCL_VERSION 300
#endif
#endif
#include <CL/cl.h>

/* Returns a program of the caller's own, built for exactly `device`, to be released with
 * clReleaseProgram(). Returns NULL on failure, also when `kiln` is NULL. Thread-safe. */
CLKILN_API cl_program clkiln_build(clkiln *kiln, cl_context context, cl_device_id device,
                                   const clkiln_request *request, clkiln_report **report);

CLKILN_API clkiln_target clkiln_opencl_target(cl_context context, cl_device_id device);

/* Waits for one program of a batch and hands it over to the caller. NULL if it failed, was taken
 * before or is no OpenCL program. */
CLKILN_API cl_program clkiln_batch_take_program(clkiln_batch *batch, size_t index);

/* Lists the devices of every platform, in the order that DEVICE counts them when PLATFORM is not
 * set. Stores at most `capacity` and returns how many there are; 0 is a failure. Thread-safe. */
CLKILN_API size_t clkiln_list_devices(clkiln *kiln, cl_device_id *devices, size_t capacity,
                                      clkiln_error *error);

/* Chooses a device. `choice` is an index, a type ("cpu", "gpu", "accelerator") or part of a name;
 * NULL takes the first GPU, else the first device. The variables PLATFORM and FORCE_CPU narrow the
 * list, and DEVICE replaces `choice`. Returns NULL on failure. Thread-safe. */
CLKILN_API cl_device_id clkiln_select_device(clkiln *kiln, const char *choice, clkiln_error *error);

/* "CL_INVALID_VALUE" for -30. Static text. */
CLKILN_API const char *clkiln_opencl_error_name(cl_int code);

#endif
