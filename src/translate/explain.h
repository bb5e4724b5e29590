/* Turns what a C++ compiler says of a translated program back into terms of OpenCL C. */
#ifndef KILN_OPENCL_EXPLAIN_H
#define KILN_OPENCL_EXPLAIN_H

#include "base/text.h"

typedef enum kiln_cl_warnings {
    KILN_CL_WARNINGS_SHOWN,
    KILN_CL_WARNINGS_HIDDEN,
    KILN_CL_WARNINGS_AS_ERRORS
} kiln_cl_warnings;

typedef struct kiln_cl_log {
    const char *text;
    bool has_promoted; /* a warning became an error */
} kiln_cl_log;

/* Each error that comes of a construct which is not covered gets that construct's name. */
kiln_cl_log kiln_cl_explain(kiln_arena *arena, const char *log, kiln_cl_warnings warnings);

/* `text` with each name as the program spelled it. */
const char *kiln_cl_plain_names(kiln_arena *arena, const char *text);

#endif
