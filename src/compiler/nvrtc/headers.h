/* The parts of the C and C++ libraries that NVRTC lacks and that kernels commonly include. */
#ifndef KILN_CUDA_HEADERS_H
#define KILN_CUDA_HEADERS_H

#include <clkiln/core.h>

/* Declares int8_t to uint64_t, intptr_t and uintptr_t. */
extern const char kiln_cuda_integer_types[];

/* <stdint.h>, <cstdint> and the like. They follow kiln_cuda_integer_types. */
extern const clkiln_file kiln_cuda_headers[];
extern const size_t kiln_cuda_header_count;

#endif
