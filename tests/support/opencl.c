#include "support/opencl.h"

#include "os/text.h"

cl_device_id *all_devices(void)
{
    enum { CAPACITY = 64 };
    cl_platform_id platforms[CAPACITY];
    cl_uint platform_count = 0;
    assert_int_equal(clGetPlatformIDs(CAPACITY, platforms, &platform_count), CL_SUCCESS);
    cl_device_id *devices = keep(calloc(CAPACITY + 1, sizeof *devices));
    for (cl_uint i = 0, total = 0; i < platform_count && total < CAPACITY; i++) {
        cl_uint count = 0;
        clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, CAPACITY - total, devices + total, &count);
        total += count;
    }
    return devices;
}

test_device open_device(cl_device_id id)
{
    cl_int code = CL_SUCCESS;
    test_device device = {.id = id, .context = clCreateContext(NULL, 1, &id, NULL, NULL, &code)};
    assert_int_equal(code, CL_SUCCESS);
    device.queue = clCreateCommandQueue(device.context, id, 0, &code);
    assert_int_equal(code, CL_SUCCESS);
    return device;
}

static const char *platform_name(cl_device_id device)
{
    cl_platform_id platform = NULL;
    char name[256] = "";
    clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof platform, &platform, NULL);
    assert_int_equal(clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof name, name, NULL), 0);
    return format("%s", name);
}

static bool is_chosen(cl_device_id device, const char *choice)
{
    static const struct {
        const char *name;
        cl_device_type bit;
    } types[] = {{"cpu", CL_DEVICE_TYPE_CPU},
                 {"gpu", CL_DEVICE_TYPE_GPU},
                 {"accelerator", CL_DEVICE_TYPE_ACCELERATOR}};
    cl_device_type type = 0;
    char name[256] = "";
    clGetDeviceInfo(device, CL_DEVICE_TYPE, sizeof type, &type, NULL);
    clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, NULL);
    for (size_t i = 0; i < COUNT(types); i++)
        if (kiln_equal_ignoring_case(choice, types[i].name))
            return type & types[i].bit;
    return kiln_find_ignoring_case(name, choice) ||
           kiln_find_ignoring_case(platform_name(device), choice);
}

test_device open_real_device(void)
{
    /* Not chosen_device(), as a role has not called use_real_driver(). */
    const char *choice = get_variable("CLKILN_TEST_DEVICE");
    cl_device_id *device = all_devices();
    while (choice && *device && !is_chosen(*device, choice))
        device++;
    if (!*device)
        fail_msg("there is no OpenCL device \"%s\"", choice ? choice : "");
    return open_device(*device);
}

void close_device(test_device device)
{
    assert_int_equal(clReleaseCommandQueue(device.queue), CL_SUCCESS);
    assert_int_equal(clReleaseContext(device.context), CL_SUCCESS);
}

bool platform_is(test_device device, const char *part)
{
    return strstr(platform_name(device.id), part) != NULL;
}

void run_kernel_into(test_device device, cl_program program, const char *name, void *out,
                     size_t size)
{
    assert_non_null(program);
    need_results();
    cl_int code = CL_SUCCESS;
    cl_kernel kernel = clCreateKernel(program, name, &code);
    assert_int_equal(code, CL_SUCCESS);
    memset(out, 0, size);
    cl_mem buffer = clCreateBuffer(device.context, CL_MEM_COPY_HOST_PTR, size, out, &code);
    assert_int_equal(code, CL_SUCCESS);
    assert_int_equal(clSetKernelArg(kernel, 0, sizeof buffer, &buffer), CL_SUCCESS);
    const size_t one = 1;
    code = clEnqueueNDRangeKernel(device.queue, kernel, 1, NULL, &one, &one, 0, NULL, NULL);
    assert_int_equal(code, CL_SUCCESS);
    code = clEnqueueReadBuffer(device.queue, buffer, CL_TRUE, 0, size, out, 0, NULL, NULL);
    assert_int_equal(code, CL_SUCCESS);
    clReleaseMemObject(buffer);
    clReleaseKernel(kernel);
}

int run_kernel(test_device device, cl_program program, const char *name)
{
    cl_int result = 0;
    run_kernel_into(device, program, name, &result, sizeof result);
    return result;
}
