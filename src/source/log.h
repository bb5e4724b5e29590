/* A compiler's log goes through two steps. The first removes everything that depends on where the
 * files were staged or read, and its result is what the cache keeps. The second puts in the user's
 * paths.
 */
#ifndef KILN_LOG_H
#define KILN_LOG_H

#include "source/rendering.h"

#include <clkiln/report.h>

/* Gives every location as a root-relative name and that file's own line. */
kiln_bytes kiln_log_unstage(kiln_arena *arena, const char *log, const kiln_rendering *rendering,
                            const kiln_snapshot *snapshot, bool driver_ignores_line_directives);

typedef struct kiln_parsed_log {
    const char *text;
    KILN_LIST(clkiln_diagnostic) diagnostics;
} kiln_parsed_log;

kiln_parsed_log kiln_log_parse(kiln_arena *arena, const char *log, const kiln_snapshot *snapshot);

#define KILN_LOG_INCLUDED_FROM "In file included from "

/* Past a fixed name that some driver gives the source string, or NULL. */
const char *kiln_log_after_source_name(const char *at);
/* Where the digits start, if ":7", "(7" or "\", line 7" follows a file name at `at`; else NULL. */
const char *kiln_log_find_line_number(const char *at);
/* Where the "^" is, if the line at `at` points into the one above it; else NULL. */
const char *kiln_log_find_caret(const char *at);

#endif
