/* Splits a program into a prefix, which ends with its last heavy header and can be precompiled, and
 * the rest. Macros that come before that header are postponed until after it, so that programs
 * which differ in them share a prefix. */
#ifndef KILN_NVRTC_PREFIX_H
#define KILN_NVRTC_PREFIX_H

#include "base/map.h"
#include "compiler/nvrtc/headers.h"

#define KILN_NVRTC_PROGRAM KILN_NOWHERE "program"

/* What an NVRTC program is made of. */
typedef struct kiln_nvrtc_texts {
    const char *source;
    kiln_nvrtc_headers headers;
    kiln_strings instances;
} kiln_nvrtc_texts;

typedef struct kiln_split {
    const char *prefix;
    /* The split program means what the whole one does only if the compiler meets none of these
     * names before the end of the prefix. The caller must make sure of that. */
    kiln_strings postponed;
    kiln_nvrtc_texts texts; /* the split program */
} kiln_split;

/* `pinned` holds the names that must not be postponed, and may gain more. Returns false if the
 * program has no prefix. Texts with absolute names are followed, and all others taken for headers
 * that are the same in each program. */
bool kiln_split_program(const kiln_nvrtc_texts *whole, bool is_opencl, kiln_map *pinned,
                        kiln_arena *arena, kiln_split *split);

/* A program of nothing but `prefix`, with the same headers as `whole`. */
kiln_nvrtc_texts kiln_prefix_program(const kiln_nvrtc_texts *whole, const char *prefix,
                                     kiln_arena *arena);

#endif
