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

/* If no text of a unit does, it compiles sooner with the macro below defined. A name that is pasted
 * together from pieces of `half` goes unseen, and is then undefined. */
bool kiln_opencl_names_half(kiln_arena *arena, const char *text);
#define KILN_OPENCL_WITHOUT_HALF "__KILN_WITHOUT_HALF"

/* The hash of this folder's tokens, for the keys of translated programs: the translation changes a
 * source after it was hashed. It is not the release's version, so that warmed caches outlast an
 * upgrade. A test fails until it is up to date. */
extern const char kiln_translator_hash[];

#endif
