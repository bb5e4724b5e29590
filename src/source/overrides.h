/* Makes the include directories hold for the includes inside the supplied headers too.
 *
 * The compiler is not given those directories, as it would read files that the key lacks. So where
 * they hold a file that a supplied header could mean, the snapshot follows the supplied headers
 * like the project's own, and the compiler gets copies of them. */
#ifndef KILN_OVERRIDES_H
#define KILN_OVERRIDES_H

#include "source/snapshot.h"

/* The snapshot must be expanded. It ends as it was unless a supplied header that the program could
 * include leads to one of the project's files. One for a table, which has no toolkit to ask, gets
 * every file that some toolkit could mean. */
bool kiln_snapshot_follow_overrides(kiln_snapshot *snapshot, const kiln_origin *origin,
                                    const kiln_defines *early, const kiln_defines *late);

#endif
