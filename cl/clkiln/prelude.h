/* Tools for kernels, made from the defines that clkiln chooses for the device. It compiles as
 * OpenCL C 1.1 or later, and as CUDA C++. */
#ifndef CLKILN_PRELUDE_H
#define CLKILN_PRELUDE_H

#if defined(__CUDACC__) && !defined(CLKILN_OPENCL_AS_CUDA)
#define CLKILN_PLAIN_CUDA 1
#endif

/* Goes before a helper function. In OpenCL C a bare `inline` defines no function, so a call that
 * the compiler does not inline fails to link; and OpenCL C 1.1 has no `static`. Unoptimised,
 * PoCL 7 fails to load a plain function that calls get_num_groups(), and runs another kernel. */
#if defined(CLKILN_PLAIN_CUDA)
#define CLKILN_INLINE __device__ inline
#elif defined(CLKILN_OPENCL_AS_CUDA)
#define CLKILN_INLINE inline
#elif __OPENCL_C_VERSION__ >= 120 && CLKILN_USE_INLINE
#define CLKILN_INLINE static inline
#elif __OPENCL_C_VERSION__ >= 120
#define CLKILN_INLINE static
#else
#define CLKILN_INLINE __attribute__((always_inline))
#endif

/* a * b + c, for three floating-point scalars or vectors of one type. */
#if CLKILN_USE_MAD && !defined(CLKILN_PLAIN_CUDA)
#define CLKILN_MAD(a, b, c) mad((a), (b), (c))
#else
#define CLKILN_MAD(a, b, c) ((a) * (b) + (c))
#endif

/* These order local memory. Where they order global memory too, that is only for speed. */
#if defined(CLKILN_PLAIN_CUDA)
#define CLKILN_BARRIER() __syncthreads()
#define CLKILN_FENCE() __threadfence_block()
#elif CLKILN_USE_GLOBAL_FENCE
#define CLKILN_BARRIER() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define CLKILN_FENCE() mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#else
#define CLKILN_BARRIER() barrier(CLK_LOCAL_MEM_FENCE)
#define CLKILN_FENCE() mem_fence(CLK_LOCAL_MEM_FENCE)
#endif

/* Like get_group_id(). Staggered, groups that start together lie along a diagonal of the grid, and
 * so spread over the memory channels. Each column is only rotated, so on a grid of any shape every
 * id occurs once. */
CLKILN_INLINE size_t clkiln_group_id(unsigned int dimension)
{
#if defined(CLKILN_PLAIN_CUDA)
    const size_t x = blockIdx.x, y = blockIdx.y, z = blockIdx.z, rows = gridDim.y;
#else
    const size_t x = get_group_id(0), y = get_group_id(1), z = get_group_id(2);
    const size_t rows = get_num_groups(1);
#endif
#if CLKILN_USE_STAGGERED_INDICES
    const size_t row = (x + y) % rows;
#else
    const size_t row = y;
    (void)rows;
#endif
    return dimension == 0 ? x : dimension == 1 ? row : dimension == 2 ? z : 0;
}

/* Without a precision, the name `real` stays the project's own. */
#ifdef CLKILN_PRECISION

#if CLKILN_PRECISION == 16
#if defined(CLKILN_PLAIN_CUDA)
#error "clkiln/prelude.h has no half precision in CUDA C++; ask for single or double"
#endif
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
typedef half real_part;
#elif CLKILN_PRECISION == 32 || CLKILN_PRECISION == 3232
typedef float real_part;
#elif CLKILN_PRECISION == 64 || CLKILN_PRECISION == 6464
#if !defined(CLKILN_PLAIN_CUDA) && __OPENCL_C_VERSION__ < 120
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
typedef double real_part;
#else
#error "CLKILN_PRECISION must be 16, 32, 64, 3232 or 6464"
#endif

#if CLKILN_PRECISION == 3232
#define CLKILN_IS_COMPLEX 1
typedef float2 real;
#elif CLKILN_PRECISION == 6464
#define CLKILN_IS_COMPLEX 1
typedef double2 real;
#else
#define CLKILN_IS_COMPLEX 0
typedef real_part real;
#endif

#if CLKILN_IS_COMPLEX

CLKILN_INLINE real real_make(real_part re, real_part im)
{
    real z;
    z.x = re;
    z.y = im;
    return z;
}

CLKILN_INLINE real_part real_re(real a)
{
    return a.x;
}

CLKILN_INLINE real_part real_im(real a)
{
    return a.y;
}

CLKILN_INLINE real_part real_abs(real a)
{
    return hypot(a.x, a.y);
}

CLKILN_INLINE real real_mul(real a, real b)
{
    return real_make(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

CLKILN_INLINE real real_mad(real a, real b, real c)
{
    return real_make(CLKILN_MAD(a.x, b.x, CLKILN_MAD(-a.y, b.y, c.x)),
                     CLKILN_MAD(a.x, b.y, CLKILN_MAD(a.y, b.x, c.y)));
}

/* Scales the divisor first, since its square may overflow or vanish. */
CLKILN_INLINE real real_div(real a, real b)
{
    const real_part scale = fmax(fabs(b.x), fabs(b.y));
    const real_part re = b.x / scale, im = b.y / scale;
    const real_part divisor = b.x * re + b.y * im;
    return real_make((a.x * re + a.y * im) / divisor, (a.y * re - a.x * im) / divisor);
}

#else

CLKILN_INLINE real real_make(real_part re, real_part im)
{
    (void)im;
    return re;
}

CLKILN_INLINE real_part real_re(real a)
{
    return a;
}

CLKILN_INLINE real_part real_im(real a)
{
    (void)a;
    return 0;
}

CLKILN_INLINE real_part real_abs(real a)
{
    return fabs(a);
}

CLKILN_INLINE real real_mul(real a, real b)
{
    return a * b;
}

CLKILN_INLINE real real_mad(real a, real b, real c)
{
    return CLKILN_MAD(a, b, c);
}

CLKILN_INLINE real real_div(real a, real b)
{
    return a / b;
}

#endif

CLKILN_INLINE real real_add(real a, real b)
{
    return real_make(real_re(a) + real_re(b), real_im(a) + real_im(b));
}

CLKILN_INLINE real real_sub(real a, real b)
{
    return real_make(real_re(a) - real_re(b), real_im(a) - real_im(b));
}

CLKILN_INLINE real real_scale(real a, real_part factor)
{
    return real_make(real_re(a) * factor, real_im(a) * factor);
}

CLKILN_INLINE real real_neg(real a)
{
    return real_make(-real_re(a), -real_im(a));
}

CLKILN_INLINE real real_conj(real a)
{
    return real_make(real_re(a), -real_im(a));
}

#endif /* CLKILN_PRECISION */

#endif
