/* The headers that NVRTC gets in memory: a unit's own, and the parts of the C and C++ libraries
 * that NVRTC lacks. */
#ifndef KILN_CUDA_HEADERS_H
#define KILN_CUDA_HEADERS_H

#include "compiler/nvrtc/toolkit.h"
#include "source/supplied.h"
#include "source/unit.h"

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

/* Up to CUDA 12.5 libcu++ includes its own parts as "cmath" and the like, and would get clkiln's
 * headers for them. With such a libcu++ this renames those, and returns the source to use. */
const char *kiln_avoid_old_libcudacxx(const kiln_toolkit *toolkit, const kiln_unit *unit,
                                      const char *source, kiln_nvrtc_headers *headers,
                                      kiln_arena *arena);

/* If not, the toolkit's headers include only each other and clkiln's standard headers. */
bool kiln_may_override_toolkit(const kiln_unit *unit);

/* Declares int8_t to uint64_t, intptr_t and uintptr_t. */
extern const char kiln_cuda_integer_types[];

/* The headers that a unit with these flags has without any -I. */
kiln_supply kiln_nvrtc_supply(unsigned unit_flags);

#endif
