/* An application that knows nothing of clkiln. It prints the VALUE of value.h, as a kernel has it.
 * Given an argument, it only builds. */
#include <CL/cl.h>
#include <stdio.h>

int main(int count, char **words)
{
    (void)words;
    const char *source = "#include \"value.h\"\nkernel void get(global int *out) { *out = VALUE; }";
    cl_platform_id platform = NULL;
    cl_device_id device = NULL;
    if (clGetPlatformIDs(1, &platform, NULL) ||
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL))
        return 1;
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    if (clBuildProgram(program, 1, &device, "-I .", NULL, NULL))
        return 2;
    if (count > 1)
        return 0;
    cl_int value = 0;
    cl_kernel kernel = clCreateKernel(program, "get", NULL);
    cl_mem buffer = clCreateBuffer(context, CL_MEM_WRITE_ONLY, sizeof value, NULL, NULL);
    if (clSetKernelArg(kernel, 0, sizeof(cl_mem), (const void *)&buffer) ||
        clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){1}, NULL, 0, NULL, NULL) ||
        clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof value, &value, 0, NULL, NULL))
        return 3;
    printf("computed %d\n", value);
    return 0;
}
