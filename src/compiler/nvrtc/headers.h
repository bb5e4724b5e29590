/* The headers that NVRTC gets in memory: a unit's own, and the parts of the C and C++ libraries
 * that NVRTC lacks. */
#ifndef KILN_CUDA_HEADERS_H
#define KILN_CUDA_HEADERS_H

#include "source/unit.h"

#include <clkiln/core.h>

/* NVRTC looks for a quoted include beside its includer, which for a relative name means in the
 * working directory. The option that turns this off breaks the toolkit's own headers. So each text
 * gets a name in a directory that cannot exist. */
#define KILN_NOWHERE "/proc/clkiln/"

/* For nvrtcCreateProgram(). */
typedef struct kiln_nvrtc_headers {
    kiln_strings names;
    kiln_strings texts;
} kiln_nvrtc_headers;

kiln_nvrtc_headers kiln_nvrtc_gather_headers(const kiln_unit *unit, kiln_arena *arena);

/* A text of the unit, translated if it is OpenCL C. */
const char *kiln_nvrtc_text(const kiln_unit *unit, kiln_bytes text, kiln_arena *arena);

/* If not, the toolkit's headers include only each other and clkiln's standard headers. */
bool kiln_may_override_toolkit(const kiln_unit *unit);

/* Declares int8_t to uint64_t, intptr_t and uintptr_t. */
extern const char kiln_cuda_integer_types[];

/* <stdint.h>, <cstdint> and the like. They follow kiln_cuda_integer_types. */
extern const clkiln_file kiln_cuda_headers[];
extern const size_t kiln_cuda_header_count;

#endif
