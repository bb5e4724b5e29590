/* Stands in for CUDA, so that the host's C++ compiler can run a kernel named `check`: the
 * intrinsics that clkiln's header uses, and a main() that runs each thread of a block as a
 * coroutine. The program writes its records to standard output. */
#include "kernels/launch.h"

#include <algorithm>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <ucontext.h>

#define __global__
#define __device__
#define __shared__ thread_local

namespace __kiln
{
alignas(128) thread_local char dynamic_memory[2 * LOCAL_SIZE];
}

struct {
    unsigned x, y, z;
} threadIdx, blockIdx, blockDim = {GROUP_WIDTH, GROUP_HEIGHT, 1}, gridDim = {GROUPS, GROUPS, 1};

static ucontext_t scheduler, *running;
static void __syncthreads()
{
    swapcontext(running, &scheduler);
}
static void __threadfence()
{
}
static void __threadfence_block()
{
}

#define ATOMIC(name, result)                                                                       \
    template <class T> T name(T *p, T x)                                                           \
    {                                                                                              \
        T old = *p;                                                                                \
        *p = result;                                                                               \
        return old;                                                                                \
    }
ATOMIC(atomicAdd, old + x)
ATOMIC(atomicExch, x)
ATOMIC(atomicAnd, (old & x))
ATOMIC(atomicOr, old | x)
ATOMIC(atomicXor, old ^ x)
ATOMIC(atomicMin, std::min(old, x))
ATOMIC(atomicMax, std::max(old, x))
template <class T> T atomicCAS(T *p, T expected, T x)
{
    return atomicExch(p, *p == expected ? x : *p);
}

static int __clz(int x)
{
    return x ? __builtin_clz(x) : 32;
}
static int __clzll(long long x)
{
    return x ? __builtin_clzll(x) : 64;
}
#define __popcll __builtin_popcountll
static long __mul64hi(long x, long y)
{
    return (__int128)x * y >> 64;
}
static unsigned long __umul64hi(unsigned long x, unsigned long y)
{
    return (unsigned __int128)x * y >> 64;
}

#define IN_BOTH_PRECISIONS(name, result)                                                           \
    double name(double x) noexcept                                                                 \
    {                                                                                              \
        return result;                                                                             \
    }                                                                                              \
    float name##f(float x) noexcept                                                                \
    {                                                                                              \
        return float(name(double(x)));                                                             \
    }
IN_BOTH_PRECISIONS(rsqrt, 1 / sqrt(x))
IN_BOTH_PRECISIONS(sinpi, sin(M_PI *x))
IN_BOTH_PRECISIONS(cospi, cos(M_PI *x))
#define __cosf cosf
#define __sinf sinf
#define __tanf tanf
#define __expf expf
#define __exp10f exp10f
#define __logf logf
#define __log2f log2f
#define __log10f log10f
#define __powf(x, y) exp2f((y)*log2f(x))
#ifdef __FAST_RELAXED_MATH__
#define powf __powf
#endif
static float __fdividef(float x, float y)
{
    return x / y;
}

void the_kernel(test_record *, const int *, unsigned long, unsigned long) asm("check");

static test_record all_output[ITEMS * RECORDS_PER_ITEM];
static int all_input[ITEMS];
static int unfinished;

static void run_thread()
{
    the_kernel(all_output, all_input, 0, LOCAL_SIZE);
    unfinished--;
}

static void run_block()
{
    enum { THREADS = GROUP_WIDTH * GROUP_HEIGHT };
    static char stacks[THREADS][256 * 1024];
    ucontext_t threads[THREADS];
    for (int i = 0; i < THREADS; i++) {
        getcontext(&threads[i]);
        threads[i].uc_stack = {stacks[i], 0, sizeof stacks[i]};
        threads[i].uc_link = &scheduler;
        makecontext(&threads[i], run_thread, 0);
    }
    for (unfinished = THREADS; unfinished;) {
        for (unsigned i = 0; i < THREADS; i++) {
            threadIdx = {i % GROUP_WIDTH, i / GROUP_WIDTH, 0};
            swapcontext(&scheduler, running = &threads[i]);
        }
    }
}

int main()
{
    for (int i = 0; i < ITEMS; i++)
        all_input[i] = i;
    for (blockIdx.y = 0; blockIdx.y < GROUPS; blockIdx.y++)
        for (blockIdx.x = 0; blockIdx.x < GROUPS; blockIdx.x++)
            run_block();
    return fwrite(all_output, sizeof all_output, 1, stdout) != 1;
}
