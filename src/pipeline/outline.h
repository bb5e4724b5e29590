/* What an editor must know of a program beyond its report. It is for the command line alone. */
#ifndef KILN_OUTLINE_H
#define KILN_OUTLINE_H

#include "base/text.h"

#include <clkiln/report.h>

typedef struct kiln_outline_file {
    const char *name; /* as in a diagnostic */
    const char *path; /* absolute; "" for a file in memory */
    kiln_bytes text;
    const struct kiln_outline_file *includer; /* the first one, or NULL */
} kiln_outline_file;

/* An #include that the search path alone cannot serve, as one of its ends is in memory. */
typedef struct kiln_outline_link {
    const char *spelled; /* without its quotes or angle brackets */
    const kiln_outline_file *file;
} kiln_outline_link;

typedef struct kiln_outline {
    kiln_outline_file *files; /* the main file is the first */
    size_t file_count;
    KILN_LIST(kiln_outline_link) links;
    kiln_strings include_dirs; /* absolute, in the order of the search */
    kiln_strings options;      /* the compiler's, one word each */

    bool is_cuda; /* OpenCL C is not, even where it is translated */
    kiln_strings toolkit_dirs;
    const clkiln_file *standard_headers; /* those that clkiln gives to NVRTC */
    size_t standard_header_count;

    const char *cache_dir; /* "" if there is none */

    const struct kiln_job *job;
    const struct kiln_site **first_includes;
} kiln_outline;

/* `report` is that of a successful clkiln_inspect() for a device, of a request that is not
 * verbatim; of a linked program it gives the main part. It and its handle must outlive the outline.
 * Returns false if memory runs out. */
CLKILN_API bool clkiln_private_outline_1(const clkiln_report *report, kiln_arena *arena,
                                         kiln_outline *outline);

/* Adds all that the compiler reads before that file: the defines, the preamble, the forced includes
 * and, for a header, the start of each file through which it is included. */
CLKILN_API void clkiln_private_lead_in_1(const kiln_outline *outline, size_t file, kiln_text *out);

#endif
