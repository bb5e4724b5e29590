/* clkiln/opencl_as_cuda, in C++: lets OpenCL C 1.2 kernels compile under NVRTC, with
 * -default-device and C++17.
 *
 * clkiln includes this before a .cl source that it builds for CUDA, and respells the few things in
 * that source which no header can reach. It is of no use without that step. What is not covered
 * must fail to compile: docs/opencl-as-cuda.md has both lists. */
#ifndef CLKILN_OPENCL_AS_CUDA
#define CLKILN_OPENCL_AS_CUDA 1

/* To ignore an anonymous struct, a pragma or an attribute could change the result. */
#pragma nv_diag_error 64, 161, 1097
/* OpenCL compilers pass these in silence: a char shifted by 8, a change of sign, a repeated
 * qualifier, an unused name, a goto past a declaration, a trigraph in a comment, narrowing in
 * braces, a kernel named main, more hexadecimal digits than a double holds. */
#pragma nv_diag_suppress 63, 68, 83, 177, 186, 191, 546, 550, 1046, 1406, 2361, 2362, 2949

#include <clkiln/opencl_as_cuda/packed.h>
#include <clkiln/opencl_as_cuda/vectors.h>

#include <clkiln/opencl_as_cuda/casts.h>
#include <clkiln/opencl_as_cuda/choices.h>
#include <clkiln/opencl_as_cuda/operators.h>
#include <clkiln/opencl_as_cuda/structs.h>
#include <clkiln/opencl_as_cuda/swizzles.h>

#include <clkiln/opencl_as_cuda/constants.h>
#include <clkiln/opencl_as_cuda/conversions.h>

/* These take a fifth of the time, so clkiln leaves them out of a program that names no half. */
#ifdef __KILN_WITHOUT_HALF
#define __KILN_ON_HALVES(name)
#else
#include <clkiln/opencl_as_cuda/half_bits.h>

#include <clkiln/opencl_as_cuda/half.h>
#include <clkiln/opencl_as_cuda/half_choices.h>
#include <clkiln/opencl_as_cuda/half_conversions.h>
#include <clkiln/opencl_as_cuda/half_literals.h>
#include <clkiln/opencl_as_cuda/half_math.h>
#endif

#include <clkiln/opencl_as_cuda/integers.h>
#include <clkiln/opencl_as_cuda/math.h>

#include <clkiln/opencl_as_cuda/geometry.h>
#include <clkiln/opencl_as_cuda/relations.h>
#include <clkiln/opencl_as_cuda/work_items.h>

/* Last, because it redefines keywords. */
#include <clkiln/opencl_as_cuda/keywords.h>

/* In here OpenCL's names hide CUDA's, and the program's hide both. clkiln adds the last brace. */
namespace __kiln_opencl::__kiln_program
{

#endif
