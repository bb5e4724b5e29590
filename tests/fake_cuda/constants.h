/* The driver's constants that only the fake driver and the tests need. */
#ifndef FAKE_CUDA_CONSTANTS_H
#define FAKE_CUDA_CONSTANTS_H

#define FAKE_CUDA_CONSTANTS(X)                                                                     \
    X(CUDA_ERROR_OUT_OF_MEMORY, 2)                                                                 \
    X(CUDA_ERROR_NO_DEVICE, 100)                                                                   \
    X(CUDA_ERROR_INVALID_DEVICE, 101)                                                              \
    X(CUDA_ERROR_INVALID_CONTEXT, 201)                                                             \
    X(CUDA_ERROR_INVALID_HANDLE, 400)                                                              \
    X(CUDA_ERROR_ILLEGAL_ADDRESS, 700)                                                             \
    X(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 1)                                                \
    X(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 16)                                                \
    X(CU_STREAM_NON_BLOCKING, 1)

enum {
#define FAKE_CUDA_CONSTANT(name, value) KILN_##name = (value),
    FAKE_CUDA_CONSTANTS(FAKE_CUDA_CONSTANT)
#undef FAKE_CUDA_CONSTANT
};

#endif
