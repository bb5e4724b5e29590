/* Finds and identifies NVRTC and the toolkit's headers. It avoids loading NVRTC, which would take
 * many times as long as the rest of a warm start. */
#ifndef KILN_CUDA_TOOLKIT_H
#define KILN_CUDA_TOOLKIT_H

#include "base/hash.h"

typedef struct kiln_toolkit {
    const char *library;       /* NVRTC itself: absolute and free of links */
    kiln_strings builtins;     /* the library that NVRTC loads in turn */
    kiln_strings include_dirs; /* empty if NVRTC was installed without headers */
    kiln_hash compiler;        /* equal for copies of one build, wherever they are installed */
    kiln_hash headers;         /* of those for which kiln_is_toolkit_name() holds */
} kiln_toolkit;

/* The directories that may hold NVRTC, best first. `cuda_home` may be NULL. */
kiln_strings kiln_toolkit_places(kiln_arena *arena, const char *cuda_home);

/* The first NVRTC in `places`, or NULL. */
const char *kiln_nvrtc_in(kiln_arena *arena, const kiln_strings *places);

/* The same, and failing that whichever NVRTC the loader's cache lists. */
const char *kiln_nvrtc_find(kiln_arena *arena, const char *cuda_home, clkiln_error *error);

bool kiln_toolkit_describe(kiln_toolkit *toolkit, kiln_arena *arena, const char *library,
                           clkiln_error *error);

#endif
