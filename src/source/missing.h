/* Keeps a compiler from finding a file that the snapshot lacks. It might find one
 * in the working directory, which can change at any time, or among the system's headers.
 *
 * Rendering rewrites such names where it can, and ends the source with a check of the others. The
 * compiler remembers each look-up for the whole compile, so the check sees what the source saw. */
#ifndef KILN_MISSING_H
#define KILN_MISSING_H

#include "source/snapshot.h"

/* The text of each #error that refuses a missing file starts with this. */
#define KILN_MISSING_FILE_MARK "clkiln_file_is_not_in_the_snapshot"

/* Whether the site is a __has_include that is false, whichever name it is given. */
bool kiln_tests_only_missing_files(const kiln_site *site);

/* The check, or "" if the snapshot needs none. */
const char *kiln_missing_file_check(const kiln_snapshot *snapshot, kiln_arena *arena);

/* Just before a compile, drops the parts of the check that could only cause a needless failure. */
void kiln_relax_missing_file_check(kiln_unit *unit, kiln_arena *arena);

/* Whether a compile with this log may have failed only because the source refuses missing files. */
bool kiln_log_blames_missing_file(const kiln_snapshot *snapshot, kiln_bytes log);

#endif
