/* The only file that names a function of the OpenCL loader. */
#include "compiler/opencl/opencl.h"

#define ENTRY(name) .name = (name)

static const cl_icd_dispatch loader = {
    ENTRY(clBuildProgram),
    ENTRY(clCompileProgram),
    ENTRY(clCreateBuffer),
    ENTRY(clCreateCommandQueue),
    ENTRY(clCreateContext),
    ENTRY(clCreateKernel),
    ENTRY(clCreateKernelsInProgram),
    ENTRY(clCreateProgramWithBinary),
    ENTRY(clCreateProgramWithSource),
    ENTRY(clEnqueueCopyBuffer),
    ENTRY(clEnqueueFillBuffer),
    ENTRY(clEnqueueMapBuffer),
    ENTRY(clEnqueueNDRangeKernel),
    ENTRY(clEnqueueReadBuffer),
    ENTRY(clEnqueueUnmapMemObject),
    ENTRY(clEnqueueWriteBuffer),
    ENTRY(clFinish),
    ENTRY(clGetCommandQueueInfo),
    ENTRY(clGetContextInfo),
    ENTRY(clGetDeviceIDs),
    ENTRY(clGetDeviceInfo),
    ENTRY(clGetExtensionFunctionAddressForPlatform),
    ENTRY(clGetKernelArgInfo),
    ENTRY(clGetKernelInfo),
    ENTRY(clGetKernelWorkGroupInfo),
    ENTRY(clGetMemObjectInfo),
    ENTRY(clGetPlatformIDs),
    ENTRY(clGetPlatformInfo),
    ENTRY(clGetProgramBuildInfo),
    ENTRY(clGetProgramInfo),
    ENTRY(clLinkProgram),
    ENTRY(clReleaseCommandQueue),
    ENTRY(clReleaseContext),
    ENTRY(clReleaseDevice),
    ENTRY(clReleaseKernel),
    ENTRY(clReleaseMemObject),
    ENTRY(clReleaseProgram),
    ENTRY(clRetainDevice),
    ENTRY(clSetKernelArg),
};

const cl_icd_dispatch *const kiln_cl = &loader;
const kiln_strings *const kiln_cl_lower_layers = NULL;
