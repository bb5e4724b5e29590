/* The part of compiling OpenCL C as CUDA that <clkiln/opencl_as_cuda.h> cannot do alone. */
#ifndef KILN_OPENCL_SYNTAX_H
#define KILN_OPENCL_SYNTAX_H

#include "base/text.h"

/* Follows the main source: it closes the namespace that the header opens. */
#define KILN_OPENCL_EPILOGUE "\n\n}\n"

/* Rewrites what C++ would read differently from OpenCL C, in linear time, keeping each token on
 * its line. Every text of a unit must go through this, once, decoded. The header's own files come
 * back as they are. */
kiln_bytes kiln_opencl_to_cuda(kiln_arena *arena, kiln_bytes text);

/* The hash of this folder's tokens, for the keys of translated programs: the translation changes a
 * source after it was hashed. It is not the release's version, so that warmed caches outlast an
 * upgrade. A test fails until it is up to date. */
extern const char kiln_translator_hash[];

#endif
