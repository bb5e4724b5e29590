/* From a device's facts and a request to the defines and settings of a build. */
#ifndef KILN_CHOICES_H
#define KILN_CHOICES_H

#include "base/environment.h"

#include <clkiln/request.h>

/* What a request means for the compiler's options. */
typedef struct kiln_settings {
    clkiln_implementation implementation; /* the real one, unless the caller overrode it */
    clkiln_math math;                     /* never CLKILN_MATH_AUTO */
    int c_version;                        /* 0: none named */
    unsigned request_flags;
    bool is_opencl_source; /* the file name ends in ".cl" */
    bool has_parts;        /* the request names files to link */
    bool no_optimization;
    bool debug;
    bool verbose;
    bool save_temporaries;
    bool wavefront64;
    kiln_strings raw_options; /* the user's, one word each, without -D, -U, -I and -include */
} kiln_settings;

typedef struct kiln_choices {
    kiln_settings settings;           /* the caller has set `raw_options` */
    KILN_LIST(clkiln_define) defines; /* all but `warp_names` */
    kiln_strings warp_names;
    int warp_size; /* 0 if a probe is needed */
    kiln_strings notes;
} kiln_choices;

bool kiln_choose(kiln_choices *choices, const clkiln_facts *facts, const clkiln_request *request,
                 clkiln_conventions conventions, const kiln_environment *environment,
                 kiln_arena *arena, clkiln_error *error);

/* Whether the options make ROCm compile for wavefronts of 64. */
bool kiln_asks_for_wavefront64(const kiln_strings *options);

#endif
