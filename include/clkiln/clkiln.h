/* clkiln for OpenCL: builds kernel source into a cl_program, and caches it.
 *
 *     clkiln *kiln = clkiln_open(CLKILN_OPTIONS(.app = "heat", .log_file = stderr), NULL);
 *     cl_program program = clkiln_build(kiln, context, device,
 *                                       CLKILN_REQUEST(.file = "heat.cl"), NULL);
 */
#ifndef CLKILN_CLKILN_H
#define CLKILN_CLKILN_H

#include <clkiln/batch.h>
#include <clkiln/cache.h>

/* clkiln works with any version. These are the Khronos headers' own defaults; setting them here
 * avoids the notice that those headers print. */
#ifndef CL_TARGET_OPENCL_VERSION
#ifdef CL_HPP_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION CL_HPP_TARGET_OPENCL_VERSION
#else
#define CL_TARGET_OPENCL_VERSION 300
#endif
#endif
#include CLKILN_OPENCL_HEADER

/* Returns a new program that is built for `device` only. The caller releases it with
 * clReleaseProgram(). Returns NULL on failure, and also if `kiln` is NULL. A context that does not
 * contain the device is CLKILN_ERROR_INPUT. See <clkiln/report.h> for `report`. Thread-safe. */
CLKILN_API cl_program clkiln_build(clkiln *kiln, cl_context context, cl_device_id device,
                                   const clkiln_request *request, clkiln_report **report);

/* Names a device in a context, for the functions that serve both OpenCL and CUDA. */
CLKILN_API clkiln_target clkiln_opencl_target(cl_context context, cl_device_id device);

/* Waits for one program of a batch and returns it. The caller then owns it. Returns NULL if it
 * failed, was already taken or is not an OpenCL program. */
CLKILN_API cl_program clkiln_batch_take_program(clkiln_batch *batch, size_t index);

/* Lists the devices of every platform, in the order in which the variable DEVICE numbers them when
 * PLATFORM is not set. Stores at most `capacity` devices, and returns how many there are in all.
 * Returns 0 on failure. Thread-safe. */
CLKILN_API size_t clkiln_list_devices(clkiln *kiln, cl_device_id *devices, size_t capacity,
                                      clkiln_error *error);

/* Chooses a device. `choice` is an index, a type ("cpu", "gpu", "accelerator") or part of a name.
 * NULL chooses the first GPU, or the first device if there is no GPU. The variables PLATFORM and
 * FORCE_CPU narrow the list, and DEVICE replaces `choice`. Returns NULL on failure. Thread-safe. */
CLKILN_API cl_device_id clkiln_select_device(clkiln *kiln, const char *choice, clkiln_error *error);

/* Returns the name of an error code, such as "CL_INVALID_VALUE" for -30. The text is static. */
CLKILN_API const char *clkiln_opencl_error_name(cl_int code);

#endif
