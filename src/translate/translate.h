/* The part of compiling OpenCL C as CUDA that <clkiln/opencl_as_cuda.h> cannot do alone. */
#ifndef KILN_OPENCL_TRANSLATE_H
#define KILN_OPENCL_TRANSLATE_H

#include "translate/lessons.h"

/* Follows the main source: it closes the namespace that the header opens. */
#define KILN_OPENCL_EPILOGUE "\n\n}\n"

/* Rewrites what C++ would read differently from OpenCL C, in linear time, keeping each token on
 * its line. It takes every text of a unit, decoded, and returns them in the same order. The
 * header's own files come back as they are. */
kiln_strings kiln_opencl_to_cuda(kiln_arena *arena, const kiln_strings *texts,
                                 const kiln_cl_lessons *lessons);

/* Adds the defines by which the header leaves out what no text of a unit names: halves, and packed
 * structs. A name that is pasted together from pieces goes unseen. */
void kiln_opencl_add_header_options(kiln_arena *arena, const kiln_strings *texts,
                                    kiln_strings *options);

/* The hash of this folder's tokens, for the keys of translated programs: the translation changes a
 * source after it was hashed. It is not the release's version, so that warmed caches outlast an
 * upgrade. A test fails until it is up to date. */
extern const char kiln_translator_hash[];

#endif
