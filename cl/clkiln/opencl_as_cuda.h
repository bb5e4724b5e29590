/* CUDA C++: lets OpenCL C kernels compile under NVRTC. */
#ifndef CLKILN_OPENCL_AS_CUDA
#define CLKILN_OPENCL_AS_CUDA 1

#define __kernel extern "C" __attribute__((__global__))
#define kernel __kernel
#define __global
#define global

namespace __kiln_program {

#endif
