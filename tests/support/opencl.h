/* OpenCL devices for tests. See use_real_driver() and use_fake_driver(). */
#ifndef TEST_OPENCL_H
#define TEST_OPENCL_H

#include "support/support.h"

#include <clkiln/clkiln.h>

typedef struct test_device {
    cl_device_id id;
    cl_context context;
    cl_command_queue queue;
} test_device;

/* Those of every platform, then NULL. */
cl_device_id *all_devices(void);
test_device open_device(cl_device_id id);
/* The chosen_device(), or else the first. */
test_device open_real_device(void);
void close_device(test_device device);

/* Whether the platform's name holds `part`, such as "Portable Computing Language". */
bool platform_is(test_device device, const char *part);

/* Runs one work item of `kernel void <name>(global T *out)` and reads `size` bytes back.
 * It calls need_results(). */
void run_kernel_into(test_device device, cl_program program, const char *name, void *out,
                     size_t size);
/* The same for one int. */
int run_kernel(test_device device, cl_program program, const char *name);

#endif
