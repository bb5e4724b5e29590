/* Builds scale.cl and runs it. Everything but the clkiln lines is ordinary OpenCL. */
#define CL_TARGET_OPENCL_VERSION 120
#include <clkiln/clkiln.h>

static bool doubles_a_number(cl_context context, cl_device_id device, cl_program program)
{
    float value = 21;
    const size_t items = 1;
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_kernel kernel = clCreateKernel(program, "scale", NULL);
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof value, &value, NULL);
    clSetKernelArg(kernel, 0, sizeof buffer, &buffer);
    clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL);
    clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof value, &value, 0, NULL, NULL);
    clReleaseMemObject(buffer);
    clReleaseKernel(kernel);
    clReleaseCommandQueue(queue);
    printf("%g\n", (double)value);
    return value == 42;
}

int main(void)
{
    clkiln *kiln = clkiln_open(CLKILN_OPTIONS(.app = "heat", .log_file = stderr), NULL);
    cl_device_id device = clkiln_select_device(kiln, NULL, NULL);
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_program program =
        clkiln_build(kiln, context, device, CLKILN_REQUEST(.file = "scale.cl"), NULL);

    const bool ok = program && doubles_a_number(context, device, program);
    clReleaseProgram(program);
    clReleaseContext(context);
    clkiln_close(kiln);
    return ok ? 0 : 1;
}
