/* Kernels that each use much of one resource. */
#ifndef TEST_HUNGRY_KERNELS_H
#define TEST_HUNGRY_KERNELS_H

/* Statements that hold `count` floats from `p` in registers across a barrier. */
#define HOLD_FLOATS(count, barrier)                                                                \
    " float v[" count "], s = 0;\n#pragma unroll\n"                                                \
    " for (int i = 0; i < " count "; i++) v[i] = p[i * n];\n " barrier ";\n#pragma unroll\n"       \
    " for (int i = 0; i < " count "; i++) s = s * v[i] + v[" count " - 1 - i];\n"                  \
    " *p = s;\n"

/* Statements that need 400 bytes of private memory. */
#define INDEX_ARRAY " float v[100]; for (int i = 0; i < n; i++) v[i] = p[i]; *p = v[n / 2];\n"

/* clang-format off */
#define HUNGRY_OPENCL                                                                              \
    "kernel void plain(global float *p) { *p = 1; }\n"                                             \
    "kernel void tiled(global float *p) { local float tile[128];\n"                                \
    " tile[get_local_id(0)] = p[1]; barrier(CLK_LOCAL_MEM_FENCE); *p = tile[3]; }\n"               \
    "kernel __attribute__((reqd_work_group_size(16, 4, 1))) void fixed(global float *p) {}\n"      \
    "kernel void indexes(global float *p, int n) { p += get_global_id(0);\n" INDEX_ARRAY "}\n"     \
    "kernel void spills(global float *p, int n) { p += get_global_id(0);\n"                        \
    HOLD_FLOATS("300", "barrier(CLK_GLOBAL_MEM_FENCE)") "}\n"

#define HUNGRY_CUDA                                                                                \
    "template <int N> __device__ void hold(float *p, int n) { p += threadIdx.x;\n"                 \
    HOLD_FLOATS("N", "__syncthreads()") "}\n"                                                      \
    "__device__ __noinline__ void heavy(float *p, int n) { hold<300>(p, n); }\n"                   \
    "extern \"C\" __global__ void plain(float *p) { *p = 1; }\n"                                   \
    "__global__ void calls(float *p, int n) { heavy(p, n); }\n"                                    \
    "__global__ void indexes(float *p, int n) {" INDEX_ARRAY "}\n"                                 \
    "namespace heat { template <int N> __global__ void holds(float *p, int n) { hold<N>(p, n); }\n"\
    "__global__ void __launch_bounds__(96) tiled(float *p) { __shared__ float tile[100];\n"        \
    " tile[threadIdx.x] = p[1]; __syncthreads(); *p = tile[3]; } }\n"
/* clang-format on */

#endif
