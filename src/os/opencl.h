/* OpenCL's header, and a table of its functions. */
#ifndef KILN_OS_OPENCL_H
#define KILN_OS_OPENCL_H

/* The functions that the library calls. All are of OpenCL 1.2. */
#define KILN_OPENCL_CALLS(X)                                                                       \
    X(clBuildProgram)                                                                              \
    X(clCompileProgram)                                                                            \
    X(clCreateBuffer)                                                                              \
    X(clCreateCommandQueue)                                                                        \
    X(clCreateContext)                                                                             \
    X(clCreateKernel)                                                                              \
    X(clCreateKernelsInProgram)                                                                    \
    X(clCreateProgramWithBinary)                                                                   \
    X(clCreateProgramWithSource)                                                                   \
    X(clEnqueueCopyBuffer)                                                                         \
    X(clEnqueueFillBuffer)                                                                         \
    X(clEnqueueMapBuffer)                                                                          \
    X(clEnqueueNDRangeKernel)                                                                      \
    X(clEnqueueReadBuffer)                                                                         \
    X(clEnqueueUnmapMemObject)                                                                     \
    X(clEnqueueWriteBuffer)                                                                        \
    X(clFinish)                                                                                    \
    X(clGetCommandQueueInfo)                                                                       \
    X(clGetContextInfo)                                                                            \
    X(clGetDeviceIDs)                                                                              \
    X(clGetDeviceInfo)                                                                             \
    X(clGetExtensionFunctionAddressForPlatform)                                                    \
    X(clGetKernelArgInfo)                                                                          \
    X(clGetKernelInfo)                                                                             \
    X(clGetKernelWorkGroupInfo)                                                                    \
    X(clGetMemObjectInfo)                                                                          \
    X(clGetPlatformIDs)                                                                            \
    X(clGetPlatformInfo)                                                                           \
    X(clGetProgramBuildInfo)                                                                       \
    X(clGetProgramInfo)                                                                            \
    X(clLinkProgram)                                                                               \
    X(clReleaseCommandQueue)                                                                       \
    X(clReleaseContext)                                                                            \
    X(clReleaseDevice)                                                                             \
    X(clReleaseKernel)                                                                             \
    X(clReleaseMemObject)                                                                          \
    X(clReleaseProgram)                                                                            \
    X(clRetainDevice)                                                                              \
    X(clSetKernelArg)

#ifdef __APPLE__
#include <OpenCL/cl.h>

/* Apple has no installable drivers, and so no table. This one has only the name of theirs. */
#define KILN_OPENCL_MEMBER(name) __typeof__(name) *(name);
typedef struct cl_icd_dispatch {
    KILN_OPENCL_CALLS(KILN_OPENCL_MEMBER)
} cl_icd_dispatch;
#else
#include <CL/cl_icd.h>
#endif

#endif
