/* The CUDA driver, loaded at run time. Tests compare these declarations with <cuda.h>. */
#ifndef KILN_CUDA_DRIVER_H
#define KILN_CUDA_DRIVER_H

#include "base/text.h"

#include <clkiln/cuda.h>

typedef struct CUstream_st *kiln_cuda_stream;
typedef unsigned long long kiln_cuda_address;

/* Each is the driver's constant of the same name, without "KILN_". */
#define KILN_CUDA_CONSTANTS(X)                                                                     \
    X(CUDA_SUCCESS, 0)                                                                             \
    X(CUDA_ERROR_INVALID_VALUE, 1)                                                                 \
    X(CUDA_ERROR_INVALID_IMAGE, 200)                                                               \
    X(CUDA_ERROR_NO_BINARY_FOR_GPU, 209)                                                           \
    X(CUDA_ERROR_INVALID_PTX, 218)                                                                 \
    X(CUDA_ERROR_UNSUPPORTED_PTX_VERSION, 222)                                                     \
    X(CUDA_ERROR_NOT_FOUND, 500)                                                                   \
    X(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X, 2)                                                      \
    X(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y, 3)                                                      \
    X(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z, 4)                                                      \
    X(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X, 5)                                                       \
    X(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y, 6)                                                       \
    X(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z, 7)                                                       \
    X(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK, 8)                                          \
    X(CU_DEVICE_ATTRIBUTE_WARP_SIZE, 10)                                                           \
    X(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 75)                                            \
    X(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 76)                                            \
    X(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, 97)                                   \
    X(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 0)                                                  \
    X(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, 1)                                                      \
    X(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 8)                                          \
    X(CU_JIT_ERROR_LOG_BUFFER, 5)                                                                  \
    X(CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, 6)                                                       \
    X(CU_STREAM_DEFAULT, 0)

enum {
#define KILN_CUDA_CONSTANT(name, value) KILN_##name = (value),
    KILN_CUDA_CONSTANTS(KILN_CUDA_CONSTANT)
#undef KILN_CUDA_CONSTANT
};

/* The name, the suffix of its symbol, and the parameters. A CUresult, a CUdevice and each of the
 * driver's enums is an int. */
#define KILN_CUDA_CALLS(X)                                                                         \
    X(cuInit, , (unsigned flags))                                                                  \
    X(cuDriverGetVersion, , (int *version))                                                        \
    X(cuGetErrorName, , (int result, const char **name))                                           \
    X(cuDeviceGetCount, , (int *count))                                                            \
    X(cuDeviceGet, , (int *device, int ordinal))                                                   \
    X(cuDeviceGetName, , (char *name, int size, int device))                                       \
    X(cuDeviceGetAttribute, , (int *value, int attribute, int device))                             \
    X(cuDevicePrimaryCtxRetain, , (clkiln_cuda_context * context, int device))                     \
    X(cuDevicePrimaryCtxRelease, _v2, (int device))                                                \
    X(cuCtxGetCurrent, , (clkiln_cuda_context * context))                                          \
    X(cuCtxPushCurrent, _v2, (clkiln_cuda_context context))                                        \
    X(cuCtxPopCurrent, _v2, (clkiln_cuda_context * context))                                       \
    X(cuCtxGetDevice, , (int *device))                                                             \
    X(cuModuleLoadDataEx, ,                                                                        \
      (clkiln_cuda_module * module, const void *image, unsigned count, int *options,               \
       void **values))                                                                             \
    X(cuModuleUnload, , (clkiln_cuda_module module))                                               \
    X(cuModuleGetFunction, ,                                                                       \
      (clkiln_cuda_function * function, clkiln_cuda_module module, const char *symbol))            \
    X(cuModuleGetGlobal, _v2,                                                                      \
      (kiln_cuda_address * address, size_t * size, clkiln_cuda_module module, const char *symbol)) \
    X(cuStreamCreate, , (kiln_cuda_stream * stream, unsigned flags))                               \
    X(cuStreamDestroy, _v2, (kiln_cuda_stream stream))                                             \
    X(cuStreamSynchronize, , (kiln_cuda_stream stream))                                            \
    X(cuStreamGetCtx, , (kiln_cuda_stream stream, clkiln_cuda_context * context))                  \
    X(cuMemAlloc, _v2, (kiln_cuda_address * address, size_t size))                                 \
    X(cuMemFree, _v2, (kiln_cuda_address address))                                                 \
    X(cuMemGetAddressRange, _v2,                                                                   \
      (kiln_cuda_address * base, size_t * size, kiln_cuda_address address))                        \
    X(cuMemAllocHost, _v2, (void **memory, size_t size))                                           \
    X(cuMemFreeHost, , (void *memory))                                                             \
    X(cuMemcpyHtoDAsync, _v2,                                                                      \
      (kiln_cuda_address to, const void *from, size_t size, kiln_cuda_stream stream))              \
    X(cuMemcpyDtoHAsync, _v2,                                                                      \
      (void *to, kiln_cuda_address from, size_t size, kiln_cuda_stream stream))                    \
    X(cuMemcpyDtoDAsync, _v2,                                                                      \
      (kiln_cuda_address to, kiln_cuda_address from, size_t size, kiln_cuda_stream stream))        \
    X(cuMemsetD8Async, ,                                                                           \
      (kiln_cuda_address to, unsigned char value, size_t size, kiln_cuda_stream stream))           \
    X(cuFuncGetAttribute, , (int *value, int attribute, clkiln_cuda_function function))            \
    X(cuFuncSetAttribute, , (clkiln_cuda_function function, int attribute, int value))             \
    X(cuLaunchKernel, ,                                                                            \
      (clkiln_cuda_function function, unsigned grid_x, unsigned grid_y, unsigned grid_z,           \
       unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_size,                 \
       kiln_cuda_stream stream, void **arguments, void **extra))

/* NULL in a driver older than CUDA 12.4. */
#define KILN_CUDA_NEWER_CALLS(X)                                                                   \
    X(cuModuleGetFunctionCount, , (unsigned *count, clkiln_cuda_module module))                    \
    X(cuModuleEnumerateFunctions, ,                                                                \
      (clkiln_cuda_function * functions, unsigned count, clkiln_cuda_module module))               \
    X(cuFuncGetName, , (const char **symbol, clkiln_cuda_function function))                       \
    X(cuFuncGetParamInfo, ,                                                                        \
      (clkiln_cuda_function function, size_t index, size_t * offset, size_t * size))

typedef struct kiln_cuda {
/* NOLINTNEXTLINE(bugprone-macro-parentheses): a declaration */
#define KILN_CUDA_MEMBER(name, suffix, parameters) int(*name) parameters;
    KILN_CUDA_CALLS(KILN_CUDA_MEMBER)
    KILN_CUDA_NEWER_CALLS(KILN_CUDA_MEMBER)
#undef KILN_CUDA_MEMBER
} kiln_cuda;

/* Loads and initialises the driver. It stays loaded, as modules outlive the handle. No driver, or
 * no GPU, is CLKILN_ERROR_NO_DEVICE. */
bool kiln_cuda_open(kiln_cuda *cuda, clkiln_error *error);

typedef struct kiln_cuda_state kiln_cuda_state;

/* These open the driver on first use, as a build without a GPU does not need it. They are
 * thread-safe, and return NULL on failure. */
const kiln_cuda *kiln_cuda_state_driver(kiln_cuda_state *state, clkiln_error *error);
const kiln_cuda *kiln_cuda_of(clkiln *kiln, clkiln_error *error);

/* Whether `result` is success. If not, records it with the driver's name for it. */
bool kiln_cuda_check(const kiln_cuda *cuda, const char *call, int result, clkiln_error *error);

/* KILN_CUDA_CALL(cuda, error, cuMemAlloc, &address, size) yields whether it succeeded. */
#define KILN_CUDA_CALL(cuda, error, call, ...)                                                     \
    kiln_cuda_check((cuda), #call, (cuda)->call(__VA_ARGS__), (error))

/* 90 for a GPU of compute capability 9.0. */
bool kiln_cuda_capability(const kiln_cuda *cuda, int device, int *capability, clkiln_error *error);

/* Makes a context (NULL: the current one) current until kiln_cuda_leave(). Call that only if this
 * succeeds; it returns its `result`. */
bool kiln_cuda_enter(const kiln_cuda *cuda, clkiln_cuda_context context, clkiln_error *error);
bool kiln_cuda_leave(const kiln_cuda *cuda, bool result);

/* KILN_CUDA_CALL() in a context. */
#define KILN_CUDA_CALL_IN(cuda, context, error, ...)                                               \
    (kiln_cuda_enter((cuda), (context), (error)) &&                                                \
     kiln_cuda_leave((cuda), KILN_CUDA_CALL((cuda), (error), __VA_ARGS__)))

/* Finds a context's GPU. A NULL context is replaced by the calling thread's current one. */
bool kiln_cuda_find_gpu(const kiln_cuda *cuda, clkiln_cuda_context *context, int *gpu,
                        clkiln_error *error);

/* The driver is given no size and follows the offsets that it finds, so a file that was cut short
 * must not reach it. Drops a text's byte order mark. `name` is for messages.
 * A NUL must follow `image`. */
bool kiln_image_check(kiln_bytes *image, const char *name, clkiln_error *error);

/* A NUL must follow `image`. Returns NULL on failure. */
clkiln_cuda_module kiln_module_load(const kiln_cuda *cuda, clkiln_cuda_context context,
                                    kiln_bytes image, clkiln_error *error);

#endif
