/* Temporary files and directories that a later run can tell from those still in use: their owner
 * holds a lock on them, which the kernel releases when it dies. */
#ifndef KILN_SCRATCH_H
#define KILN_SCRATCH_H

#include "base/text.h"

/* Makes a private "<parent>/<prefix>...", and returns the descriptor that holds it, or -1 with
 * errno set. A file is open for writing. With a `label`, equal labels get the same name whenever
 * that is free. */
int kiln_scratch_create(kiln_arena *arena, const char *parent, const char *prefix,
                        const char *label, bool is_directory, const char **path);

/* Removes this user's scratch under `prefix` whose owners have died. */
void kiln_scratch_sweep(const char *parent, const char *prefix);

#endif
